from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core.commands import add_columns, add_project, in_project
from evalsite.core.errors import InputError
from evalsite.protocol.library import usual_name
from evalsite.results.commands import TableCommand
from evalsite.results.imports.files import read_study
from evalsite.results.imports.judges import Holds, read_judges
from evalsite.results.statistics.report import SPECIAL_TABLES, TABLES
from evalsite.results.study import Study

# Each option that takes files of judges, with what it says that they hold.
JUDGE_FLAGS: dict[str, tuple[Holds | None, str]] = {
    "judges": (None, "answers of models or scores of metrics"),
    "model_answers": ("answers", "a model's answers to the questions"),
    "metrics": ("metrics", "scores of metrics, whatever their columns are called"),
}


class Command(TableCommand):
    help = "Print a table of results for a file of judgments or a bundle, or for several together."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("judgments", nargs="+", metavar="JUDGMENTS")
        parser.add_argument(
            "--same-annotators", action="store_true", help="a name is one person in all the files"
        )
        parser.add_argument(
            "--questionnaire", metavar="NAME", help="by default an export's own, or intersection"
        )
        parser.add_argument("--mapping", metavar="FILE", help="for ratings collected elsewhere")
        parser.add_argument("--spans", metavar="FILE", help="with a mapping: one row per span")
        parser.add_argument(
            "--document", metavar="COLUMN", help="resample the documents that this column names"
        )
        for flag, (_, what) in JUDGE_FLAGS.items():
            parser.add_argument(
                f"--{flag.replace('_', '-')}",
                action="append",
                default=[],
                type=Path,
                metavar="FILE",
                help=f"{what}, for the table judges; may be repeated",
            )
        add_columns(parser)
        add_project(parser)
        self.add_table_arguments(parser, (*TABLES, *SPECIAL_TABLES, "judgments"))

    def handle(self, *args: Any, **options: Any) -> None:
        questionnaire = options["questionnaire"]
        # None of the admin's can have the two usual names, so those need no database.
        if questionnaire and questionnaire not in (usual_name(1), usual_name(2)):
            with in_project(options["project"]):
                from evalsite.studies.questionnaires import find_questionnaire

                questionnaire = find_questionnaire(questionnaire)
        study = read_study(
            options["judgments"],
            questionnaire=questionnaire,
            keep=[options["by"]] if options["by"] else [],
            document=options["document"] or "",
            **{key: options[key] for key in ("mapping", "spans", "columns", "same_annotators")},
        )
        files = [(f, holds) for flag, (holds, _) in JUDGE_FLAGS.items() for f in options[flag]]
        if files:
            study = self._with_judges(study, files)
            options["table"] = options["table"] or "judges"
        self.write(study, options)

    def _with_judges(self, study: Study, files: list[tuple[Path, Holds | None]]) -> Study:
        judges = list(study.judges())
        for file, holds in files:
            found, note = read_judges(file, study, holds=holds)
            if twice := {judge.name for judge in judges} & {judge.name for judge in found}:
                raise InputError(f"{file.name}: there is already a judge named “{min(twice)}”.")
            judges += found
            if note:
                self.say(f"{file.name}: {note}")
        return replace(study, judges=lambda: judges, matches_stored=None)
