"""One web process. Waitress gives a request a thread only once all of it has arrived, and sends the
answer without one, so a client that stalls holds up nobody."""

import socket
from copy import copy
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import Error as DatabaseError
from django.db import connection
from waitress import create_server
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher

from evalsite.server.request_size import MAX_FORM_BYTES, MAX_UPLOAD_BYTES, may_upload

# The threads for each prefix of a path. The first prefix that matches counts. Annotators have the
# most, because their submits wait for the disk together and share one commit.
THREADS = {"/admin/results/": 2, "/api/": 2, "/admin/": 4, "": 8}


class _Pools:
    """Separate threads for reports, the API, the admin and annotators, so that however many slow
    requests wait in one pool, the others answer."""

    def __init__(self) -> None:
        self.pools = {prefix: ThreadedTaskDispatcher() for prefix in THREADS}
        for prefix, pool in self.pools.items():
            pool.set_thread_count(THREADS[prefix])

    def add_task(self, channel: Any) -> None:
        path = getattr(channel.requests[0], "path", "")  # A malformed request has none.
        prefix = next(prefix for prefix in self.pools if path.startswith(prefix))
        self.pools[prefix].add_task(channel)

    def shutdown(self) -> None:
        for pool in reversed(self.pools.values()):  # Annotators first, while there is time.
            pool.shutdown()


class _Request(HTTPRequestParser):
    adj: Adjustments
    content_length: int

    def parse_header(self, header_plus: bytes) -> None:
        """Hand on an oversized request without its body, for the site to refuse in plain words."""
        super().parse_header(header_plus)
        if not self.chunked and self.content_length <= MAX_FORM_BYTES:
            return
        limit = MAX_UPLOAD_BYTES if self._may_upload() else MAX_FORM_BYTES
        if self.chunked:  # Its length is not known yet, so Waitress must stop it.
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = limit + 1
        elif self.content_length > limit:
            self.body_rcv, self.content_length, self.expect_continue = None, 0, False
            self.headers["CONNECTION"] = "close"

    def _may_upload(self) -> bool:
        cookie, authorization = (self.headers.get(h, "") for h in ("COOKIE", "AUTHORIZATION"))
        try:
            return may_upload(self.path, cookie=cookie, authorization=authorization)
        except DatabaseError:
            return False
        finally:
            connection.close()  # This is the thread of the event loop, which keeps none open.


class _Connection(HTTPChannel):
    parser_class = _Request

    def writable(self) -> bool:
        """Wait for a thread that is sending. Waitress would spin, and keep Python from it."""
        if not super().writable():
            return False
        with self.outbuf_lock:
            return super().writable()


def create(application: WSGIHandler, listener: socket.socket) -> Any:
    server = create_server(
        application,
        sockets=[listener],
        _dispatcher=_Pools(),
        connection_limit=900,  # A process may commonly open 1,024 files.
        asyncore_use_poll=True,
        channel_timeout=125,  # With a short one, a submit can meet its connection closing.
        max_request_body_size=MAX_UPLOAD_BYTES + 1,
        clear_untrusted_proxy_headers=False,  # The settings say when they are believed.
        log_socket_errors=False,
    )
    server.channel_class = _Connection
    return server
