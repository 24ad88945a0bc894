"""The writer, the tagger and the entailment model, on CTranslate2. Every call takes a batch."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from scipy.special import expit

from generation.rewriter import adapter
from generation.rewriter.conversion import converted
from generation.rewriter.overlap import Overlap
from generation.rewriter.parallel import cores
from generation.rewriter.pretrained import BASE, ROBERTA, ROBERTA_MAX_TOKENS
from generation.rewriter.prompts import Prompt

# Larger batches are no faster on a processor, and need more memory.
ENCODER_BATCH_TOKENS, WRITER_BATCH_TOKENS = 1024, 4096

log = logging.getLogger(__name__)


class Writer:
    def __init__(self) -> None:
        self._model = _load(
            ctranslate2.Translator,
            converted(adapter.WRITER),
            lambda model: model.score_batch([[_source_token(1, Overlap.NO_WORD)]], [["</s>"]]),
            inter_threads=cores(),
            intra_threads=1,
        )

    def write(self, prompts: Sequence[Prompt], beams: int) -> list[list[tuple[str, float]]]:
        """For each prompt, `beams` answers, each with its log probability."""
        sources = [[_source_token(*token) for token in prompt.tokens()] for prompt in prompts]
        results = self._model.translate_batch(
            sources,
            max_batch_size=WRITER_BATCH_TOKENS,
            batch_type="tokens",
            beam_size=beams,
            num_hypotheses=beams,
            length_penalty=0,
            return_scores=True,
            disable_unk=True,
            max_input_length=0,
            max_decoding_length=max(map(len, sources), default=1),
        )
        decode = BASE.tokenizer.decoder.decode
        return [list(zip(map(decode, r.hypotheses), r.scores, strict=True)) for r in results]


class Tagger:
    def __init__(self) -> None:
        self._model = _load_encoder(converted(adapter.TAGGER), intra_threads=cores())
        weights = adapter.load(adapter.current(adapter.TAGGER))
        self._weight, self._bias = weights["head.weight"][0], weights["head.bias"][0]

    def chances(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each character of each text, the probability that a shorter version keeps it."""
        encodings = [BASE.tokenizer.encode(text) for text in texts]
        found = [np.zeros(len(text)) for text in texts]
        for at, states in _encode(self._model, [encoding.ids for encoding in encodings]):
            by_token = expit(states @ self._weight + self._bias)
            for (start, end), chance in zip(encodings[at].offsets, by_token, strict=False):
                found[at][start:end] = chance
        return found


class EntailmentModel:
    """CTranslate2 runs RoBERTa's encoder, and NumPy its two-layer classifier."""

    def __init__(self) -> None:
        self._model = _load_encoder(
            converted(adapter.CHECKER), inter_threads=cores(), intra_threads=1
        )
        self._dense, self._output = (
            [ROBERTA.tensor(f"classifier.{layer}.{kind}") for kind in ("weight", "bias")]
            for layer in ("dense", "out_proj")
        )

    def probabilities(self, claims: Sequence[tuple[str, str]]) -> list[float]:
        """That each premise entails its hypothesis. An unreadably long claim gets 0."""
        encoded = [ROBERTA.tokenizer.encode(*claim).ids for claim in claims]
        readable = [at for at, ids in enumerate(encoded) if len(ids) <= ROBERTA_MAX_TOKENS]
        found = [0.0] * len(claims)
        for at, states in _encode(self._model, [encoded[at] for at in readable]):
            found[readable[at]] = self._probability(states[0])
        return found

    def _probability(self, first_state: np.ndarray) -> float:
        hidden = np.tanh(self._dense[0] @ first_state + self._dense[1])
        contradiction, neutral, entailment = self._output[0] @ hidden + self._output[1]
        log_odds = entailment - np.logaddexp(contradiction, neutral)
        return float(expit(log_odds / adapter.CHECKER_TEMPERATURE))


writer, tagger, entailment_model = cache(Writer), cache(Tagger), cache(EntailmentModel)


def _source_token(number: int, overlap: Overlap) -> str:
    """CTranslate2 takes a token and its features as one string, joined by this bar."""
    return f"{BASE.tokenizer.id_to_token(number)}\uffe8{overlap.name}"


def _encode(encoder: Any, texts: Sequence[list[int]]) -> Iterator[tuple[int, np.ndarray]]:
    """Each text's index with its tokens' states. Batching by length keeps the padding small."""
    waiting = sorted(range(len(texts)), key=lambda at: -len(texts[at]))
    while waiting:
        size = max(ENCODER_BATCH_TOKENS // len(texts[waiting[0]]), 1)
        batch, waiting = waiting[:size], waiting[size:]
        states = encoder.forward_batch([texts[at] for at in batch]).last_hidden_state
        yield from zip(batch, np.array(states.to_device(ctranslate2.Device.cpu)), strict=True)


def _load_encoder(folder: Path, **threads: int) -> Any:
    return _load(ctranslate2.Encoder, folder, lambda model: model.forward_batch([[1]]), **threads)


def _load(kind: Any, folder: Path, try_out: Callable[[Any], object], **threads: int) -> Any:
    if ctranslate2.get_cuda_device_count():
        try:
            try_out(model := kind(str(folder), device="cuda", compute_type="int8_float32"))
        except (RuntimeError, ValueError) as error:  # A driver is there, but not cuBLAS.
            log.warning("The GPU cannot be used, so the processor does the work: %s", error)
        else:
            return model
    return kind(str(folder), compute_type="int8_float32", **threads)
