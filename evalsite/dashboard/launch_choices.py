"""What the launch form offers for a corpus: questionnaires that fit, and formats for its texts."""

from collections.abc import Iterator
from typing import NamedTuple

from evalsite.core.errors import InputError
from evalsite.corpora.files import all_cells
from evalsite.corpora.models import Corpus
from evalsite.dashboard.launch_estimate import some_records
from evalsite.protocol.formats import proposed_formats
from evalsite.protocol.questionnaire import Format, Questionnaire
from evalsite.studies import questionnaires
from evalsite.studies.launch.column_check import fitted

SAMPLED_OUTPUTS = 300
FORMAT_LABELS: dict[Format, str] = {
    "text": "Plain text",
    "markdown": "Markdown",
    "code": "Code",
    "chat": "A conversation",
}


class Offer(NamedTuple):
    name: str
    description: str
    fits: bool = True


class CorpusSample:
    """Some of a corpus's outputs, which stand for all of them."""

    def __init__(self, corpus: Corpus) -> None:
        runs = list(corpus.runs.filter(current=True))
        self.records = some_records(corpus, runs, SAMPLED_OUTPUTS // max(len(runs), 1) + 1)
        self.systems = len({record.system for record in self.records})
        self.source_columns = list(self.records[0].source.extra) if self.records else []

    def fit(self, questionnaire: Questionnaire) -> Questionnaire | None:
        """As it would be asked about these outputs, or None if it cannot be."""
        if not self.records or (questionnaire.comparative and self.systems < 2):
            return None
        try:
            return fitted(questionnaire, self.records)
        except InputError:
            return None

    def offers(self) -> Iterator[Offer]:
        for name in questionnaires.questionnaire_names():
            try:
                found = questionnaires.find_questionnaire(name)
            except InputError as error:
                yield Offer(name, str(error), fits=False)
            else:
                yield Offer(name, found.description or found.title, bool(self.fit(found)))

    def formats(self, asked: Questionnaire) -> dict[str, Format]:
        """For each text on the screen, the questionnaire's format or the one it seems to have."""
        if asked.marks_deletions:
            return {}
        rows = (all_cells(record) | {"output": record.generated.text} for record in self.records)
        own = {column: asked.format_of(column) for column in (*asked.shown, "output")}
        return own | proposed_formats(asked, rows)
