"""Prolific's API. The token has every right, so this can only make a draft and read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from django.conf import settings

from evalsite.core.errors import InputError
from evalsite.recruiting.submission_statuses import Submission

if TYPE_CHECKING:
    import httpx

TIMEOUT_SECONDS = 15
PAGE_SIZE = 200


class BadRequest(InputError):
    """The status 400 or 404. The specification does not say which one a page past the end gets."""


class Project(NamedTuple):
    """A project on Prolific. `currency` is the ISO code in which its workspace pays."""

    id: str
    title: str
    currency: str


class StudyState(NamedTuple):
    status: str
    places: int
    url: str


def projects() -> list[Project]:
    found = []
    with _translated_errors():
        for workspace in _call("GET", "workspaces/")["results"]:
            path = f"workspaces/{quote(workspace['id'])}/"
            currency = str(_call("GET", f"{path}balance/")["currency_code"])
            found += [
                Project(str(each["id"]), f"{workspace['title']}: {each['title']}", currency)
                for each in _call("GET", f"{path}projects/")["results"]
            ]
    return found


def create_draft(study: dict[str, Any]) -> str:
    """Returns its id. A study with the same internal name is one whose reply was lost."""
    with _translated_errors():
        path = f"projects/{quote(study['project'])}/studies/"
        existing = _all_pages(path, ordering="-date_created")
        same = (each for each in existing if each.get("internal_name") == study["internal_name"])
        made = next(same, None) or _call("POST", "studies/", json=study)
        if not re.fullmatch(r"[\w-]{1,100}", made["id"]):
            raise ValueError(made["id"])
        return made["id"]


def study_state(study_id: str) -> StudyState:
    with _translated_errors():
        study = _call("GET", f"studies/{quote(study_id)}/")
        status, places = str(study["status"])[:50], int(study["total_available_places"])
        return StudyState(status, places, str(study.get("external_study_url") or ""))


def submissions(study_id: str) -> list[Submission]:
    """All of them, or an error: a part would pass for the whole list."""
    with _translated_errors():
        # The list does not say how long it is. It only grows, so it is counted first.
        total = int(_call("GET", f"studies/{quote(study_id)}/submissions/counts/")["TOTAL"])
        rows = _all_pages("submissions/", study=study_id, ordering="started_at")
        if len(rows) < total:
            raise InputError(f"Prolific sent only {len(rows)} of its {total} submissions.")
        fields = ("id", "participant_id", "status")
        return [Submission(*(str(row[name]) for name in fields)) for row in rows]


def _all_pages(path: str, **query: str) -> list[Any]:
    """Read pages until one has nothing new. A short page is no sign of the end, because the
    server may cap `page_size`."""
    found: dict[str, Any] = {}
    for page in count(1):
        params = {**query, "page": page, "page_size": PAGE_SIZE}
        try:
            rows = {row["id"]: row for row in _call("GET", path, params=params)["results"]}
        except BadRequest:
            if page == 1:
                raise
            break  # A page past the end.
        if rows.keys() <= found.keys():
            break
        found |= rows
    return list(found.values())


@contextmanager
def _translated_errors() -> Iterator[None]:
    import httpx  # Slow to import, and a launch makes no request.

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
    import httpx

    response = httpx.request(
        method,
        f"{settings.PROLIFIC_URL}/api/v1/{path}",
        headers={"Authorization": f"Token {settings.PROLIFIC_TOKEN}"},
        timeout=TIMEOUT_SECONDS,
        **options,
    )
    if response.is_success:
        return response.json()
    kind = BadRequest if response.status_code in (400, 404) else InputError
    raise kind(f"Prolific answered with the status {response.status_code}: {_detail(response)}")


def _detail(response: "httpx.Response") -> str:
    try:
        body = response.json()
        return str(body.get("error", body)["detail"])[:500]
    except (ValueError, KeyError, TypeError, AttributeError):
        return response.reason_phrase
