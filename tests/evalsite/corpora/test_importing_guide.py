"""The commands of the guide to importing outputs, on the files that it describes."""

import json

from django.core.management import call_command

from evalsite.corpora.models import Corpus
from evalsite.corpora.outputs import output_rows, systems_of
from evalsite.studies.models import Batch
from tests.support.guides import commands

PROMPTS = ["Name a planet with rings.", "How many sides has a die?"]


def answers(system, prompts):
    return "\n".join(json.dumps({"prompt": p, "output": f"{system}: {p}"}) for p in prompts)


FILES = {
    "heron.jsonl": answers("heron", PROMPTS),
    "stork.jsonl": answers("stork", PROMPTS[::-1]),
    "run-17.jsonl": answers("crane", PROMPTS[::-1]),
    "heron.de": "Ja.\n\n",
    "stork.de": "Doch.\nNein.\n",
    "test.en": "Yes.\nNo.\n",
    "test.de": "Ja.\nNein.\n",
    "test.docs": "talk 1\ntalk 1\n",
    "sheet.csv": "article,heron,stork\nIt rained all day.,Rain.,Wet.",
    "log.jsonl": json.dumps({"doc_id": 0, "doc": {"article": "It snowed."}, "resps": [["Snow."]]}),
}


def test_each_kind_of_file_is_imported(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    for arguments in commands("guides/importing-outputs.md"):
        call_command(*arguments)
    corpora = {corpus.name: corpus for corpus in Corpus.objects.all()}
    assert {name: systems_of(corpus) for name, corpus in corpora.items()} == {
        "answers": {"crane": 2, "heron": 2, "stork": 2},
        "talks": {"heron": 2, "stork": 2},
        "summaries": {"heron": 1, "stork": 1},
        "logs": {"log": 1},
    }
    for row in output_rows(corpora["answers"]):
        assert row["output"] == f"{row['system']}: {row['prompt']}"
    assert Batch.objects.get().item_count == 2
