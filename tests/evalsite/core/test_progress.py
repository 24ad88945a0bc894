from threading import Thread

from evalsite.core import progress
from evalsite.core.progress import notice, notices, track
from evalsite.jobs.templatetags import workers
from generation.language.cache import staging
from generation.language.config import cache_folder
from generation.language.preparation import preparing
from tests.support.servers import wait_until


def test_a_notice_gives_the_share_done_and_goes_with_the_work(tmp_path):
    with notice(tmp_path, "Fetching", 200) as advance:
        advance(50)
        assert notices(tmp_path) == [{"description": "Fetching", "percent": 25}]
    assert notices(tmp_path) == []


def test_the_notice_of_a_killed_process_is_ignored(tmp_path):
    (tmp_path / "left.notice").write_text('{"description": "Fetching", "percent": 25}')
    assert notices(tmp_path) == []


def test_the_front_page_follows_a_download(admin_client, tmp_path, monkeypatch):
    assert cache_folder() in workers.NOTICE_FOLDERS
    monkeypatch.setenv("EVALSITE_CACHE", str(tmp_path))
    monkeypatch.setattr(workers, "NOTICE_FOLDERS", [tmp_path])
    with preparing("Downloading a model", 10) as advance:
        advance(4)
        page = admin_client.get("/admin/").text
    assert all(part in page for part in ("Downloading a model", "40%", "data-busy"))
    assert "Getting ready" not in admin_client.get("/admin/").text


def test_long_work_reports_to_a_redirected_standard_error(capsys, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    list(track("ab", "Generating"))
    assert capsys.readouterr().err == "Generating: 50% done\nGenerating: 100% done\n"


def test_short_work_leaves_a_redirected_standard_error_empty(capsys):
    list(track("ab", "Generating"))
    assert capsys.readouterr().err == ""


def test_whoever_waits_for_anothers_download_says_so(capsys, monkeypatch, tmp_path):
    def download():
        with staging("model"):
            pass

    monkeypatch.setenv("EVALSITE_CACHE", str(tmp_path))
    with staging("model"):
        assert capsys.readouterr().err == ""
        (other := Thread(target=download)).start()
        said = wait_until(lambda: capsys.readouterr().err, 30)
    other.join()
    assert said.startswith("Waiting for another process") and "model" in said
