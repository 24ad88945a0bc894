"""The system `verified`: the rewriter's candidates, checked by a model of the operator's choice."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from evalsite.core.errors import InputError
from evalsite.corpora.records import Generated
from evalsite.corpora.sentences import check_sentences
from generation.interface import Sources
from generation.language import config
from generation.rewriter import model, rewrite


def generate(sentences: Sequence[str], **options: Any) -> list[Generated]:
    check_sentences(sentences, 2)
    return generate_all([sentences])[0]


def generate_all(pairs: Sources, **options: Any) -> list[list[Generated]]:
    _load(config.nli_model())  # A wrong setting is refused before any work is done.
    return [
        [replace(made, details={**made.details, "entailment": made.details.get("confidence")})]
        for (made,) in rewrite.intersect(pairs, model.writer(), _entailment)
    ]


def _entailment(claims: Sequence[tuple[str, str]]) -> list[float]:
    import torch

    tokenizer, classifier, label = _load(config.nli_model())
    inputs = tokenizer(list(claims), padding=True, truncation=True, return_tensors="pt")
    with torch.inference_mode():
        return classifier(**inputs).logits.softmax(-1)[:, label].tolist()


@cache
def _load(name: str) -> tuple[Any, Any, int]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        classifier = AutoModelForSequenceClassification.from_pretrained(name).float().eval()
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not load the entailment model “{name}”. EVALSITE_NLI_MODEL must name a model "
            f"on the Hugging Face hub, or its folder. ({str(error).splitlines()[0]})"
        ) from error
    labels = {label.lower(): number for number, label in classifier.config.id2label.items()}
    if "entailment" not in labels:
        raise InputError(
            f"EVALSITE_NLI_MODEL names “{name}”, which has no label “entailment”. "
            f"Its labels are: {', '.join(labels)}."
        )
    return tokenizer, classifier, labels["entailment"]
