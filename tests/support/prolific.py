"""A stand-in for Prolific's API, on loopback.

It follows Prolific's OpenAPI file, of which api-evangelist/prolific has a copy: the paths, query
parameters, fields, required fields and error bodies. The file does not say what a page past the end
gives. Here it is a 404, and Evalsite also takes a 400 or an empty page for the end.
"""

import json
import math
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

TOKEN = "stand-in-token"
FIELDS = {
    **dict.fromkeys(["name", "internal_name", "description", "external_study_url"], str),
    **dict.fromkeys(["total_available_places", "estimated_completion_time", "reward"], int),
    **dict.fromkeys(["completion_codes", "device_compatibility", "filters"], list),
    **dict.fromkeys(["prolific_id_option", "project"], str),
    "maximum_allowed_time": int,
    "submissions_config": dict,
}
REQUIRED = {
    *("name", "description", "external_study_url", "prolific_id_option"),
    *("total_available_places", "estimated_completion_time", "reward"),
}
TAGS = {"b", "i", "em", "strong", "s", "u", "h1", "h2", "ol", "ul", "li", "p"}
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
    wrong += REQUIRED - set(study)
    if set(re.findall(r"</?([^>]*)>", study["description"])) - TAGS:
        wrong.append("description")
    minutes = study["estimated_completion_time"]
    if study.get("maximum_allowed_time", math.inf) < 2 + 2 * minutes + 2 * minutes**0.5:
        wrong.append("maximum_allowed_time")
    if len({code["code"] for code in study["completion_codes"]}) < len(study["completion_codes"]):
        wrong.append("completion_codes")
    for code in study["completion_codes"]:
        wrong += set(code) ^ {"code", "code_type", "actions"}
        wrong += {code["code_type"]} - CODE_TYPES
        for action in code["actions"]:
            wrong += set(action) ^ {"action", *ACTIONS[action["action"]]}
            if action.get("fixed_screen_out_reward", 0) >= study["reward"]:
                wrong.append("fixed_screen_out_reward")
    return {name: ["This field is not valid."] for name in wrong}


class Prolific:
    """`trouble` maps a pattern for a request, such as "POST /api/v1/studies/", to the reply that
    the next such request gets instead, or to "stall", which does the work and never answers.
    `workspaces` gives each workspace's currency; each has one project, named after it."""

    def __init__(self, page_size=200):
        self.studies, self.submissions, self.requests, self.trouble = {}, [], [], {}
        self.page_size, self.stopped = page_size, Event()
        self.workspaces, self.allows_screen_outs = {"lab": "GBP"}, True
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                line = f"{self.command} {self.path}"
                pattern = next((each for each in stand_in.trouble if re.search(each, line)), None)
                trouble = stand_in.trouble.pop(pattern, None)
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
        match [request.command, *address.path.removeprefix("/api/v1/").strip("/").split("/")]:
            case ["POST", "studies"]:
                return self.create(json.loads(body))
            case ["GET", "workspaces"]:
                return 200, {"results": [{"id": w, "title": w.title()} for w in self.workspaces]}
            case ["GET", "workspaces", workspace, "balance"]:
                return 200, {"currency_code": self.workspaces[workspace]}
            case ["GET", "workspaces", workspace, "projects"]:
                return 200, {"results": [{"id": f"{workspace}-project", "title": "Ratings"}]}
            case ["GET", "projects", project, "studies"]:
                return self.page(
                    [s for s in self.studies.values() if s["project"] == project], query
                )
            case ["GET", "studies", study] if study in self.studies:
                return 200, self.studies[study]
            case ["GET", "studies", study, "submissions", "counts"] if study in self.studies:
                return 200, {"TOTAL": len(self.submissions)}
            case ["GET", "submissions"] if query.get("study") in self.studies:
                return self.page(self.submissions, query)
        return error(404, "Not found.")

    def create(self, study):
        if faults := faults_in(study):
            return error(400, faults)
        if "FIXED_SCREEN_OUT_PAYMENT" in json.dumps(study) and not self.allows_screen_outs:
            return error(400, "Fixed screen out rewards are not available to this workspace.")
        study |= {"id": f"{len(self.studies) + 1:024x}", "status": "UNPUBLISHED"}
        return 201, self.studies.setdefault(study["id"], study)

    def page(self, rows, query):
        size = min(int(query.get("page_size", 20)), self.page_size)
        start = (int(query.get("page", 1)) - 1) * size
        if start and start >= len(rows):
            return error(404, "Invalid page.")
        return 200, {"results": rows[start : start + size]}
