"""The `evalsite` command, which is also `manage.py` and `python -m evalsite`."""

import atexit
import gc
import os
import sys

from evalsite.overview import overview


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        print(overview())  # Before Django is imported, which takes most of a command's start.
    elif arguments == ["--version"]:
        from importlib.metadata import version

        print(version("evalsite"))
    else:
        _run_command(arguments)


def _run_command(arguments: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
    # The parser's matrices are small: threads only get in the way of other workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and models make many long-lived objects, in which garbage collection finds nothing.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, load_command_class

    try:
        settings.INSTALLED_APPS  # noqa: B018 - Django would call a bad setting an unknown command.
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    if arguments[0] in ("launch", "score"):  # They keep nearly all that they make until they end.
        gc.disable()
    if arguments[0] == "score":  # It reads files, and loading the apps would be half of its time.
        load_command_class("evalsite.results", "score").run_from_argv(["evalsite", *arguments])
    else:
        execute_from_command_line(["evalsite", *arguments])
