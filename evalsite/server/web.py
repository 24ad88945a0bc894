"""One web process. Waitress gives a request a thread only once all of it has arrived, and sends the
answer without one, so a client that stalls holds up nobody."""

import socket

from django.core.handlers.wsgi import WSGIHandler
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from evalsite.server.rate_limits import largest_request


class _Request(HTTPRequestParser):
    content_length: int

    def parse_header(self, header_plus: bytes) -> None:
        """Hand on an oversized request without its body, for the site to refuse in plain words."""
        super().parse_header(header_plus)
        if self.content_length > largest_request(self.path):
            self.body_rcv, self.content_length, self.expect_continue = None, 0, False
            self.headers["CONNECTION"] = "close"


class _Connection(HTTPChannel):
    parser_class = _Request

    def writable(self) -> bool:
        """Wait for a thread that is sending. Waitress would spin, and keep Python from it."""
        if not super().writable():
            return False
        with self.outbuf_lock:
            return super().writable()


def serve(application: WSGIHandler, listener: socket.socket) -> None:
    server = create_server(
        application,
        sockets=[listener],
        threads=4,
        connection_limit=900,  # A process may commonly open 1,024 files.
        asyncore_use_poll=True,
        channel_timeout=125,  # With a short one, a submit can meet its connection closing.
        max_request_body_size=largest_request("/admin/") + 1,
        clear_untrusted_proxy_headers=False,  # The settings say when they are believed.
        log_socket_errors=False,
    )
    server.channel_class = _Connection
    server.run()
