"""What a bundle knows besides its judgments, in the form that is stored with an upload."""

from dataclasses import replace
from typing import Any, Self

from pydantic import Field, model_validator

from evalsite.core.validation import Count, Model, Text, at
from evalsite.protocol.people import About
from evalsite.protocol.questionnaire import Example
from evalsite.results.exports.design import Design
from evalsite.results.study import Study


class Exclusion(Model):
    annotator: Text
    excluded: bool
    reason: Text = ""
    by: Text = ""
    at: Text = ""
    ground: Text = ""


class _Pooled(Model):
    surplus: Count = 0
    late: Count = 0
    withdrawn: Count = 0
    batches: list[dict[Text, Any]] = []


class Record(Model):
    """`instructions` and `examples` are the parts of the wording that scoring leaves out. A pool
    has a record for each of its `parts`."""

    name: Text = ""
    design: dict[Text, Any] = {}
    study_file: Text = ""
    instructions: Text = ""
    examples: tuple[Example, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    notes: tuple[Text, ...] = ()
    parts: tuple["Record", ...] = Field((), max_length=1000)

    @model_validator(mode="after")
    def _printable(self) -> Self:
        with at("design"):
            if "raters" in self.design:
                About.read(Design.read(self.design).about)
            else:
                _Pooled.read(self.design)
        return self

    @classmethod
    def of(cls, study: Study) -> "Record":
        wording = study.scoring.questionnaire
        return cls.read(
            {
                "name": study.name,
                "design": study.design,
                "study_file": study.study_file,
                "instructions": wording.instructions,
                "examples": wording.examples,
                "exclusions": list(study.exclusions()),
                "notes": study.notes,
                "parts": [cls.of(replace(part, exclusions=tuple)) for part in study.parts],
            }
        )

    def added_to(self, study: Study) -> Study:
        wording = study.scoring.questionnaire
        if self.instructions or self.examples:
            wording = wording.changed(instructions=self.instructions, examples=self.examples)
        return replace(
            study,
            scoring=replace(study.scoring, questionnaire=wording),
            design=self.design,
            study_file=self.study_file,
            exclusions=lambda: [dict(entry) for entry in self.exclusions],
            notes=self.notes,
            parts=[part.added_to(Study(part.name, study.scoring, tuple)) for part in self.parts],
        )
