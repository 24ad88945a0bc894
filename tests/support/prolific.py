"""A stand-in for Prolific's API, on loopback.

It follows Prolific's own client, prolific-oss/cli at 4596a2f: the header, addresses, statuses and
error bodies of `client/`, and the fields of `model.CreateStudy` and `model.Submission`. That client
leaves a code's type and actions unchecked; those here are what other public clients send. Nor does
it say that a page past the end is a 404, so Evalsite also takes an empty page for the end.
"""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

TOKEN = "stand-in-token"
FIELDS = {
    **dict.fromkeys(["name", "internal_name", "description", "external_study_url"], str),
    **dict.fromkeys(["total_available_places", "estimated_completion_time", "reward"], int),
    **dict.fromkeys(["completion_codes", "device_compatibility", "filters"], list),
    "prolific_id_option": str,
    "submissions_config": dict,
}
CODE_TYPES = {"COMPLETED", "FIXED_SCREENOUT", "NO_CONSENT", "OTHER"}
ACTIONS = {
    "MANUALLY_REVIEW": set(),
    "REQUEST_RETURN": {"return_reason"},
    "FIXED_SCREEN_OUT_PAYMENT": {"fixed_screen_out_reward", "slots"},
}


def error(status, detail):
    return status, {
        "error": {"status": status, "title": "Error", "error_code": 0, "detail": detail}
    }


def faults_in(study):
    wrong = [name for name, value in study.items() if type(value) is not FIELDS.get(name)]
    for code in study["completion_codes"]:
        wrong += set(code) ^ {"code", "code_type", "actions"}
        wrong += {code["code_type"]} - CODE_TYPES
        for action in code["actions"]:
            wrong += set(action) ^ {"action", *ACTIONS[action["action"]]}
            if action.get("fixed_screen_out_reward", 0) >= study["reward"]:
                wrong.append("fixed_screen_out_reward")
    return {name: ["This field is not valid."] for name in wrong}


class Prolific:
    """`trouble` maps a request's number to the reply that it gets instead, or to "stall", which
    does the work and never answers."""

    def __init__(self, page_size=200):
        self.studies, self.submissions, self.requests, self.trouble = {}, [], [], {}
        self.page_size, self.stopped = page_size, Event()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                trouble = stand_in.trouble.get(len(stand_in.requests))
                stand_in.requests.append((self.command, urlsplit(self.path).path))
                status, reply = (
                    trouble if isinstance(trouble, tuple) else stand_in.reply(self, body)
                )
                if trouble == "stall":
                    stand_in.stopped.wait()
                    return
                self.send_response(status)
                self.end_headers()
                self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self.server.shutdown()
        self.server.server_close()

    def submit(self, n, status):
        self.submissions.append({"id": f"s{n}", "participant_id": f"p{n}", "status": status})

    def reply(self, request, body):
        if request.headers["Authorization"] != f"Token {TOKEN}":
            return 401, {"message": "Unauthorized", "detail": "Invalid token."}
        address = urlsplit(request.path)
        query = dict(parse_qsl(address.query))
        if address.path == "/api/v1/studies/" and request.command == "POST":
            if faults := faults_in(study := json.loads(body)):
                return error(400, faults)
            study |= {"id": f"{len(self.studies) + 1:024x}", "status": "UNPUBLISHED"}
            return 201, self.studies.setdefault(study["id"], study)
        if address.path == "/api/v1/studies/":
            wanted = "UNPUBLISHED" if query.get("published") == "0" else ""
            return 200, {"results": [s for s in self.studies.values() if wanted in s["status"]]}
        found = re.fullmatch(r"/api/v1/studies/(\w+)(/submissions)?/?", address.path)
        if request.command != "GET" or not found or found[1] not in self.studies:
            return error(404, "Not found.")
        if not found[2]:
            return 200, self.studies[found[1]]
        offset, limit = int(query["offset"]), min(int(query["limit"]), self.page_size)
        if offset and offset >= len(self.submissions):
            return error(404, "Invalid page.")
        page = self.submissions[offset : offset + limit]
        return 200, {"results": page, "meta": {"count": len(self.submissions)}}
