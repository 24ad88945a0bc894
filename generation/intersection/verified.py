"""The system `verified`: the fullest fluent candidate that both sentences entail, by a model."""

import re
from collections.abc import Sequence
from functools import cache
from math import inf
from statistics import mean
from typing import Any

from generation.errors import InputError
from generation.intersection import pipeline, syntax
from generation.intersection.wordclasses import SUBJECTS, is_content, lemma
from generation.language import config
from generation.language.ngrams import word_model
from generation.language.parser import parse
from generation.systems import Generated

NONE_ENTAILED = "The model found no candidate that both sentences entail."

_CANDIDATES_EACH, _TRIMMINGS = 5, 10
_LESSER_CAUTIONS = (1.5, 0.2)
_LIKELY = 0.5
_DOUBT_COST = 6  # One percent of doubt weighs as much as six percent of the common words.
_SLACK = 0.02  # A later candidate that could gain no more than this is not worth a check.
_MAX_CHECKS = 16
# What a candidate's origin costs it, as a share of the common words. The lattice decoders keep
# every common word and seldom make a sentence of them, so they win only if they also read well.
_DARING_COST, _TRIMMING_COST, _HYBRID_COST, _RANK_COST = 0.05, 0.05, 0.5, 0.015
_FLUENCY_WEIGHT = 0.25
_VAGUENESS_COST = 0.15
_ONE_SIDED_COST = 0.03  # For each word of one input alone, which the model may let through.
_VAGUE = re.compile(r"\bsome(?:one|thing)\b|\binvolving\b|\bthere (?:is|are|was|were)\b", re.I)


def generate(sentences: Sequence[str], **options: Any) -> list[Generated]:
    if not (ranked := _ranked(sentences)):
        return [syntax.empty_output(sentences)]
    best, output = -inf, Generated("", details={"note": NONE_ENTAILED})
    for merit, text in ranked[:_MAX_CHECKS]:
        if merit - _SLACK <= best:
            break
        chance = min(entailment(sentences, text))
        if chance >= _LIKELY and (worth := merit - _DOUBT_COST * (1 - chance)) > best:
            best, output = worth, Generated(text, details={"entailment": round(chance, 2)})
    return [output]


def _ranked(sentences: Sequence[str]) -> list[tuple[float, str]]:
    """The candidates with their merits, fullest and most fluent first."""
    costs: dict[str, float] = {}
    for caution in (syntax.CAUTION, *_LESSER_CAUTIONS):
        cost = _DARING_COST * (caution < syntax.CAUTION)
        for rank, found in enumerate(syntax.candidates(sentences, caution)[:_CANDIDATES_EACH]):
            costs.setdefault(found.text, cost + rank * _RANK_COST)
    for text in syntax.trimmings(sentences)[:_TRIMMINGS]:
        costs.setdefault(text, _TRIMMING_COST)
    for text in filter(_has_main_clause, pipeline.candidates(sentences)):
        costs.setdefault(text, _HYBRID_COST)
    first, second = map(_content, sentences)
    common = first & second
    usual = mean(map(_fluency, sentences))

    def merit(text: str) -> float:
        kept = len(common & _content(text)) / max(len(common), 1)
        vagueness = _VAGUENESS_COST * len(_VAGUE.findall(text))
        one_sided = _ONE_SIDED_COST * len(_content(text) & (first ^ second))
        awkwardness = _FLUENCY_WEIGHT * max(usual - _fluency(text), 0)
        return kept - costs[text] - vagueness - one_sided - awkwardness

    return sorted(((merit(text), text) for text in costs), reverse=True)


def _content(text: str) -> set[str]:
    return {lemma(token) for token in parse(text) if is_content(token) and not token.is_stop}


def _fluency(text: str) -> float:
    """How much context helps the word model, in log10 a token, so that rare words cost nothing."""
    model, tokens = word_model(), [token.text for token in parse(text)]
    alone = sum(model.score([token], bos=False, eos=False) for token in tokens)
    return (model.score(tokens, eos=False) - alone) / len(tokens)


def _has_main_clause(text: str) -> bool:
    roots = [token for token in parse(text) if token.dep_ == "ROOT"]
    if len(roots) != 1:
        return False
    verbs = [roots[0], *(child for child in roots[0].children if child.dep_.startswith("aux"))]
    finite = any(verb.tag_ in ("VBD", "VBZ", "VBP", "MD") for verb in verbs)
    return finite and any(child.dep_ in SUBJECTS for child in roots[0].children)


def entailment(premises: Sequence[str], hypothesis: str) -> list[float]:
    """The model's probability that each premise entails the hypothesis."""
    import torch

    tokenizer, model, label = _load(config.nli_model())
    inputs = tokenizer(
        list(premises),
        [hypothesis] * len(premises),
        padding=True,
        truncation=True,
        return_tensors="pt",
    )
    with torch.inference_mode():
        return model(**inputs).logits.softmax(-1)[:, label].tolist()


@cache
def _load(name: str) -> tuple[Any, Any, int]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSequenceClassification.from_pretrained(name).float().eval()
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not load the entailment model “{name}”. EVALSITE_NLI_MODEL must name a model "
            f"on the Hugging Face hub, or its folder. ({str(error).splitlines()[0]})"
        ) from error
    labels = {label.lower(): number for number, label in model.config.id2label.items()}
    if "entailment" not in labels:
        raise InputError(
            f"EVALSITE_NLI_MODEL names “{name}”, which has no label “entailment”. "
            f"Its labels are: {', '.join(labels)}."
        )
    return tokenizer, model, labels["entailment"]
