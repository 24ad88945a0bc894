import csv

import pytest
from django.core.management import call_command

from evalsite.core.errors import Stop
from evalsite.results.reading import read_study
from tests.support.llama import MODEL, llama_server

PROMPT = """
prompt = "Repeat this sentence, and say nothing else: {sentence}"
temperature = 0
max_tokens = 60
"""
STUDY = """
name = "real"
outputs = "outputs.csv"
[questionnaire.questions]
fluency = { text = "How well does it read?", answers = ["bad", "fair", "good"] }
tone = { kind = "choice", text = "Its tone?", answers = ["formal", "casual"], required = false }
"""


def test_a_real_server_generates_and_judges(db, start, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", start(lambda: llama_server("sk-real")))
    monkeypatch.chdir(tmp_path)
    for name, text in {"in.txt": "The ferry sank.", "p.toml": PROMPT, "s.toml": STUDY}.items():
        (tmp_path / name).write_text(text)
    generate = ["reduce", "in.txt", "--prompt", "p.toml", "--model", MODEL, "--out", "outputs.csv"]
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong")
    with pytest.raises(Stop, match="does not accept the key"):
        call_command(*generate)

    monkeypatch.setenv("OPENAI_API_KEY", "sk-real")
    call_command(*generate)
    [row] = csv.DictReader((tmp_path / "outputs.csv").read_text().splitlines())
    assert "ferry" in row["output"]
    assert "1 call used" in capsys.readouterr().err

    call_command("judge", "s.toml", "--model", MODEL, "--temperature", "0", "--out", "judged.csv")
    [row] = read_study(tmp_path / "judged.csv").judgments()
    assert (row["annotator"], row["system"]) == (MODEL, "p")
    assert row["fluency"] in ("bad", "fair", "good")
