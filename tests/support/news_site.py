"""A news site on the loopback interface."""

import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

STORY = "The harbour council met on Monday and agreed to repair the old pier before the winter."
ARTICLE = (
    f"<html><body><nav>Home</nav><article><h1>Pier</h1><p>{STORY * 4}</p></article></body></html>"
)


def rss(*links):
    items = "".join(f"<item><title>Title</title><link>{link}</link></item>" for link in links)
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'


@dataclass
class Reply:
    content: bytes
    headers: dict
    status: int = 200


class _Handler(BaseHTTPRequestHandler):
    """A page is its text, a status, a Reply, ("redirect", address) or ("trickle", seconds)."""

    def do_GET(self):
        self.server.requested.append(self.path)
        page = self.server.pages.get(self.path, 404)
        if isinstance(page, Reply):
            self.send_response(page.status)
            for name, value in page.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(page.content)
            return
        kind, value = page if isinstance(page, tuple) else ("", page)
        self.send_response(302 if kind == "redirect" else page if isinstance(page, int) else 200)
        if kind == "redirect":
            self.send_header("Location", value)
        self.end_headers()
        with suppress(ConnectionError):
            if isinstance(page, str):
                self.wfile.write(page.encode())
            for _ in range(value * 20 if kind == "trickle" else 0):
                self.wfile.write(b" ")
                time.sleep(0.05)

    def log_message(self, *_):
        pass


@contextmanager
def news_site(pages):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.pages, server.requested = pages, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
