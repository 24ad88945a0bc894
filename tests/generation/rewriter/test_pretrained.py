"""Getting the pretrained models, against a stand-in for the hub."""

import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from evalsite.core.errors import InputError
from generation.rewriter import adapter
from generation.rewriter.pretrained import BASE, FILES, ROBERTA
from tests.support.servers import EVALSITE

FETCH = "from generation.rewriter.pretrained import BASE; print(BASE.folder())"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        for header in (("X-Repo-Commit", BASE.revision), ("ETag", '"1"'), ("Content-Length", "3")):
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"hub")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.status = [], 200
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(hub, tmp_path):
    settings = {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "EVALSITE_CACHE": str(tmp_path / "cache"),
        "EVALSITE_BASE_MODEL": "",
        "EVALSITE_CHECKER_MODEL": "",
        "DJANGO_SETTINGS_MODULE": "evalsite.settings",
    }
    env = {**os.environ, **settings}
    return lambda *command: subprocess.run(command, env=env, capture_output=True, text=True)


def test_the_pinned_revision_is_downloaded_once(hub, run, tmp_path):
    first = run(sys.executable, "-c", FETCH)
    assert "Downloading google/flan-t5-base" in first.stderr
    assert (tmp_path / "cache/flan-t5-base/model.safetensors").read_text() == "hub"
    assert f"/{BASE.name}/resolve/{BASE.revision}/tokenizer.json" in hub.asked
    hub.asked.clear()
    assert (run(sys.executable, "-c", FETCH).stdout, hub.asked) == (first.stdout, [])


def test_without_the_hub_one_message_says_so_and_other_systems_work(hub, run, tmp_path):
    hub.status = 403
    (tmp_path / "pairs.csv").write_text("sentence1,sentence2\n" + "It rained.,It poured.\n" * 40)
    systems = ["--system=rewrite", "--system=other-sentence"]
    done = run(*EVALSITE, "intersect", tmp_path / "pairs.csv", *systems)
    assert done.stderr.count("from the Hugging Face hub") == 1
    assert "name that in EVALSITE_" in done.stderr and "Traceback" not in done.stderr
    assert (done.returncode, done.stdout.count("other-sentence")) == (1, 80)
    assert not list((tmp_path / "cache").glob("*/*.safetensors"))


@pytest.mark.parametrize(
    ("model", "setting"), [(BASE, "EVALSITE_BASE_MODEL"), (ROBERTA, "EVALSITE_CHECKER_MODEL")]
)
def test_a_local_folder_takes_the_place_of_the_hub(tmp_path, monkeypatch, model, setting):
    monkeypatch.setenv(setting, str(tmp_path))
    (tmp_path / "config.json").touch()
    with pytest.raises(InputError, match=r"lacks tokenizer\.json, model\.safetensors"):
        model.folder()
    for name in FILES:
        (tmp_path / name).touch()
    assert model.folder() == tmp_path


def test_a_folder_without_an_adapter_or_with_a_damaged_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALSITE_ADAPTER", str(tmp_path))
    with pytest.raises(InputError, match="train_rewriter wrote nothing"):
        adapter.current(adapter.WRITER)
    (tmp_path / "writer.safetensors").write_text("not weights")
    with pytest.raises(InputError, match="damaged"):
        adapter.load(adapter.current(adapter.WRITER))
    assert adapter.current(adapter.TAGGER).parent == adapter.SHIPPED


def test_the_shipped_changes_to_each_pretrained_model_are_small():
    size = {path.stem: path.stat().st_size for path in adapter.SHIPPED.iterdir()}
    assert 0 < size.pop(adapter.CHECKER) <= 6e6
    assert 0 < sum(size.values()) <= 15e6
