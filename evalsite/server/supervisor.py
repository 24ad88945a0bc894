"""Running the web server and the workers as child processes, and restarting any that dies."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import NamedTuple

from evalsite.core.errors import InputError

GRACE_SECONDS = 4


class Web(NamedTuple):
    """So many web processes on one socket, with further settings in their environment."""

    listener: socket.socket
    processes: int
    environment: Mapping[str, str] = {}


def listen(host: str, port: int, flag: str) -> socket.socket:
    """The parent owns the socket, so requests wait for a web server that is being restarted."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Try another {flag}.") from error


@contextmanager
def running(sites: Sequence[Web], queues: Sequence[str]) -> Iterator[None]:
    """Keep the web processes, and a worker for each queue, alive until Ctrl-C ends the block."""
    roles: list[tuple[list[str], list[int], Mapping[str, str]]] = [
        (["web", str(site.listener.fileno())], [site.listener.fileno()], site.environment)
        for site in sites
        for _ in range(site.processes)
    ]
    roles += [(["worker", queue], [], {}) for queue in queues]
    stopping = Event()
    keepers = [Thread(target=_keep_alive, args=(*role, stopping)) for role in roles]
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    for keeper in keepers:
        keeper.start()
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        stopping.set()
        for keeper in keepers:
            keeper.join()


def wait_forever() -> None:
    while True:
        time.sleep(3600)


def _keep_alive(
    role: list[str], descriptors: list[int], environment: Mapping[str, str], stopping: Event
) -> None:
    # -P: a folder named like one of our packages, where the user stands, must not be imported.
    command = [sys.executable, "-P", "-m", "evalsite.server.child", *role]
    while not stopping.is_set():
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=descriptors,
            env={**os.environ, **environment},
            start_new_session=True,
        ) as child:
            while child.poll() is None and not stopping.wait(0.2):
                pass
            child.terminate()
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_SECONDS)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)  # A chunk that is cut short is done again.
        if not stopping.wait(1):
            with suppress(OSError):  # The log may be on the disk that is full.
                print(f"The {role[0]} process stopped; starting it again.", file=sys.stderr)
