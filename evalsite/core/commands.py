"""What all of the project's commands share.

Models are imported only where they are used, so that `score` can run without loading the apps.
"""

import argparse
import fcntl
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import OperationalError, connection

from evalsite.core.errors import InputError
from evalsite.core.tables import check_table_destination, column_key, read_as


class Command(BaseCommand):
    """Shows an InputError as one message. With `uses_database`, it first migrates, and then
    works in the project that --project names, unless it is for the `whole_installation`."""

    uses_database = False
    whole_installation = False
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, *args: Any, **options: Any) -> CommandParser:
        parser = super().create_parser(*args, **options)
        if self.uses_database and not self.whole_installation:
            add_project(parser)
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        with read_as(options.get("encoding")):
            return self._execute(*args, **options)

    def _execute(self, *args: Any, **options: Any) -> Any:
        if not self.uses_database:
            return super().execute(*args, **options)
        if self.whole_installation:
            migrate()
            return super().execute(*args, **options)
        with in_project(options.get("project")):
            from evalsite.core.models import Project

            try:
                return super().execute(*args, **options)
            except InputError as error:
                # A query that was read halfway must end before Django closes the connection.
                traceback.clear_frames(error.__traceback__)
                if options.get("project") is None and len(both := Project.objects.all()[:2]) > 1:
                    error.add_note(f"This ran in the project “{both[0]}”; --project names another.")
                raise

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except InputError as error:
            # A note is advice that only suits the command line, such as a flag.
            gap = "\n" if "\n" in str(error) else " "
            sys.exit(gap.join([f"Error: {error}", *getattr(error, "__notes__", ())]))
        except OperationalError as error:
            sys.exit(f"Error: the database cannot be used: {error}")
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:  # The reader, such as `head`, has had enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def say(self, message: str) -> None:
        """A message for the person, on standard error."""
        self.stderr.write(message, style_func=str)


def add_out(parser: CommandParser) -> None:
    parser.add_argument(
        "--out",
        type=_table_destination,
        metavar="FILE",
        help="write a .csv, .tsv, .xlsx, .jsonl or .json file instead",
    )


def _table_destination(name: str) -> Path:
    """Checked before the work begins, which may take hours."""
    try:
        check_table_destination(Path(name))
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return Path(name)


def add_project(parser: CommandParser) -> None:
    parser.add_argument("--project", metavar="NAME", help="by default, the first project")


class _Columns(argparse.Action):
    """`const` has those of our names that may be given several times."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: Any = None) -> None:
        ours, equals, theirs = (part.strip() for part in value.partition("="))
        if not (ours and equals):
            parser.error(f"--column takes our name and the file's, as in id=number, not “{value}”")
        earlier = {column_key(name): name for name in namespace.columns}.get(column_key(ours))
        if earlier is None:
            namespace.columns = {**namespace.columns, ours: theirs}
        elif column_key(ours) in self.const:
            before = namespace.columns[earlier]
            several = [before, theirs] if isinstance(before, str) else [*before, theirs]
            namespace.columns = {**namespace.columns, earlier: several}
        else:
            parser.error(f"--column names {ours} twice. Give it one column.")


def add_columns(parser: CommandParser, *, several: Sequence[str] = ()) -> None:
    """--column and --encoding. A name in `several` that is given again gets a list."""
    parser.add_argument(
        "--column",
        action=_Columns,
        const=several,
        dest="columns",
        default={},
        metavar="OURS=YOURS",
        help="what the file calls one of our columns, or a path such as doc.text; may be repeated",
    )
    add_encoding(parser)


def add_encoding(parser: CommandParser) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="of the files, such as cp1250; by default it is detected"
    )


def migrate() -> None:
    from django.db.migrations.executor import MigrationExecutor

    if os.environ.get("EVALSITE_SERVER", "").strip():
        raise InputError(
            "EVALSITE_SERVER is set, and this works only on the installation of this machine. Run "
            "it on the server, or unset EVALSITE_SERVER. From elsewhere, these work: "
            "import_outputs, launch, invite, pause, resume, close and export."
        )
    with (settings.HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


@contextmanager
def in_project(name: str | None) -> Iterator[None]:
    """Migrate, and work in the project of this name, or else in the first."""
    if not apps.ready:
        django.setup()
    from evalsite.core.models import find_project
    from evalsite.core.scoping import within

    migrate()
    with within(find_project(name)):
        yield
