from evalsite.core.progress import notice, notices
from generation.language.preparation import preparing


def test_a_notice_gives_the_share_done_and_goes_with_the_work(tmp_path):
    with notice(tmp_path, "Fetching", 200) as advance:
        advance(50)
        assert notices(tmp_path) == [{"description": "Fetching", "percent": 25}]
    assert notices(tmp_path) == []


def test_the_notice_of_a_killed_process_is_ignored(tmp_path):
    (tmp_path / "left.notice").write_text('{"description": "Fetching", "percent": 25}')
    assert notices(tmp_path) == []


def test_the_front_page_follows_a_download(admin_client, tmp_path, monkeypatch):
    monkeypatch.setenv("EVALSITE_CACHE", str(tmp_path))
    with preparing("Downloading a model", 10) as advance:
        advance(4)
        page = admin_client.get("/admin/").text
    assert all(part in page for part in ("Downloading a model", "40%", "data-busy"))
    assert "Getting ready" not in admin_client.get("/admin/").text
