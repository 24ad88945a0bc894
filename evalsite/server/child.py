"""One of the processes that `serve` keeps alive: `web FD` or `worker QUEUE`."""

import os
import signal
import socket
import sys
import warnings
from threading import Thread


def web(descriptor: str) -> None:
    from evalsite.wsgi import application  # This sets Django up, so it comes first.

    # isort: split
    from evalsite.server.web import create

    # While another thread computes, an annotator's request waits this long after each query.
    sys.setswitchinterval(0.001)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Requests under way may then finish.
    create(application, socket.socket(fileno=int(descriptor))).run()


def worker(queue: str) -> None:
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    from evalsite.celery import app

    # Celery's advice to root is a flag that this command does not have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")

    options = ["--pool", "solo", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--queues", queue, *options])


def stop_with_parent() -> None:
    """Standard input is a pipe from the parent, so it ends even if the parent gets kill -9."""
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    Thread(target=stop_with_parent, daemon=True).start()
    {"web": web, "worker": worker}[sys.argv[1]](sys.argv[2])
