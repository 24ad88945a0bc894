"""Prolific's API. The token has every right, so this can only make a draft and read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx
from django.conf import settings

from evalsite.core.errors import InputError
from evalsite.recruiting.submission_statuses import Submission

TIMEOUT_SECONDS = 15
PAGE_SIZE = 200


class NotFound(InputError):
    pass


def create_draft(study: dict[str, Any]) -> str:
    """Returns its id. A draft with the same internal name is one whose answer was lost."""
    with _talking():
        drafts = _call("GET", "studies/", params={"published": 0})["results"]
        same = (draft for draft in drafts if draft.get("internal_name") == study["internal_name"])
        made = next(same, None) or _call("POST", "studies/", json=study)
        if not re.fullmatch(r"[\w-]{1,100}", made["id"]):
            raise ValueError(made["id"])
        return made["id"]


def places(study_id: str) -> int:
    with _talking():
        return int(_call("GET", f"studies/{quote(study_id)}/")["total_available_places"])


def submissions(study_id: str) -> list[Submission]:
    """All of them, or an error: a part would pass for the whole list."""
    found: dict[str, Submission] = {}
    with _talking():
        page = _submissions_page(study_id, offset=0)
        promised, offset = (page.get("meta") or {}).get("count", 0), 0
        # Pages shift as people arrive, so a row can come twice.
        while any(str(row["id"]) not in found for row in page["results"]):
            for row in page["results"]:
                cells = (str(row[name]) for name in ("id", "participant_id", "status"))
                found[str(row["id"])] = Submission(*cells)
            offset += len(page["results"])
            page = _submissions_page(study_id, offset=offset)
        if len(found) < promised:
            raise InputError(f"Prolific sent only {len(found)} of its {promised} submissions.")
    return list(found.values())


def _submissions_page(study_id: str, *, offset: int) -> Any:
    page = {"limit": PAGE_SIZE, "offset": offset}
    try:
        return _call("GET", f"studies/{quote(study_id)}/submissions/", params=page)
    except NotFound:  # A page past the end.
        return {"results": []}


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except httpx.TimeoutException as error:
        raise InputError(f"Prolific did not answer within {TIMEOUT_SECONDS} seconds.") from error
    except httpx.HTTPError as error:  # Its text could quote the token's header.
        raise InputError(f"Prolific cannot be reached ({type(error).__name__}).") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError("Prolific's answer is not in the form that Evalsite knows.") from error


def _call(method: str, path: str, **options: Any) -> Any:
    response = httpx.request(
        method,
        f"{settings.PROLIFIC_URL}/api/v1/{path}",
        headers={"Authorization": f"Token {settings.PROLIFIC_TOKEN}"},
        timeout=TIMEOUT_SECONDS,
        **options,
    )
    if response.is_success:
        return response.json()
    kind = NotFound if response.status_code == 404 else InputError
    raise kind(f"Prolific answered with the status {response.status_code}: {_detail(response)}")


def _detail(response: httpx.Response) -> str:
    try:
        body = response.json()
        return str(body.get("error", body)["detail"])[:500]
    except (ValueError, KeyError, TypeError, AttributeError):
        return response.reason_phrase
