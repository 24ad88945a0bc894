import os
from pathlib import Path
from typing import Any

from django.core.management.commands import dumpdata

from evalsite.server.private_files import keep_private


class Command(dumpdata.Command):
    def handle(self, *labels: str, **options: Any) -> None:
        """Always as with --all, because the parts of a hidden row would not load without it.
        The file holds platform ids and secrets, so only its owner may read it."""
        if options["output"] and Path(options["output"]).is_file():
            keep_private(Path(options["output"]))
        umask = os.umask(0o077)
        try:
            super().handle(*labels, **options | {"use_base_manager": True})
        finally:
            os.umask(umask)
