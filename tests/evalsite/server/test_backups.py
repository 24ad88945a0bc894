"""The procedures of docs/guides/deployment.md, with the tools that it names."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.support.servers import Postgres, Rater, Site, wait_until


def launch(site, folder):
    rows = [f"{n},{s},{s} {n},one {n},two {n}" for n in range(300) for s in "ab"]
    (folder / "outputs.csv").write_text("\n".join(["id,system,output,sentence1,sentence2", *rows]))
    site.serve("--no-worker")
    return Rater(site.run("launch", folder / "outputs.csv", "--name", "b", "--no-checks").strip())


def rate(rater, pages):
    for _ in range(pages):
        rater.submit()
        rater.load()


def judgments(site):
    return site.run("export", "b", "--table", "judgments").splitlines()[1:]


def tool(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not on the PATH.")
    subprocess.run(command, check=True, umask=0o077)


def test_a_backup_taken_while_people_rate_restores_and_they_go_on(site, start, tmp_path):
    rater, backup, stop = launch(site, tmp_path), tmp_path / "backup", Event()
    url = site.env["DATABASE_URL"]

    def keep_rating():
        while not stop.wait(0.02):
            rate(rater, 1)

    with ThreadPoolExecutor() as pool:
        rating = pool.submit(keep_rating)
        try:
            before = wait_until(lambda: (rater.step or 0) > 5 and rater.step - 1)
            if url:
                tool("pg_dump", "--format=custom", f"--file={backup}", url)
            else:
                tool("sqlite3", site.home / "db.sqlite3", f"VACUUM INTO '{backup}'")
        finally:
            stop.set()
        rating.result()
    assert backup.stat().st_mode & 0o077 == 0
    original = judgments(site)
    site.stop()

    shutil.rmtree(site.home)
    site.home.mkdir()
    if url:
        site.env["DATABASE_URL"] = url = start(Postgres).database("restored")
        tool("pg_restore", "--no-owner", f"--dbname={url}", backup)
    else:
        shutil.copy(backup, site.home / "db.sqlite3")
    site.serve("--no-worker")
    restored = judgments(site)
    assert len(restored) >= before
    assert restored[1:] == original[1 : len(restored)]  # The first row says how far the batch is.
    rater.load()
    rate(rater, 2)
    assert len(judgments(site)) == len(restored) + 2


def test_a_running_study_moves_from_sqlite_to_postgresql(start, tmp_path):
    url, site = start(Postgres).database("moved"), start(lambda: Site(tmp_path / "home"))
    rate(rater := launch(site, tmp_path), 7)
    site.run("researcher", "pi")
    site.run("import_outputs", tmp_path / "outputs.csv", "--corpus", "c")
    site.stop()
    before = judgments(site), site.run("outputs", "c")

    dump = tmp_path / "all.jsonl"
    left_out = ["--exclude=contenttypes", "--exclude=auth.permission", "--exclude=sessions"]
    site.run("dumpdata", "--natural-foreign", *left_out, "--format=jsonl", f"--output={dump}")
    site.env["DATABASE_URL"] = url
    site.run("migrate")
    site.run("loaddata", dump)

    assert (judgments(site), site.run("outputs", "c")) == before
    site.serve("--no-worker")
    rate(rater, 3)
    assert len(judgments(site)) == 10
