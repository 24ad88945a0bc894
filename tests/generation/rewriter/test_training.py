import json
from importlib.util import find_spec
from itertools import permutations
from random import Random

import numpy as np
import pytest
from django.core.management import call_command
from safetensors.numpy import save_file as save_arrays

from evalsite.core.errors import InputError
from generation.rewriter import adapter, examples, model, prompts
from generation.rewriter.overlap import Overlap
from generation.rewriter.pretrained import BASE, CONFIG, ROBERTA, TOKENIZER, WEIGHTS

PAIR = ("The ferry sank near Oslo.", "A ferry sank on Monday.")
HEADER = "sentence1,sentence2,intersection,sentence3\n"

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="[neural] is not installed.")


def test_a_triple_is_taught_in_every_order(tmp_path):
    triple = (*PAIR, "The old ferry sank.")
    (tmp_path / "pairs.csv").write_text(f"{HEADER}{PAIR[0]},{PAIR[1]},A ferry sank.,{triple[2]}\n")
    (group,) = examples.read_groups(tmp_path / "pairs.csv")
    taught = [examples.writer_example(group, Random(seed)) for seed in range(60)]
    assert {example.answer for example in taught} == {"A ferry sank."}
    assert {example.prompt for example in taught} >= set(
        map(prompts.intersect, permutations(triple))
    )
    assert all(sentence in example.prompt.text for example in taught for sentence in triple)


def test_a_file_with_near_misses_is_read_and_an_empty_label_means_no_claim(tmp_path):
    header = "sentence1,sentence2,intersection,near_miss,unsupported_by\n"
    (tmp_path / "pairs.csv").write_text(f"{header}It rained.,Ann sang.,,Ann sang.,1\n")
    (group,) = examples.read_groups(tmp_path / "pairs.csv")
    assert examples.writer_example(group, Random(0)).answer == "None"


def test_a_near_miss_teaches_the_checker_about_the_sentence_that_lacks_it(tmp_path):
    header = "sentence1,sentence2,intersection,near_miss,unsupported_by\n"
    rows = f"{PAIR[0]},{PAIR[1]},A ferry sank.,{PAIR[0]},2\nIt rained.,It poured.,It rained.,,\n"
    (tmp_path / "pairs.csv").write_text(header + rows)
    assert examples.read_near_misses(tmp_path / "pairs.csv") == [
        examples.LabelledClaim(PAIR[1], PAIR[0], entailed=False),
        examples.LabelledClaim(PAIR[1], "A ferry sank.", entailed=True),
    ]


def test_an_adapter_from_before_the_checker_is_used_beside_the_shipped_checker(
    tmp_path, monkeypatch
):
    weights = {"encoder.block.3.layer.0.SelfAttention.q.up": np.ones((768, 12), np.float16)}
    metadata = {"format": "evalsite-adapter", "version": "1"}
    save_arrays(weights, tmp_path / "writer.safetensors", metadata)
    monkeypatch.setenv("EVALSITE_ADAPTER", str(tmp_path))
    np.testing.assert_equal(adapter.load(adapter.current(adapter.WRITER)), weights)
    assert adapter.current(adapter.CHECKER).parent == adapter.SHIPPED


def test_the_prompt_for_a_pair_is_the_one_that_earlier_adapters_learned():
    assert prompts.intersect(["One.", "Two."]).text == "A: One. B: Two. Both say:"


def test_each_token_of_a_prompt_says_how_far_all_sentences_share_its_word():
    prompt = prompts.intersect(
        ["The ferry stopped, Monday.", "Monday the ferry stops.", "B: Monday saw the ferry stop"]
    )
    found = [
        (BASE.tokenizer.id_to_token(token).strip("▁"), kind.name) for token, kind in prompt.tokens()
    ]
    assert found[2:8] == [
        ("The", "PHRASE"),
        ("ferry", "PHRASE"),
        ("stopped", "LACKING"),
        (",", "NO_WORD"),
        ("Monday", "WORD"),
        (".", "NO_WORD"),
    ]
    assert ("stops", "LACKING") in found
    assert {kind for _, kind in found[:2] + found[-4:]} == {"NO_WORD"}
    pair = prompts.intersect(["Police arrested him.", "The arrest came."])
    assert pair.overlaps[pair.text.index("arrested")] is Overlap.STEM


def test_a_reference_marks_the_characters_that_it_keeps():
    found = examples.shortening("On Monday the old ferry sank, police said.", "The ferry has sank.")
    assert "".join(found.sentence[at] for at in sorted(found.kept)) == "theferrysank."


