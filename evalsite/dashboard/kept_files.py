"""Keeping a chosen file in a hidden field, since a browser forgets it when a form comes back."""

import base64
from typing import Any

from django.core import signing

from evalsite.core.tables import NamedBytes, Upload

# Django refuses a form whose fields have more than 2.5 MB together.
MAX_BYTES = 1_000_000


def keep(data: Any, files: Any, field: str) -> Upload | None:
    """The file that is chosen now, or else the one from before, unless `drop_FIELD` is ticked."""
    kept, dropped = f"kept_{field}", data.get(f"drop_{field}") == "on"
    data[f"drop_{field}"] = ""
    if chosen := (files or {}).get(field):
        data[kept] = packed(chosen)
        chosen.seek(0)
        return chosen
    try:
        name, content = signing.loads("" if dropped else data.get(kept) or "")
    except signing.BadSignature:
        data[kept] = ""
        return None
    return NamedBytes(name, base64.b64decode(content))


def packed(file: Upload) -> str:
    """Empty for a file that is too large."""
    content = file.read(MAX_BYTES + 1)
    small = len(content) <= MAX_BYTES
    return (
        signing.dumps([file.name, base64.b64encode(content).decode()], compress=True)
        if small
        else ""
    )
