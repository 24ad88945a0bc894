"""Setting up each product, and the requests that its own pages make for one judgment."""

import csv
import io
import json
import os
import secrets
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.rating.items import ANSWERS, QUESTIONS, RATERS, flat, outputs, write_csv
from benchmarks.rating.load import CLIENTS
from tests.support.servers import Postgres, Site, accepts, free_port, wait_until


class Evalsite:
    """`evalsite serve` as it comes, workers and all, on SQLite. An `environment` has another
    commit of it, and `without` names a shortcut that is turned off."""

    STEP = r'name="step" value="(\d+)"'

    def __init__(self, stack, folder, items, environment=None, without=None):
        self.name, site = "Evalsite", Site(folder)
        if environment:
            self.name = "Evalsite, earlier"
            site = Site(folder, [environment / "bin" / "evalsite"], PYTHONPATH="")
        if without:
            self.name = f"Without {without.replace('_', ' ')}"
            site.env |= {"DJANGO_SETTINGS_MODULE": "benchmarks.rating.without", "WITHOUT": without}
            site.env["PYTHONPATH"] = str(Path(__file__).parents[2])
        self.site = stack.enter_context(site)
        self.port = self.site.port
        self.site.run("migrate")
        file = write_csv(folder / "outputs.csv", outputs(items))
        started = time.perf_counter()
        link = self.site.run("launch", file, "--name", "load", "--raters", RATERS, "--no-checks")
        self.launch_seconds = time.perf_counter() - started
        self.entrance = urlsplit(link.strip()).path
        log = stack.enter_context((folder / "log").open("w"))
        self.pids = [self.site.serve(stdout=log, stderr=log).pid]

    def join(self, client, number):
        client.post(self.entrance, {"consent": "yes"})
        client.post(client.path, {"action": "proceed", "step": 0})

    def cycle(self, client):
        client.post(client.path, {"step": client.find(self.STEP), **ANSWERS})
        if 'type="radio"' not in client.page:  # The packet is finished, so take another.
            client.post(client.path, {"step": client.find(self.STEP), "action": "proceed"})
        client.find('(type="radio")')

    def reload(self, client):
        client.request(client.path)

    def stored(self):
        table = self.site.run("export", "load", "--table", "judgments")
        return len(list(csv.DictReader(io.StringIO(table))))


class Turkle:
    """On PostgreSQL, with auto-accept on. Its package has no site, so turkle_site/ is one."""

    PASSWORD = "rating"

    def __init__(self, stack, folder, items, environment):
        self.name = f"Turkle {version(environment, 'turkle')}"
        self.python, self.folder = environment / "bin" / "python", folder
        postgres = stack.enter_context(Postgres())
        postgres.database("turkle")
        self.env = {
            "PYTHONPATH": str(Path(__file__).parent / "turkle_site"),
            "DJANGO_SETTINGS_MODULE": "site_settings",
            "TURKLE_DATABASE_PORT": str(postgres.port),
            "TURKLE_SECRET_KEY": secrets.token_hex(),
        }
        radios = (
            f'<label><input type="radio" name="{q.name}" value="{o.value}">{o.label}</label>'
            for q in QUESTIONS
            for o in q.options
        )
        template = "<p>${premise}</p><p>${output}</p>" + "".join(radios)
        tasks = write_csv(folder / "tasks.csv", flat(items))
        self.batch = self.manage("set-up", template, tasks, RATERS, CLIENTS, self.PASSWORD)
        processes = 2 * os.cpu_count() + 1  # Gunicorn's own advice.
        serving = gunicorn(
            environment, folder, "django.core.wsgi:get_wsgi_application()", processes, 4, self.env
        )
        self.port, pid = stack.enter_context(serving)
        self.pids = [pid, int((postgres.data / "postmaster.pid").read_text().split()[0])]

    def manage(self, *arguments):
        command = [self.python, "-m", "site_manage", *map(str, arguments)]
        return int(subprocess.check_output(command, cwd=self.folder, env=self.env))

    def join(self, client, number):
        client.request("/login/")
        self.post(client, "/login/", {"username": f"rater{number}", "password": self.PASSWORD})
        self.reload(client)

    def cycle(self, client):
        self.post(client, client.find(r'action="([^"]+)"'), ANSWERS)
        self.open_frame(client)

    def reload(self, client):
        client.request(f"/batch/{self.batch}/accept_next_task/")
        self.open_frame(client)

    def open_frame(self, client):
        client.request(client.find(r'<iframe src="([^"]+)"').replace("&amp;", "&"))
        client.find('(type="radio")')

    def post(self, client, path, fields):
        client.post(path, {**fields, "csrfmiddlewaretoken": client.cookies["csrftoken"]})

    def stored(self):
        return self.manage("count")