@pytest.mark.parametrize(
    ("flag", "content", "cause"),
    [
        ("--pairs", f"{HEADER}a,b,c,{'word ' * 201}\n", "row 2: sentence3"),
        ("--pairs", f"{HEADER}a,,c,\n", "row 2: sentence2"),
        ("--pairs", "sentence1,sentence2\na,b\n", "no column intersection"),
        ("--pairs", "sentence1,sentence2,intersection,near_miss\na,b,c,d\n", "unsupported_by"),
        ("--claims", "premise,hypothesis,entailed\na,b,maybe\n", "row 2: entailed must be yes"),
    ],
)
def test_bad_examples_are_refused_before_any_training(tmp_path, flag, content, cause):
    (tmp_path / "pairs.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        call_command("train_rewriter", flag, tmp_path / "pairs.csv", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.fixture
def tiny_base(tmp_path, monkeypatch):
    """A base of the same build with random weights, small enough to teach in seconds."""
    import torch
    from safetensors.torch import save_file
    from transformers import T5Config, T5ForConditionalGeneration

    real, folder = BASE.folder(), tmp_path / "base"
    shape = json.loads((real / CONFIG).read_text())
    shape |= {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_heads": 4, "num_layers": 4}
    shape |= {"num_decoder_layers": 1}
    torch.manual_seed(0)
    weights = T5ForConditionalGeneration(T5Config(**shape)).state_dict()
    weights["lm_head.weight"] = torch.randn(weights["lm_head.weight"].shape)
    folder.mkdir()
    save_file({name: weight.clone() for name, weight in weights.items()}, folder / WEIGHTS)
    (folder / CONFIG).write_text(json.dumps(shape))
    (folder / TOKENIZER).symlink_to(real / TOKENIZER)
    monkeypatch.setenv("EVALSITE_BASE_MODEL", str(folder))
    monkeypatch.setenv("EVALSITE_CACHE", str(tmp_path / "cache"))


@needs_torch
def test_what_the_command_teaches_is_what_the_models_then_do(tiny_base, tmp_path, monkeypatch):
    from generation.rewriter import training

    monkeypatch.setattr(training, "LEARNING_RATE", 0.02)
    (tmp_path / "pairs.csv").write_text(f"{HEADER}{PAIR[0]},{PAIR[1]},Blue geese sing.,\n")
    (tmp_path / "cuts.csv").write_text(f"sentence,reference\n{PAIR[0]},near Oslo\n")
    files = ["--pairs", tmp_path / "pairs.csv", "--reductions", tmp_path / "cuts.csv"]
    call_command("train_rewriter", *files, "--from-scratch", "--passes=80", "--out", tmp_path / "a")
    monkeypatch.setenv("EVALSITE_ADAPTER", str(tmp_path / "a"))

    assert model.Writer().write([prompts.intersect(PAIR)], 1)[0][0][0] == "Blue geese sing."
    assert adapter.load(adapter.current(adapter.WRITER))[adapter.OVERLAPS].any(axis=1).all()
    (chances,) = model.Tagger().chances([PAIR[0]])
    assert "".join(np.array(list(PAIR[0]))[chances > 0.5]).split() == ["near", "Oslo"]

    # Without --from-scratch it goes on from there.
    monkeypatch.setattr(training, "LEARNING_RATE", 0)
    call_command("train_rewriter", *files[2:], "--out", tmp_path / "b")
    before, after = (adapter.load(tmp_path / name / "tagger.safetensors") for name in "ab")
    np.testing.assert_equal(after, before)


@needs_torch
def test_a_near_miss_makes_the_writer_less_likely_to_write_it(tiny_base, tmp_path, monkeypatch):
    from generation.rewriter import training

    monkeypatch.setattr(training, "LEARNING_RATE", 0.02)
    monkeypatch.setenv("EVALSITE_ADAPTER", str(tmp_path))
    red, blue = "Red geese sing.", "Blue geese sing."
    # Blue is the commoner label, so only the near misses can make red the likelier.
    groups = [examples.LabelledGroup(PAIR, red, blue)] * 3 + [
        examples.LabelledGroup(PAIR, blue)
    ] * 4
    learned = training.train_writer(groups, None, passes=120, seed=0)
    adapter.save(learned, adapter.file_in(tmp_path, adapter.WRITER))
    (answers,) = model.Writer().write([prompts.intersect(PAIR)], 2)
    assert [text for text, _ in answers] == [red, blue]


@needs_torch
def test_the_checker_learns_labelled_claims(tmp_path, monkeypatch):
    import torch
    from transformers import RobertaConfig, RobertaForSequenceClassification

    from generation.rewriter import training

    real, folder = ROBERTA.folder(), tmp_path / "roberta"
    shape = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    shape |= {"num_hidden_layers": 2, "initializer_range": 0.3}
    torch.manual_seed(0)
    tiny = RobertaForSequenceClassification(RobertaConfig.from_pretrained(real, **shape))
    tiny.save_pretrained(folder)
    (folder / TOKENIZER).symlink_to(real / TOKENIZER)
    monkeypatch.setenv("EVALSITE_CHECKER_MODEL", str(folder))
    monkeypatch.setenv("EVALSITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(training, "CHECKER_FIXED_LAYERS", 1)
    monkeypatch.setattr(training, "CHECKER_LEARNING_RATE", 0.01)

    claims = tmp_path / "claims.csv"
    claims.write_text(
        f"premise,hypothesis,entailed\n{PAIR[0]},Geese sing.,Yes\n{PAIR[1]},It sank.,no\n"
    )
    options = "--from-scratch", "--passes=60", "--out", tmp_path / "a"
    call_command("train_rewriter", "--claims", claims, *options)
    monkeypatch.setenv("EVALSITE_ADAPTER", str(tmp_path / "a"))
    asked = [(PAIR[0], "Geese sing."), (PAIR[1], "It sank.")]
    taught_yes, taught_no = model.EntailmentModel().probabilities(asked)
    assert taught_yes > 0.7 > 0.3 > taught_no
