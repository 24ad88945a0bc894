from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.tables import read_text
from evalsite.core.validation import Fault
from evalsite.core.wording import amount
from evalsite.corpora import files
from evalsite.protocol.library import usual_name
from evalsite.protocol.study_file import StudyFile, gold_table
from evalsite.recruiting import study_files
from evalsite.recruiting.batch_setup import open_batch
from evalsite.recruiting.prolific import sync
from evalsite.studies import questionnaires
from evalsite.studies.annotation.translations import parse_words
from evalsite.studies.launch import drafts, gold

# Flags that are keys of a study file as they stand, and those that are not.
KEYS = (
    *("name", "questionnaire", "baseline", "raters", "sample", "items_a_person"),
    *("language", "seed", "pilot", "experts", "follows", "keep_out"),
)
OTHER_FLAGS = ("no_checks", "show", "words", "consent", "gold")


class Command(commands.Command):
    help = "Open the batch of a study file, or one on a file of outputs, and print its link."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("outputs", type=Path, metavar="FILE", help="a study file (.toml), or a file of outputs")
        add = parser.add_argument_group("for a file of outputs").add_argument
        add("--name", help="required")
        add("--questionnaire", metavar="NAME", help="by default the usual one for the file")
        add("--show", action="append", metavar="COLUMN", help="above the output; repeat for more")
        add("--baseline", metavar="SYSTEM", help="for a preference: the others meet only this one")
        add("--raters", type=int, metavar="N", help="judgments per item: 3, or 2 for reduction")
        add("--no-checks", action="store_true", default=None, help="no practice or gold items")
        add("--sample", type=int, metavar="N", help="rate only so many sources")
        add("--items-a-person", type=int, metavar="N", help="cut the batch into equal packets")
        add("--language", metavar="TAG", help="of the texts, such as ar or zh-Hant")
        add("--words", type=Path, metavar="FILE", help="your own buttons and notices, as TOML")
        add("--consent", type=Path, metavar="FILE", help="your own consent text, in Markdown")
        add("--gold", type=Path, metavar="FILE", help="your own gold, test or practice items")
        add("--seed", type=int)
        commands.add_columns(parser)
        add("--pilot", action="store_true", default=None)
        add("--experts", action="store_true", default=None, help="N invited people each rate all")
        add("--follows", metavar="BATCH", help="rate the sources of this earlier batch")
        add("--keep-out", action="append", metavar="BATCH", help="turn away who took part in it")

    def handle(self, *, outputs: Path, **options: Any) -> None:
        given = {key: options[key] for key in (*KEYS, *OTHER_FLAGS) if options[key] is not None}
        given |= {"column": options["columns"]} if options["columns"] else {}
        if outputs.suffix.lower() != ".toml":
            launched = _by_flags(outputs, given)
        elif given:
            raise InputError(
                f"{_flag(min(given))} is for a file of outputs. Say it in {outputs.name}."
            )
        else:
            launched = study_files.launch_file(outputs)
        batch = launched.batch
        for warning in launched.warnings:
            self.say(warning)
        if launched.new:
            exact = batch.packet_count or batch.experts
            people = amount(drafts.people_needed(batch), "person", "people")
            self.say(
                f"“{batch}” has {amount(batch.item_count, 'item')}, and needs "
                f"{amount(batch.slots, 'judgment')} from {'' if exact else 'at least '}{people}."
            )
        elif launched.changes:
            self.say(" ".join(launched.changes))
        else:
            self.say(f"“{batch}” was launched before, and is {batch.state}. Nothing has changed.")
        if batch.recruitment.way == batch.recruitment.Way.INVITATIONS:
            self.say("It has no open link. `evalsite invite` makes one for each person.")
        else:
            self.say("The link works while `evalsite serve` runs:")
            self.stdout.write(sync.study_url(batch.recruitment))


def _by_flags(outputs: Path, given: dict[str, Any]) -> study_files.Launched:
    data = {key: given[key] for key in KEYS if key in given}
    data |= {"outputs": outputs.name, "checks": not given.get("no_checks")}
    data["columns"] = given.get("column", {})
    if "words" in given:
        data["words"] = parse_words(read_text(Path(given["words"]))[1])
    if "consent" in given:
        data["consent"] = read_text(Path(given["consent"]))[1].strip()
    try:
        study = StudyFile.read(data)
    except Fault as error:
        raise InputError(f"{_flag(error.path[0])}: {error.cause}") from error
    records = files.read_outputs(outputs, study.columns)
    sentences = files.sentence_count(record.source for record in records)
    if "show" in given:
        name = study.questionnaire or usual_name(sentences)
        study = study.changed(questionnaire=questionnaires.showing(name, given["show"]))
    if "gold" in given:
        table = gold_table(Path(given["gold"]))
        gold.read_checks(table, study_files.questionnaire_of(study, sentences))  # To name the row.
        study = study.changed(gold=table.rows)
    drafted = study_files.draft_of(study, records)
    recruitment = study_files.recruitment_of(study)
    return study_files.Launched(open_batch(drafted, recruitment), True, drafted.warnings)


def _flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"
