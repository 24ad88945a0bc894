"""Real processes for tests and benchmarks: Evalsite itself, PostgreSQL, Redis, nginx and Caddy."""

import glob
import os
import re
import select
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import httpx

EVALSITE = [sys.executable, "-m", "evalsite"]


class Missing(Exception):
    """A program that this machine lacks."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=300, what="a condition"):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {what}.")
        time.sleep(0.1)
    return value


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Site:
    """An installation in a folder of its own, used as a researcher would use it."""

    def __init__(self, home, command=EVALSITE, **settings):
        self.command = command
        self.home, self.port = Path(home), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        unset = dict.fromkeys(
            [
                "DATABASE_URL",
                "CELERY_BROKER_URL",
                "EVALSITE_URL",
                "PROLIFIC_TOKEN",
                "EVALSITE_SERVER",
            ],
            "",
        )
        self.env = {**os.environ, **unset, "EVALSITE_HOME": str(home), **settings}
        self.env["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def run(self, *arguments):
        """A command's standard output."""
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    def start(self, *arguments, **options):
        process = subprocess.Popen([*self.command, *map(str, arguments)], env=self.env, **options)
        self.processes.append(process)
        return process

    def serve(self, *arguments, **options):
        process = self.start("serve", "--port", self.port, *arguments, **options)
        wait_until(self.health, what="the web server")
        return process

    @contextmanager
    def logged_in(self, name="pi", password=None):
        """An administrator's HTTP client, which sends the CSRF token with every request."""
        password = password or self.run("researcher", name).strip()
        with httpx.Client(base_url=self.url, timeout=300, trust_env=False) as http:
            http.get("/admin/login/")
            http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
            http.post("/admin/login/", data={"username": name, "password": password})
            http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
            http.follow_redirects = True
            yield http

    def health(self):
        try:
            response = httpx.get(f"{self.url}/health/", timeout=30, trust_env=False)
        except httpx.TransportError:
            return None
        return response.json() if response.is_success else None

    @staticmethod
    def children(process):
        """The process ids of what `serve` runs, by role: web, jobs and interactive."""
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "ppid=,pid=,args="], text=True)
        return {
            "web" if words[-2] == "web" else words[-1]: int(words[1])
            for words in map(str.split, listing.splitlines())
            if int(words[0]) == process.pid and "evalsite.server.child" in words
        }

    @staticmethod
    def alive(pids):
        command = ["ps", "-o", "stat=", "-p", ",".join(map(str, pids))]
        states = subprocess.run(command, capture_output=True, text=True).stdout.split()
        return any(not state.startswith("Z") for state in states)

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait()
        self.processes = []


class Rater:
    """An annotator without a browser or cookies, who fills in the forms that the pages hold."""

    def __init__(self, link):
        self.http = httpx.Client(timeout=90, trust_env=False)
        joined = self.http.post(link, data={"consent": "yes"})
        if not joined.is_redirect:
            raise LookupError("Nobody more is let in.")
        self.url = joined.url.join(joined.headers["Location"])
        self.http.post(self.url, data={"action": "proceed", "step": "0"})
        self.load()

    def load(self):
        self.page = self.http.get(self.url).raise_for_status().text

    def load_next(self):
        """Like `load`, but at the end of a packet they take another, if one is offered."""
        self.load()
        if 'value="proceed"' in self.page:
            step = re.search(r'name="step" value="(\d+)"', self.page)[1]
            self.http.post(self.url, data={"action": "proceed", "step": step})
            self.load()

    @property
    def step(self):
        """The number of the item on screen, or None at the end."""
        if 'type="radio"' in self.page:
            return int(re.search(r'name="step" value="(\d+)"', self.page)[1])
        return None

    def submit(self, **answers):
        answers = answers or {"new_information": "no", "grammaticality": "4"}
        response = self.http.post(self.url, data={"step": self.step, **answers})
        if response.status_code != 303:
            raise httpx.HTTPError(f"A submit got the status {response.status_code}.")


