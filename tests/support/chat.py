"""A stand-in for a chat endpoint, on loopback. Its bodies follow the types of the openai client."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

KEY = "sk-stand-in-0123456789"


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "index": 0}
    usage = {"prompt_tokens": 10, "completion_tokens": 3, "total_tokens": 13}
    return 200, {"choices": [choice | {"finish_reason": finish_reason}], "usage": usage}


def error(status, message="No."):
    return status, {"error": {"message": message, "type": "error", "param": None, "code": None}}


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        """Clients are killed in the middle of a call."""


class Chat:
    """`answer(the prompt's text)` gives the reply's text, or a status and a body. `asked` lists the
    texts. With `hurry`, a refusal asks the client to come back at once."""

    def __init__(self, answer=str.upper, hurry=True):
        self.answer, self.asked, self.requests = answer, [], []
        self.headers = {"retry-after-ms": "1"} if hurry else {}
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, reply = stand_in.reply(self, request)
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                for header in stand_in.headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

            def log_message(self, *_):
                pass

        self.server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        self.settings = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY}
        Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def reply(self, handler, request):
        self.requests.append(request)
        self.asked.append(text := request["messages"][-1]["content"])
        if handler.path != "/v1/chat/completions":
            return error(404)
        if (given := handler.headers["Authorization"]) != f"Bearer {KEY}":
            return error(401, f"Incorrect API key provided: {given}")
        answer = self.answer(text)
        return completion(answer) if isinstance(answer, str) else answer
