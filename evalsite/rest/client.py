"""Another installation, reached by its HTTP API. It has the methods of `local.Local`."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalsite.core.errors import InputError
from evalsite.core.tables import read_bytes
from evalsite.core.tables.formats import MAX_BYTES
from evalsite.core.validation import Fault, parse_toml, within
from evalsite.corpora.files import File, OutputOptions
from evalsite.protocol.study_file import Finder, from_python, named_files
from evalsite.rest import schemas

if TYPE_CHECKING:
    import httpx

    from evalsite.results.study import Study

# A large launch takes minutes.
SECONDS_TO_ANSWER, SECONDS_TO_CONNECT = 3600, 10
SAFE_TO_REPEAT = "It is safe to send the same again."


class Remote:
    def __init__(self, url: str, token: str, project: str | None = None) -> None:
        if not re.fullmatch(r"https?://[\w.\[\]:-]+", url := url.rstrip("/"), re.ASCII):
            raise InputError(
                "EVALSITE_SERVER must look like https://rate.example.org, with no path."
            )
        if not re.fullmatch(r"\w+", token, re.ASCII):
            raise InputError(
                "EVALSITE_SERVER is set, so EVALSITE_TOKEN must hold a token. Make one at "
                f"{url}/admin/tokens/."
            )
        self.url, self._token = url, token
        if project is not None and project != (own := self._send("GET", "me")["project"]):
            raise InputError(f"EVALSITE_TOKEN is for the project “{own}”, and not for “{project}”.")

    def import_outputs(
        self, corpus: str, files: Sequence[File], options: OutputOptions, encoding: str = ""
    ) -> schemas.Import:
        fields = {"corpus": corpus, "system": options.system, "encoding": encoding}
        if options.columns is not None:
            fields["columns"] = json.dumps(options.columns)
        parts = [("files", read_bytes(file)) for file in files]
        parts += [("references", read_bytes(file)) for file in options.references]
        for key in ("sources", "documents"):
            if file := getattr(options, key):
                parts.append((key, read_bytes(file)))
        paths = [str(file if isinstance(file, Path | str) else file.name) for file in files]
        sent = self._send("POST", "outputs/", data=fields | {"paths": paths}, files=parts)
        return schemas.Import(**sent)

    def launch_text(self, name: str, text: str, find: Finder) -> schemas.Launch:
        with within(name):
            files = _named(parse_toml(text), find)
        return self._launch((name, text.encode()), files)

    def launch_dict(self, study: Mapping[str, Any], find: Finder) -> schemas.Launch:
        keys, find = from_python(study, find)
        files = _named(keys, find)
        return self._launch(("study.json", json.dumps(keys, default=str).encode()), files)

    def progress(self, name: str) -> schemas.Progress:
        return schemas.Progress(**self._send("GET", "batches/", params={"name": name})[0])

    def set_state(self, name: str, state: schemas.State) -> schemas.StateChange:
        path = f"batches/{self.progress(name).id}/state"
        return schemas.StateChange(**self._send("PUT", path, json={"state": state}))

    def invite(self, name: str, labels: Sequence[str]) -> schemas.Invitations:
        path = f"batches/{self.progress(name).id}/invitations"
        return schemas.Invitations(**self._send("POST", path, json={"labels": labels}))

    def ratings(self, names: Sequence[str]) -> "Study":
        # These bring NumPy, which the other methods do without.
        from evalsite.rest import snapshot
        from evalsite.results.exports.methods import own_version

        data = self._send("GET", "ratings", params={"name": list(names)})
        if data["version"] != own_version():
            raise InputError(
                f"{self.url} runs Evalsite {data['version']}, and this machine runs "
                f"{own_version()}, which could score the ratings differently. Install the "
                "server's version here, or download the tables in its admin."
            )
        return snapshot.from_data(data)

    def _launch(
        self, study: tuple[str, bytes], files: dict[str, tuple[str, bytes]]
    ) -> schemas.Launch:
        parts = [("study", study), *(("files", file) for file in files.values())]
        sent = self._send("POST", "batches/upload", data={"paths": list(files)}, files=parts)
        return schemas.Launch(**sent)

    def _send(self, method: str, path: str, **content: Any) -> Any:
        if sum(len(data) for _, (_, data) in content.get("files", ())) > MAX_BYTES:
            raise InputError(
                f"A request may hold {MAX_BYTES >> 20} MB at most. Import the files into a corpus "
                "one at a time."
            )
        import httpx  # Slow to import, and most commands work on this machine.

        headers = {"Authorization": f"Bearer {self._token}"}
        timeout = httpx.Timeout(SECONDS_TO_ANSWER, connect=SECONDS_TO_CONNECT)
        try:
            response = httpx.request(
                method, f"{self.url}/api/v1/{path}", headers=headers, timeout=timeout, **content
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error).rstrip(".") or "timed out"
            raise InputError(f"{self.url} gave no answer ({cause}). {SAFE_TO_REPEAT}") from error
        try:
            if response.is_success:
                return response.json()
            refusal = schemas.Error.model_validate_json(response.content)
        except ValueError:
            raise InputError(self._describe_foreign(response)) from None
        raise refusal.as_exception()

    def _describe_foreign(self, response: "httpx.Response") -> str:
        """For a response that is not the API's, such as a proxy's page."""
        said = f"{self.url} answered with the status {response.status_code}"
        if response.is_redirect:  # The token does not follow it.
            return f"{said}, and points to {response.headers['Location']}. Check EVALSITE_SERVER."
        if response.status_code == 413:
            return f"{said}: its proxy does not take so large a request."
        if response.is_server_error:
            return f"{said}. Its log may say why. {SAFE_TO_REPEAT}"
        return (
            f"{said}, but not as Evalsite's API does. EVALSITE_SERVER must be the address of the "
            "admin. The port that `serve --public` opens has no API."
        )


def is_set() -> bool:
    return bool(os.environ.get("EVALSITE_SERVER", "").strip())


def from_environment(project: str | None = None) -> Remote:
    url, token = (os.environ.get(f"EVALSITE_{key}", "").strip() for key in ("SERVER", "TOKEN"))
    return Remote(url, token, project)


def _named(study: Mapping[str, Any], find: Finder) -> dict[str, tuple[str, bytes]]:
    """The name and content of each file that a study names."""
    try:
        return {path: read_bytes(find(path)) for path in named_files(study, find)}
    except Fault:
        raise
    except InputError as error:  # The other files were read while their names were listed.
        raise Fault(["outputs"], str(error)) from error