class Postgres:
    """A private cluster on a free port. PostgreSQL refuses to run as root."""

    def __init__(self, parent=None):
        found = sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")) or [shutil.which("initdb")]  # noqa: PTH207
        if not found[-1]:
            raise Missing("PostgreSQL's initdb is not installed.")
        self.bin, self.port = Path(found[-1]).parent, free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="evalsite-postgres-", dir=parent))
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.data = self.folder / "data"
        self.tool("initdb", "-D", self.data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "-N")
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def tool(self, name, *arguments):
        command = [self.bin / name, *map(str, arguments)]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self.tool("pg_ctl", "start", "-D", self.data, "-l", self.folder / "log", "-o", options)

    def stop(self, mode="immediate"):
        self.tool("pg_ctl", "stop", "-D", self.data, "-m", mode)

    def database(self, name):
        """Create a database, and return its URL."""
        self.tool("createdb", "-h", "127.0.0.1", "-p", self.port, "-U", "postgres", name)
        return f"postgres://postgres@127.0.0.1:{self.port}/{name}"


class Nginx:
    """A proxy that ends TLS, with a certificate that it signs itself."""

    def __init__(self, folder, port, location):
        program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
        if not (program and shutil.which("openssl")):
            raise Missing("nginx or openssl is not installed.")
        folder.mkdir()
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
        subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid pid; events {{}}
            http {{
                access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
                server {{
                    listen 127.0.0.1:{port} ssl; ssl_certificate cert; ssl_certificate_key key;
                    {location}
                }}
            }}""")
        self.process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        wait_until(lambda: accepts(port), what="nginx")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()


class Redis:
    """A private server that keeps nothing on the disk."""

    def __init__(self):
        if not shutil.which("redis-server"):
            raise Missing("redis-server is not on the PATH.")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: accepts(self.port), what="Redis")

    def kill(self):
        self.process.kill()
        self.process.wait()


class Caddy:
    """Caddy with a given Caddyfile, on loopback and with a certificate from its own authority.

    A stand-in for the internet goes with it: an HTTPS proxy that leads every name to this Caddy.
    A process with `environment` uses that proxy and trusts that authority, as `client` does.
    """

    def __init__(self, folder, caddyfile):
        if not shutil.which("caddy"):
            raise Missing("caddy is not on the PATH.")
        folder.mkdir()
        port, self.log = free_port(), folder / "log"
        local = (
            "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\n"
            f"default_bind 127.0.0.1\nhttp_port {free_port()}\nhttps_port {port}\n"
        )
        (folder / "Caddyfile").write_text(local + caddyfile.removeprefix("{"))
        homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                ["caddy", "run"], cwd=folder, env=os.environ | homes, stderr=log
            )
        wait_until(
            lambda: accepts(port) and [*folder.glob("**/certificates/**/*.crt")], 60, "Caddy"
        )
        self.authority = next(folder.glob("**/root.crt"))
        self.internet = ThreadingHTTPServer(("127.0.0.1", 0), _connecting_to(port))
        Thread(target=self.internet.serve_forever, args=[0.02], daemon=True).start()
        self.proxy = f"http://127.0.0.1:{self.internet.server_port}"
        self.environment = {
            **dict.fromkeys(["HTTPS_PROXY", "https_proxy"], self.proxy),
            **dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1"),
            "SSL_CERT_FILE": str(self.authority),
        }

    def client(self):
        trust = ssl.create_default_context(cafile=self.authority)
        options = {"timeout": 90, "trust_env": False, "follow_redirects": True}
        return httpx.Client(proxy=self.proxy, verify=trust, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.internet.shutdown()
        self.internet.server_close()
        self.process.kill()
        self.process.wait()


def _connecting_to(port):
    class Handler(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                self.send_response(200)
                self.end_headers()
                other = {server: self.connection, self.connection: server}
                while True:
                    ready = select.select(list(other), [], [])[0][0]
                    if not (data := ready.recv(65536)):
                        break
                    other[ready].sendall(data)

        def log_message(self, *_):
            pass

    return Handler
