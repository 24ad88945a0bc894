from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core.errors import InputError
from evalsite.core.tables import read_text
from evalsite.core.validation import Fault
from evalsite.corpora.command_options import add_output_options
from evalsite.protocol.study_file import Finder
from evalsite.rest import commands, schemas

# Flags that are keys of a study file as they stand, and those that are not.
KEYS = (
    *("name", "questionnaire", "show", "baseline", "raters", "sample", "judgments", "total_pay"),
    *("document", "items_a_person", "language", "seed", "pilot", "experts", "follows", "keep_out"),
    *("system", "columns", "encoding"),
)
FILE_FLAGS = ("words", "gold", "sources", "documents")
OTHER_FLAGS = ("no_checks", "formats", "consent", "references", *FILE_FLAGS)


class Command(commands.Command):
    help = "Open the batch of a study file, or one on files of outputs, and print its link."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE", help="a study file (.toml), or outputs")
        add = parser.add_argument_group("for files of outputs").add_argument
        add("--name", help="required")
        add("--questionnaire", metavar="NAME", help="by default the usual one for the file")
        add("--show", action="append", metavar="COLUMN", help="above the output; repeat for more")
        add(
            "--format",
            action="append",
            dest="formats",
            metavar="COLUMN=FORMAT",
            help="text, markdown, code or chat, as in output=markdown; repeat for more",
        )
        add("--baseline", metavar="SYSTEM", help="for a preference: the others meet only this one")
        add("--raters", type=int, metavar="N", help="judgments per item: 3, or 2 for reduction")
        add("--no-checks", action="store_true", default=None, help="no practice or gold items")
        add("--sample", type=int, metavar="N", help="rate only so many sources")
        add("--judgments", type=int, metavar="N", help="spread so many over the sources")
        add("--total-pay", metavar="SUM", help="spread as many as this buys, at £9 an hour")
        add("--document", metavar="COLUMN", help="one person rates each document's segments")
        add("--items-a-person", type=int, metavar="N", help="in a packet; by default 15 minutes'")
        add("--language", metavar="TAG", help="of the texts, such as ar or zh-Hant")
        add("--words", type=Path, metavar="FILE", help="your own buttons and notices, as TOML")
        add("--consent", type=Path, metavar="FILE", help="your own consent text, in Markdown")
        add("--gold", type=Path, metavar="FILE", help="your own gold, test or practice items")
        add("--seed", type=int)
        add("--pilot", action="store_true", default=None)
        add("--experts", action="store_true", default=None, help="N invited people each rate all")
        add("--follows", metavar="BATCH", help="rate the sources of this earlier batch")
        add("--keep-out", action="append", metavar="BATCH", help="turn away who took part in it")
        add_output_options(parser)

    def handle(self, *, files: list[Path], **options: Any) -> None:
        flags = {k: options[k] for k in (*KEYS, *OTHER_FLAGS) if options[k] not in (None, {})}
        site = self.site(options)
        if not (study := next((f for f in files if f.suffix.lower() == ".toml"), None)):
            launched = _launch_by_flags(site, files, flags)
        elif flags:
            raise InputError(
                f"{_flag(min(flags))} is for a file of outputs. Say it in {study.name}."
            )
        elif files[1:]:
            raise InputError(f"Give {study.name} alone, and name the files of outputs in it.")
        else:
            launched = site.launch_text(*read_text(study), study.parent.joinpath)
        self.report(launched)
        if launched.link:
            self.stdout.write(launched.link)


def _launch_by_flags(
    site: commands.Site, files: list[Path], flags: Mapping[str, Any]
) -> schemas.Launch:
    try:
        return site.launch_dict(*_study(files, flags))
    except Fault as error:
        if error.path == ["outputs"] and isinstance(error.__cause__, InputError):
            raise error.__cause__ from None  # Its advice names flags, and not a study file's keys.
        if error.path[:1] and error.path[0] in (*KEYS, *OTHER_FLAGS):
            key, *inner = error.path
            raise InputError(f"{' '.join([_flag(key), *inner])}: {error.cause}") from error
        raise


def _study(files: list[Path], flags: Mapping[str, Any]) -> tuple[dict[str, Any], Finder]:
    """The study file's keys that say what the flags say. It goes into the bundle, so it names a
    file without its folder, unless two files have one name."""
    named = {key: flags[key] for key in FILE_FLAGS if key in flags}
    paths = list(map(Path, [*files, *named.values(), *flags.get("references", ())]))
    distinct = len({path.name for path in paths}) == len(set(paths))
    names = {path: path.name if distinct else str(path) for path in paths}
    data = {key: flags[key] for key in KEYS if key in flags}
    data |= {key: names[Path(path)] for key, path in named.items()}
    data["outputs"] = [names[path] for path in files]
    data["references"] = [names[Path(path)] for path in flags.get("references", ())]
    data["checks"] = not flags.get("no_checks")
    data["formats"] = dict(map(_format, flags.get("formats", ())))
    if "consent" in flags:
        data["consent"] = read_text(Path(flags["consent"]))[1].strip()
    return data, {name: path for path, name in names.items()}.__getitem__


def _format(given: str) -> tuple[str, str]:
    column, equals, name = given.rpartition("=")
    return column.strip() if equals else "output", name.strip()


def _flag(key: str) -> str:
    return "--" + {"columns": "column", "formats": "format"}.get(key, key).replace("_", "-")
