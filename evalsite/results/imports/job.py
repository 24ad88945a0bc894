"""Reading and storing uploaded ratings. For large files this runs as a job."""

import json
from collections.abc import Sequence
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables import Upload
from evalsite.core.wording import amount
from evalsite.results.imports.cells import BlankCells
from evalsite.results.imports.files import read_study
from evalsite.results.imports.mapping import mapping_of
from evalsite.results.imports.repeats import Repeated
from evalsite.results.imports.storage import import_ratings
from evalsite.results.models import ImportedRatings
from evalsite.studies.questionnaires import find_questionnaire


def store_ratings(params: dict[str, Any], uploads: Sequence[Upload]) -> tuple[ImportedRatings, str]:
    """The `uploads` are the ratings, followed by those that `params["also"]` names. A mapping that
    was made in the admin is in `params["picked"]`, as JSON text so that its order is kept."""
    asked = find_questionnaire(params["questionnaire"]) if params["questionnaire"] else None
    count = len(uploads) - len(params["also"])
    also: dict[str, Any] = dict(zip(params["also"], uploads[count:], strict=True))
    if params["picked"]:
        also["mapping"] = mapping_of(json.loads(params["picked"]), asked)
    try:
        study = read_study(
            list(uploads[:count]),
            questionnaire=asked,
            same_annotators=params["same_annotators"],
            **also,
        )
    except (Repeated, BlankCells) as error:
        if not params["picked"]:
            raise
        raise InputError(f"{error.fact} Choose under the table of columns what to do.") from error
    imported = import_ratings(name=params["name"], study=study)
    return imported, f"Stored {amount(imported.count, 'row')}."
