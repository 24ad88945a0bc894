"""A text comes out of every export as it went into any format, line ends aside."""

import csv
import io
import json
import zipfile
from itertools import count

import pytest
from django.core.management import call_command
from django.urls import reverse
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from evalsite.core.tables import NamedBytes, read_table, write_xlsx
from evalsite.corpora import files, storage
from evalsite.recruiting.study_files import launch_dict
from tests.support.batches import arrive, finish

COLUMNS = ["id", "system", "source", "output"]
# What readers, writers and spreadsheets treat specially, beside any other character.
PIECES = [
    *" \t\n\r\"',;=+-@\\\x1b\x0b\x0c\x85\xa0\u2028\ufeff\u200b\u0301😀",
    *("\r\n", '""', "  ", "_x000D_", "NA", "null", "007", "1e3", "[]", "{", "<b>", "&amp;"),
]
characters = st.characters(exclude_categories=["Cs"], exclude_characters="\0")
texts = st.lists(st.sampled_from(PIECES) | characters, max_size=6).map("".join)
pairs = st.lists(st.tuples(texts, texts), min_size=1, max_size=4)
AWKWARD = [("- a bullet\r\n\r\n", "'=1+1"), ('"Go."', "  e\u0301\tx \r y"), (" ", "")]
numbers = count()


def unix(text):
    return text.replace("\r\n", "\n").replace("\r", "\n")


def rows_of(pairs):
    return [dict(zip(COLUMNS, (str(n), "a", *pair), strict=True)) for n, pair in enumerate(pairs)]


def delimited(rows, encoding="utf-8", **dialect):
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS, **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows):
    write_xlsx(COLUMNS, rows, file := io.BytesIO())
    return file.getvalue()


FORMATS = {
    "a.csv": delimited,
    "semicolons.csv": lambda rows: delimited(rows, "utf-8-sig", delimiter=";"),
    "utf16.csv": lambda rows: delimited(rows, "utf-16"),
    "a.tsv": lambda rows: delimited(rows, delimiter="\t", quoting=csv.QUOTE_ALL),
    "a.json": lambda rows: json.dumps(rows, indent=1).encode(),
    "a.jsonl": lambda rows: "\n".join(json.dumps(r, ensure_ascii=False) for r in rows).encode(),
    "a.xlsx": workbook,
}


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=25)
@given(pairs=pairs)
@example(pairs=AWKWARD)
def test_every_format_gives_the_texts_as_they_were_written(name, pairs):
    records = files.read_outputs(NamedBytes(name, FORMATS[name](rows_of(pairs))))
    found = [(record.source.extra["source"], record.generated.text) for record in records]
    assert found == [(unix(source), unix(output)) for source, output in pairs]


@settings(max_examples=25)
@given(lines=st.lists(texts.map(lambda text: unix(text).replace("\n", "")), min_size=1))
def test_plain_lines_stay_as_they_are(lines):
    lines = ["The first line.", *lines]
    content = "".join(f"{line}\n" for line in lines).encode()
    assert [r.generated.text for r in files.read_outputs(NamedBytes("a.txt", content))] == lines


def exported(path, content=None):
    """JSON by the standard library, since nothing in it may be escaped."""
    content = content or path.read_bytes()
    if path.suffix == ".jsonl":
        rows = map(json.loads, content.splitlines())
    else:
        rows = read_table(NamedBytes(path.name, content), required=COLUMNS).rows
    return sorted((row["id"], row["source"] or "", row["output"] or "") for row in rows)


@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(pairs=pairs)
@example(pairs=AWKWARD)
def test_a_corpus_a_batch_and_every_export_keep_the_texts(
    pairs, admin_client, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)
    name, file = f"n{next(numbers)}", NamedBytes("a.csv", delimited(rows_of(pairs)))
    expected = [(str(n), unix(source), unix(output)) for n, (source, output) in enumerate(pairs)]
    corpus = storage.import_files(name=name, paths=[file], options=files.OutputOptions()).corpus
    batch = launch_dict({"name": name, "corpus": name, "raters": 1, "checks": False}).batch
    finish(arrive(batch), lambda item: {"quality": "50"})

    for command in (["outputs"], *(["export", f"--table={t}"] for t in ("judgments", "items"))):
        for suffix in ("csv", "tsv", "xlsx", "jsonl"):
            call_command(*command, name, f"--out={(out := tmp_path / f'out.{suffix}')}")
            assert exported(out) == expected, (command, suffix)
        capsys.readouterr()
        call_command(*command, name)
        printed = csv.DictReader(io.StringIO(capsys.readouterr().out, newline=""))
        assert sorted((r["id"], r["source"], r["output"]) for r in printed) == expected, command

    call_command("export", name, f"--out={tmp_path / 'b.zip'}")
    with zipfile.ZipFile(tmp_path / "b.zip") as bundle:
        assert exported(tmp_path / "items.csv", bundle.read("items.csv")) == expected
    call_command("score", tmp_path / "b.zip", "--table=items", f"--out={tmp_path / 'b.jsonl'}")
    assert exported(tmp_path / "b.jsonl") == expected
    download = admin_client.get(reverse("corpora:outputs", args=[corpus.pk]))
    assert exported(tmp_path / "download.csv", download.getvalue()) == expected


def test_functions_that_differ_only_in_indentation_are_compared(db, client):
    loop = "def largest(ns):\n    best = 0\n    for n in ns:\n        best = max(best, n)\n"
    outputs = {"right": f"{loop}    return best", "wrong": f"{loop}        return best"}
    rows = [{"id": 1, "system": s, "source": "Maximum", "output": o} for s, o in outputs.items()]
    study = {"name": "code", "outputs": rows, "questionnaire": "preference", "checks": False}
    batch = launch_dict(study).batch
    assert sorted(batch.items.get().outputs) == sorted(outputs.values())
    page = client.get(arrive(batch).link).text
    assert all(output in page for output in outputs.values())
