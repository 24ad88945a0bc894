"""A study on the command line alone, starting from an empty data folder."""

import csv
import io
import re
import subprocess

import pytest
from django.core.management import get_commands

from tests.support.servers import EVALSITE, Site

PAIRS = """id,sentence1,sentence2,topic
007,The old bridge closed on Friday for repairs.,The bridge closed after a storm.,roads
"""


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_upload_generate_and_launch_need_no_server(tmp_path):
    site, outputs = Site(tmp_path / "home"), tmp_path / "outputs.xlsx"
    (pairs := tmp_path / "news.csv").write_text(PAIRS)
    site.run("upload", pairs)
    site.run("generate", "news", "--system", "segmented")
    [row] = rows(site.run("outputs", "news"))
    assert (row["id"], row["system"], row["topic"]) == ("007", "segmented", "roads")
    assert "bridge closed" in row["output"]
    assert rows(site.run("intersect", pairs, "--system", "segmented")) == [row]
    assert [job["state"] for job in rows(site.run("jobs"))] == ["done"]
    site.run("outputs", "news", "--out", outputs)
    assert site.run("launch", outputs, "--name", "b").startswith("http://127.0.0.1:8000/join/")


def test_tables_are_utf_8_in_any_locale(tmp_path):
    (pairs := tmp_path / "pairs.csv").write_text("sentence1,sentence2\nZoë ran.,Łukasz ran.")
    site = Site(tmp_path, PYTHONIOENCODING="ascii")
    assert (
        rows(site.run("intersect", pairs, "--system", "other-sentence"))[0]["output"]
        == "Łukasz ran."
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["intersect", "missing.csv"], "Cannot read missing.csv"),
        (["intersect", "pairs.csv", "--system", "best"], "no system “best”"),
        (["launch", "pairs.csv", "--name", "b"], "no column output"),
        (["generate", "nothing"], "no corpus named “nothing”"),
    ],
)
def test_bad_input_gives_one_message_and_a_status(tmp_path, arguments, message):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    done = subprocess.run(
        [*EVALSITE, *arguments],
        env=Site(tmp_path).env,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_a_refusal_halfway_through_a_query_is_one_message_too(tmp_path):
    (outputs := tmp_path / "outputs.csv").write_text(f"output\n{'long ' * 7000}\nshort")
    site = Site(tmp_path)
    site.run("import_outputs", outputs, "--corpus", "c")
    with pytest.raises(RuntimeError, match=r"^Error: A cell of a workbook [^\n]*\n$"):
        site.run("outputs", "c", "--out", tmp_path / "outputs.xlsx")


def test_help_lists_each_of_our_commands_and_none_of_djangos(tmp_path):
    site = Site(tmp_path / "home")
    listed = re.findall(r"^  (\w+) +[A-Z]", site.run("--help"), re.MULTILINE)
    ours = ("evalsite", "generation", "reduction")
    names = {name for name, app in get_commands().items() if app.startswith(ours)}
    assert sorted(listed) == sorted(names - {"dumpdata"})  # Ours only amends Django's.
    assert not site.home.exists()
    assert "flush" in site.run("help", "--commands").split()
