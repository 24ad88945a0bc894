import csv
import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.corpora import storage
from evalsite.corpora.models import Corpus
from evalsite.corpora.records import SourceRecord
from generation import systems
from reduction import models
from reduction.rules.ruleset import BUILT_IN, RuleSet
from tests.support.reduction_builders import news_csv

SENTENCE = "The local club approved a bold plan for the museum on Monday."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reduction")
    (folder / "news.csv").write_text(news_csv())
    (folder / "sentences.csv").write_text(f"id,sentence,desk\n007,{SENTENCE},city\n")
    call_command(
        "induce", folder / "news.csv", "--out", folder / "rules.json", "--prolog", folder / "aleph"
    )
    return folder


def reduce(folder, *options):
    call_command("reduce", folder / "sentences.csv", "--rules", folder / "rules.json", *options)


def test_rules_learned_from_news_reduce_a_new_sentence(folder, capsys):
    reduce(folder, "--system", "cases", "--system", "guarded")
    cases, guarded = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert list(guarded)[:7] == [
        *("id", "system", "premise", "output", "sentence", "words_removed", "rules_matched")
    ]
    assert guarded["output"].endswith("club approved a plan for the museum.")
    assert (guarded["id"], guarded["desk"]) == ("007", "city")
    assert "“on Monday” by " in guarded["note"]
    # “bold” was only ever deleted before “design”.
    assert (cases["output"], cases["words_removed"]) == (SENTENCE, "0")


def test_the_prolog_export_has_a_case_for_each_story(folder):
    assert (folder / "aleph/reduction.b").read_text().count("\nreduct(") == 18
    assert (folder / "aleph/rules.pl").read_text().startswith("rule(A) :- ")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--ratio", "45"], "share of words"),
        (["--ratio", "nan"], "share"),
        (["--system", "beam"], "takes exactly 2 sentences"),
    ],
)
def test_bad_options_are_refused(folder, options, cause):
    with pytest.raises(InputError, match=cause):
        reduce(folder, *options)


def test_too_little_news_gives_the_count_at_each_stage_and_spares_the_old_rules(tmp_path):
    (tmp_path / "one.txt").write_text("The ferry left the port this morning.")
    (out := tmp_path / "rules.json").write_text("earlier")
    with pytest.raises(InputError, match=r"Too few cases.*documents 1, .*paraphrases 0, .*cases 0"):
        call_command("induce", tmp_path / "one.txt", "--out", out)
    assert out.read_text() == "earlier"


@pytest.mark.parametrize(("rules", "system"), [(False, "trim"), (True, "guarded")])
def test_reduce_runs_trim_unless_it_is_given_rules(folder, capsys, rules, system):
    flags = ["--rules", folder / "rules.json"] if rules else []
    call_command("reduce", folder / "sentences.csv", *flags)
    printed = capsys.readouterr()
    (row,) = csv.DictReader(io.StringIO(printed.out))
    assert row["system"] == system and "approved" in row["output"]
    assert int(row["words_removed"]) > 0
    assert "--system" not in printed.err


def test_a_chosen_rule_set_is_never_ignored(admin_client, folder):
    row = models.RuleSet.objects.create(
        name="r", data=RuleSet.load(folder / "rules.json").to_json()
    )
    corpus = storage.create_corpus(name="c", sources=[SourceRecord("1", (SENTENCE,), {})])
    form = reverse("generation:generate", args=[corpus.pk])
    assert admin_client.get(form).context["form"]["rule_set"].value() is None
    refused = admin_client.post(form, {"systems": "trim", "rule_set": row.pk})
    assert "None of the chosen systems uses this" in refused.text
    with pytest.raises(InputError, match=r"^--rule-set: None of the chosen systems"):
        call_command("generate", "c", "--system=trim", f"--rule-set={row.pk}")
    call_command("generate", "c", f"--rule-set={row.pk}")
    assert corpus.runs.get().settings == {"system": "guarded", "rule_set": str(row), "ratio": None}


@pytest.mark.parametrize("words", [5, 8, 12])
def test_trim_keeps_as_many_words_as_the_ratio_asks(folder, capsys, words):
    call_command("reduce", folder / "sentences.csv", "--system=trim", f"--ratio={words / 12}")
    printed = capsys.readouterr()
    (row,) = csv.DictReader(io.StringIO(printed.out))
    assert len(row["output"].split()) == pytest.approx(words, abs=1)
    assert "club approved" in row["output"] and "--system" not in printed.err
    assert row["words_removed"] and not row.get("rules_matched")


def test_reduce_runs_a_plug_in(folder, capsys, monkeypatch):
    system = systems.System("loud", "", f"{__name__}:shout", sentences=1)
    monkeypatch.setattr(systems, "_plug_ins", lambda: [system])
    call_command("reduce", folder / "sentences.csv", "--system=loud", "--ratio=0.5")
    assert f"{SENTENCE.upper()} 0.5" in capsys.readouterr().out


def shout(sentences, rule_set, ratio):
    return [systems.Generated(f"{sentences[0].upper()} {ratio}")]


def test_the_built_in_rule_set_quotes_no_examples():
    rule_set = RuleSet.load(BUILT_IN)
    assert rule_set.rules and rule_set.guarded
    assert not any(rule.examples for rule in (*rule_set.rules, *rule_set.guarded))
    assert min(rule_set.cases.values()) > 1


def test_the_admin_reduces_with_no_stored_rule_set(admin_client, work):
    corpus = Corpus.objects.create(name="one", sentences=1)
    source = corpus.sources.create(key="1", sentences=[SENTENCE])
    url = reverse("generation:generate", args=[corpus.pk])
    assert admin_client.get(url).context["form"]["systems"].initial == ["trim"]
    admin_client.post(url, {"systems": ["trim", "guarded"]})
    work()
    assert [len(output.text) < len(SENTENCE) for output in source.outputs.all()] == [True, True]


def test_generate_names_a_rule_set_that_is_not_there(db):
    storage.create_corpus(name="c", sources=[SourceRecord("1", ("One.",), {})])
    with pytest.raises(InputError, match="--rule-set: There is no rule set 9"):
        call_command("generate", "c", "--rule-set", "9")
