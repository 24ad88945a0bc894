from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.tables import check_destination, read_text, write_table
from evalsite.core.validation import Fault, within
from evalsite.core.wording import amount
from evalsite.corpora import files
from evalsite.jobs.follow import follow
from evalsite.judges import judge_job, judging
from evalsite.judges.prompted import PromptedJudge
from evalsite.llm.chat import Sampling
from evalsite.llm.endpoint import Endpoint
from evalsite.llm.replies import CALLS_A_CHUNK, Asker, forecast, in_chunks_with_progress
from evalsite.protocol.study_file import StudyFile, parse_study
from evalsite.recruiting import study_files
from evalsite.results.batches import drafted_scoring
from evalsite.results.statistics.judges import Judge, judges_file
from evalsite.results.statistics.scoring import partiality
from evalsite.results.study import text_columns
from evalsite.studies.launch import drafts
from evalsite.studies.models import Item, find_batch

# Flags that are keys of a study file as they stand.
KEYS = ("questionnaire", "show", "baseline", "sample")


class Command(commands.Command):
    help = "Print a model's answers to a questionnaire, for a file of outputs or a study file."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("outputs", nargs="?", type=Path, metavar="OUTPUTS")
        what.add_argument("--batch", metavar="NAME", help="judge a batch, and store the answers")
        add = parser.add_argument_group(
            "the judge", "With no model, it is the built-in one."
        ).add_argument
        add("--model", help="a language model, as the endpoint names it")
        add("--temperature", type=float)
        add("--seed", type=int, help="sent to the model")
        add("--max-tokens", type=int, metavar="N")
        add("--no-schema", action="store_true", help="for an endpoint that refuses a JSON schema")
        add("--name", help="by default, the model's")
        add = parser.add_argument_group("for a file of outputs").add_argument
        add("--questionnaire", metavar="NAME", help="by default the usual one for the file")
        add("--show", action="append", metavar="COLUMN", help="above the output; repeat for more")
        add("--baseline", metavar="SYSTEM", help="for a preference: the others meet only this one")
        add("--sample", type=int, metavar="N", help="judge only so many sources")
        commands.add_columns(parser)
        commands.add_out(parser)

    def handle(self, *, outputs: Path | None, batch: str | None, **options: Any) -> None:
        of_file = [key for key in (*KEYS, "columns") if options[key] not in (None, {})]
        if (batch or Path(outputs or "").suffix.lower() == ".toml") and of_file:
            raise InputError(f"--{of_file[0].removesuffix('s')} is for a file of outputs.")
        try:
            judge = _judge(options)
            drafted = _draft(outputs, options) if outputs else None
        except Fault as error:
            raise InputError(f"--{error.path[0].replace('_', '-')}: {error.cause}") from error
        name = clean_name(options["name"] or judging.usual_name(judge))
        if drafted:
            self._print(judge, name, drafted, options["out"])
        elif options["out"]:
            raise InputError(
                "A batch keeps the answers. `export --table judge_answers` prints them."
            )
        else:
            stored = find_batch(batch or "")
            self._announce(judge, stored, judge_job.items_of(stored))
            follow(judge_job.start(batch=stored, judge=judge, name=name))

    def _announce(self, judge: judging.AnyJudge, batch: Any, items: Any) -> None:
        try:
            judge.check(batch.questionnaire)
        except InputError as error:
            error.add_note("Give --model.")
            raise
        if requests := judging.requests(judge, batch, items):
            Endpoint.from_environment()
            self.say(f"The judge makes {forecast(requests)}.")

    def _print(
        self, judge: judging.AnyJudge, name: str, drafted: drafts.Draft, out: Path | None
    ) -> None:
        batch, items = drafted.batch, [i for i in drafted.items if i.kind == Item.Kind.REAL]
        if out:
            check_destination(out)
        self._announce(judge, batch, items)
        rows: list[dict[str, Any]] = []
        failed, ask, texts = 0, Asker(), text_columns(batch.questionnaire)
        for some in in_chunks_with_progress(items, CALLS_A_CHUNK, ask, "Judging"):
            answered, failures = judging.answer(judge, batch, some, ask, texts)
            rows, failed = rows + answered, failed + len(failures)
            for what, why in failures:
                self.say(f"Failed: {what}: {why}")
        if ask.usage.calls:
            self.say(str(ask.usage))
        if rows:
            scoring = drafted_scoring(batch)
            rows[0]["scoring"] = scoring.to_json()
            found = Judge(name, rows, judge.settings)
            table = judges_file([found], batch.questionnaire, [*texts, "scoring"])
            write_table(table.columns, table.rows, out)
            if partial := partiality(found.partial_to(scoring.system_settings)):
                self.say(f"This judge is {partial}.")
        if failed:
            raise InputError(f"{failed:,} of {amount(len(items), 'item')} failed.")


def _judge(options: dict[str, Any]) -> judging.AnyJudge:
    given = {key: options[key] for key in Sampling.model_fields if options.get(key) is not None}
    if given.get("model", "").strip():
        return PromptedJudge(Sampling.read(given), not options["no_schema"])
    if given or options["no_schema"]:
        raise InputError("Those settings are for a language model. Name it by --model.")
    return next(iter(judging.built_in_judges().values()))


def _draft(file: Path, options: dict[str, Any]) -> drafts.Draft:
    """The items that `launch` would make of it."""
    if file.suffix.lower() == ".toml":
        study = parse_study(*read_text(file), file.parent.joinpath)
        with within(file.name):
            return study_files.draft_of(study, study_files.outputs_of(study, file.parent.joinpath))
    given = {key: options[key] for key in KEYS if options[key] is not None}
    study = StudyFile.read({"name": "judged", "checks": False, **given})
    return study_files.draft_of(study, files.read_outputs(file, options["columns"]))