class Potato:
    """One process, as it keeps its state in memory. Nothing that calls out is configured."""

    ITEM = r'<input id="instance_id"[^>]* value="([^"]+)"'

    def __init__(self, stack, folder, items, environment):
        self.name = f"Potato {version(environment, 'potato-annotation')}"
        self.output = folder / "output"
        rows = (
            json.dumps({"id": f"item{number}", "text": "{premise}<br>{output}".format(**item)})
            for number, item in enumerate(flat(items))
        )
        (folder / "items.jsonl").write_text("\n".join(rows))
        config = {
            "annotation_task_name": "load",
            "task_dir": ".",
            "data_files": ["items.jsonl"],
            "item_properties": {"id_key": "id", "text_key": "text"},
            "output_annotation_dir": self.output.name,
            "num_annotators_per_item": RATERS,
            "user_config": {"allow_all_users": True},
            "secret_key": secrets.token_hex(),
            "annotation_schemes": [
                {
                    "annotation_type": "radio",
                    "name": question.name,
                    "description": question.text,
                    "labels": [option.value for option in question.options],
                }
                for question in QUESTIONS
            ],
        }
        (folder / "config.yaml").write_text(json.dumps(config))  # JSON is YAML.
        env = {"POTATO_NONINTERACTIVE": "1", "POTATO_GENERATED_TEMPLATES_DIR": str(folder / "made")}
        application = "potato.flask_server:create_app('config.yaml')"
        serving = gunicorn(environment, folder, application, 1, 8, env)
        self.port, *self.pids = stack.enter_context(serving)

    def join(self, client, number):
        client.post("/register", {"email": f"rater{number}", "pass": secrets.token_hex()})
        self.reload(client)

    def cycle(self, client):
        item = {"instance_id": client.find(self.ITEM)}
        labels = {f"{name}:{value}": value for name, value in ANSWERS.items()}
        self.post(client, "/updateinstance", {**item, "annotations": labels})
        self.post(client, "/annotate", {**item, "action": "next_instance"})
        self.reload(client)

    def reload(self, client):
        client.request("/annotate")
        client.find(self.ITEM)

    def post(self, client, path, fields):
        # With the second header, a move to the next item does not render a page as well.
        headers = {"Content-Type": "application/json", "X-Potato-Navigation": "1"}
        client.request(path, json.dumps(fields).encode(), headers)
        if client.find(r'"status": ?"(\w+)"') == "error":
            raise HTTPException(client.page)

    def stored(self):
        states = (json.loads(file.read_text()) for file in self.output.glob("*/user_state.json"))
        return sum(
            len(labels) == len(ANSWERS)
            for state in states
            for labels in state["instance_id_to_label_to_value"].values()
        )


def version(environment, package):
    code = f"from importlib.metadata import version; print(version({package!r}))"
    return subprocess.check_output([environment / "bin" / "python", "-c", code], text=True).strip()


@contextmanager
def gunicorn(environment, folder, application, processes, threads, env):
    """Serve a peer on a port of its own. It sees none of our environment, so no keys or proxies."""
    port, log = free_port(), folder / "log"
    command = [
        *(environment / "bin" / "gunicorn", "--bind", f"127.0.0.1:{port}", "--no-control-socket"),
        *("--workers", str(processes), "--threads", str(threads)),
        *("--timeout", "120", "--keep-alive", "120", "--graceful-timeout", "3", application),
    ]
    # A session of its own, as Evalsite's server has: Linux may share the cores out by session.
    options = {"cwd": folder, "env": {"HOME": str(folder), **env}, "start_new_session": True}
    with (
        log.open("w") as file,
        subprocess.Popen(command, stdout=file, stderr=file, **options) as server,
    ):
        try:
            wait_until(lambda: accepts(port) or server.poll() is not None, what=application)
            yield port, server.pid
        finally:
            if server.poll() is not None:
                raise RuntimeError(f"{application} stopped:\n{log.read_text()[-2000:]}")
            server.terminate()
