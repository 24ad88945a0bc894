"""What the HTTP API answers. The commands and `evalsite.api` get the same from a local database."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field, RootModel

from evalsite.core.errors import InputError
from evalsite.core.validation import Fault

State = Literal["open", "paused", "closed"]
EXAMPLE: dict[str, Any] = {
    "name": "example",
    "questionnaire": "direct-assessment",
    "outputs": [{"id": "1", "source": "Es regnet.", "system": "heron", "output": "It rains."}],
}


class StudyKeys(RootModel[dict[str, Any]]):
    """The keys of a study file."""

    model_config = {"json_schema_extra": {"examples": [EXAMPLE]}}


class Identity(BaseModel):
    login: str
    project: str
    role: str


class Progress(BaseModel):
    """Where a batch stands."""

    id: int
    name: str
    state: State
    items: int
    judgments: int = Field(description="Those that count.")
    planned: int = Field(description="The judgments that the batch needs in all.")
    annotators: int = Field(description="Everybody who has joined.")


class Outcome(BaseModel):
    messages: list[str] = Field(description="What the command of the same name prints.")


class Launch(Outcome):
    batch: Progress
    new: bool = Field(description="False if the same study had opened the batch before.")
    link: str | None = Field(description="Null if people come only by invitation.")
    warnings: list[str] = Field(description="Those of the messages that need attention.")


class StateChange(Outcome):
    batch: Progress


class Invitations(Outcome):
    links: dict[str, str] = Field(description="By label.")
    warnings: list[str] = Field(description="Those of the messages that need attention.")


class Import(Outcome):
    corpus: str
    added: int
    had: int = Field(description="The outputs that the corpus had already.")


class ResultTable(BaseModel):
    columns: list[str]
    rows: list[dict[str, Any]]
    summary: str = Field(description="Which system leads, in words. Empty for stored records.")
    caveats: list[str] = Field(description="What a reader of any figure must be told.")


class Error(BaseModel):
    detail: str
    notes: list[str] = Field(default=[], description="Advice for somebody on the command line.")
    path: list[str] | None = Field(default=None, description="The study's key that is at fault.")
    cause: "Error | None" = Field(default=None, description="The error that this one passes on.")

    @classmethod
    def of(cls, error: InputError) -> Self:
        made = cls(detail=str(error), notes=getattr(error, "__notes__", []))
        if isinstance(error, Fault):
            made.path = error.path
            if isinstance(error.__cause__, InputError):
                made.cause = cls.of(error.__cause__)
        return made

    def as_exception(self) -> InputError:
        error = InputError(self.detail)
        if self.path:
            error = Fault(self.path, self.detail.removeprefix(f"{'.'.join(self.path)}: "))
            error.__cause__ = self.cause.as_exception() if self.cause else None
        for note in self.notes:
            error.add_note(note)
        return error
