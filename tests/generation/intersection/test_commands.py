import csv
import io
from itertools import product

import pytest
from django.core.management import call_command

from evalsite.core.errors import InputError


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, text, *options):
        (tmp_path / "pairs.csv").write_text(text)
        call_command(command, tmp_path / "pairs.csv", *options)
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return run


def test_align_numbers_the_users_tokens_or_prints_its_own(run):
    pairs = "id,sentence1,sentence2\n007,The well-known poet died .,The poet died .\n"
    assert run("align", pairs, "--tokenized") == [{"id": "007", "links": "0-0 2-1 3-2 4-3"}]
    (row,) = run("align", pairs)
    assert (row["tokens1"], row["links"]) == ("The well - known poet died .", "0-0 4-1 5-2 6-3")


def test_trained_weights_follow_their_examples(run, tmp_path, monkeypatch):
    """These examples link tokens by position alone, which the shipped weights never would."""
    sentences = ["the dogs chased a cat", "a dog saw the cat", "cat food is the dogs"]
    rows = [f"{a},{b},0-0 1-1 2-2 3-3 4-4" for a, b in product(sentences, repeat=2)] * 5
    weights = tmp_path / "weights.json"
    run("train_aligner", "\n".join(["sentence1,sentence2,links", *rows]), "--out", weights)
    monkeypatch.setenv("EVALSITE_ALIGNER_WEIGHTS", str(weights))
    pair = "sentence1,sentence2\nthe cat saw a dog,a dog chased the cat"
    assert run("align", pair, "--tokenized")[0]["links"] == "0-0 1-1 2-2 3-3 4-4"


@pytest.mark.parametrize(
    ("links", "cause"), [("0-2", "row 2: the link “0-2”"), ("0:0", "row 2"), ("0-0", "too few")]
)
def test_training_refuses_bad_examples(run, tmp_path, links, cause):
    with pytest.raises(InputError, match=cause):
        run("train_aligner", f"sentence1,sentence2,links\na b,a c,{links}", "--out", tmp_path / "w")


def test_a_file_that_is_not_weights_is_refused(run, tmp_path, monkeypatch):
    monkeypatch.setenv("EVALSITE_ALIGNER_WEIGHTS", str(tmp_path / "pairs.csv"))
    with pytest.raises(InputError, match="not a file of weights"):
        run("align", "sentence1,sentence2\nIt rained.,It poured.")


def test_coverage_is_one_where_both_sentences_come_back(run):
    header, pair = "sentence1,sentence2,union\n", "The old ferry sank.,The ferry sank near Oslo.,"
    (row,) = run("coverage", f"{header}{pair}The old ferry sank near Oslo.", "--system=segmented")
    assert (row["system"], row["bleu"], row["sentences"]) == ("segmented", "1.0", "2")
    with pytest.raises(InputError, match="no row has a usable union"):
        run("coverage", header + pair)


def test_coverage_leaves_out_a_row_with_no_union_and_says_which_system_copies(tmp_path, capsys):
    (file := tmp_path / "pairs.csv").write_text("sentence1,sentence2,union\nA.,B.,\nA.,B.,A B.\n")
    call_command("coverage", file, "--system", "other-sentence")
    out, said = capsys.readouterr()
    assert "row 2: Left out" in said and "other-sentence: It copies" in said
    assert out.splitlines()[1].split(",")[3] == "2"
