"""The embedded broker: kombu's folder of message files, made safe for several processes.

kombu creates a message file under its final name and writes it afterwards, and its readers take no
lock. A worker could therefore read an empty file, which stopped it. kombu writes its file of queue
bindings in the same way, so the bindings are kept in memory here; tasks are sent straight to a
queue and need none.
"""

import logging
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads

log = logging.getLogger(__name__)


class Channel(filesystem.Channel):
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: Any, **_: Any) -> None:  # type: ignore[override]
        name = f"{time.time_ns()}_{uuid.uuid4()}.{queue}"
        partial = Path(self.data_folder_out, f"{name}.partial")
        try:
            partial.write_text(dumps(payload), encoding="utf-8")
            partial.rename(partial.with_suffix(".msg"))
        finally:
            partial.unlink(missing_ok=True)

    def _get(self, queue: str) -> Any:  # type: ignore[override]
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                content = path.read_bytes()
                path.unlink()  # It succeeds for only one of the workers that have read the file.
                return loads(content)
            except FileNotFoundError:
                continue
            except ValueError:  # A power cut can still leave one. Idle workers resend lost work.
                log.warning("Dropped the unreadable message %s.", path.name)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
