"""Learning the adapter. This is the only module that needs the extra [neural]."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any, TypeVar

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus
from transformers import (
    RobertaForSequenceClassification,
    T5EncoderModel,
    T5ForConditionalGeneration,
    get_linear_schedule_with_warmup,
)

from evalsite.core.progress import progress_bar
from generation.rewriter import adapter
from generation.rewriter.adapter import Weights
from generation.rewriter.examples import (
    Example,
    LabelledClaim,
    LabelledGroup,
    Shortening,
    writer_example,
)
from generation.rewriter.overlap import Overlap
from generation.rewriter.pretrained import BASE, ROBERTA, ROBERTA_MAX_TOKENS

RANK = 12
BATCH = 8
LEARNING_RATE, CHECKER_LEARNING_RATE = 5e-4, 2e-4
# The lowest layers of these encoders stay as they are, which spares them the backward pass.
TAGGER_FIXED_LAYERS, CHECKER_FIXED_LAYERS = 3, 12
# New embeddings of overlaps start far enough apart to be told apart, and small beside T5's own.
OVERLAP_SPREAD = 0.025
# What a nat of difference between an answer and its near miss counts in the writer's loss.
PREFERENCE_WEIGHT = 0.2

_IGNORED = -100

T = TypeVar("T")


def train_writer(
    groups: Sequence[LabelledGroup], start: Weights | None, *, passes: int, seed: int
) -> Weights:
    random, batches = Random(seed), []
    for _ in range(passes):
        examples = [writer_example(group, random) for group in groups]
        batches += _batches(examples, lambda example: len(example.prompt.tokens()), random)
    model = _t5(T5ForConditionalGeneration, 0, seed)
    overlaps = torch.nn.Parameter(OVERLAP_SPREAD * torch.randn(len(Overlap), model.config.d_model))
    model.register_parameter(adapter.OVERLAPS, overlaps)
    loss = partial(_writer_loss, model)
    return _fit(model, start, batches, loss, LEARNING_RATE, "Training the writer")


def _writer_loss(model: Any, batch: list[Example]) -> torch.Tensor:
    """The writer learns each answer, and to prefer it to its near miss.

    This is the loss of Xu et al. 2024, "Contrastive Preference Optimization".
    """
    tokens = [example.prompt.tokens() for example in batch]
    ids = _padded([[token for token, _ in own] for own in tokens], 0)
    kinds = _padded([[overlap for _, overlap in own] for own in tokens], 0)
    embedded = model.shared(ids) + adapter.OVERLAP_SCALE * model.overlaps[kinds]
    states = model.encoder(inputs_embeds=embedded, attention_mask=ids != 0).last_hidden_state

    missed = [at for at, example in enumerate(batch) if example.near_miss]
    rows = [*range(len(batch)), *missed]
    texts = [example.answer for example in batch] + [batch[at].near_miss for at in missed]
    labels = _padded([BASE.tokenizer.encode(text).ids for text in texts], _IGNORED)
    logits = model(
        encoder_outputs=(states[rows],),
        attention_mask=ids[rows] != 0,
        decoder_input_ids=model.prepare_decoder_input_ids_from_labels(labels),
        use_cache=False,
    ).logits
    by_token = cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
    of_answers, of_misses = by_token.view_as(labels).sum(1).split([len(batch), len(missed)])
    imitation = of_answers.sum() / (labels[: len(batch)] != _IGNORED).sum()
    preference = softplus(PREFERENCE_WEIGHT * (of_answers[missed] - of_misses)).sum() / len(batch)
    return imitation + preference


def train_tagger(
    examples: Sequence[Shortening], start: Weights | None, *, passes: int, seed: int
) -> Weights:
    random, batches = Random(seed), []
    for _ in range(passes):
        batches += _batches(examples, lambda example: len(example.sentence), random)
    model = _t5(T5EncoderModel, TAGGER_FIXED_LAYERS, seed)
    model.head = torch.nn.Linear(model.config.d_model, 1)

    def loss(batch: list[Shortening]) -> torch.Tensor:
        ids = _padded([BASE.tokenizer.encode(example.sentence).ids for example in batch], 0)
        states = model(input_ids=ids, attention_mask=ids != 0).last_hidden_state
        labels = _padded(list(map(_token_labels, batch)), _IGNORED)
        known = labels != _IGNORED
        logits = model.head(states[known]).squeeze(-1)
        return binary_cross_entropy_with_logits(logits, labels[known].float())

    return _fit(model, start, batches, loss, LEARNING_RATE, "Training the tagger")


def train_checker(
    claims: Sequence[LabelledClaim], start: Weights | None, *, passes: int, seed: int
) -> Weights:
    encoded = [(ROBERTA.tokenizer.encode(c.premise, c.hypothesis).ids, c.entailed) for c in claims]
    readable = [claim for claim in encoded if len(claim[0]) <= ROBERTA_MAX_TOKENS]
    random, batches = Random(seed), []
    for _ in range(passes):
        batches += _batches(random.sample(readable, len(readable)), lambda c: len(c[0]), random)
    torch.manual_seed(seed)
    model = RobertaForSequenceClassification.from_pretrained(ROBERTA.folder())
    _add_low_rank_changes(model, "roberta.encoder.layer.", CHECKER_FIXED_LAYERS)
    padding = model.config.pad_token_id

    def loss(batch: list[tuple[list[int], bool]]) -> torch.Tensor:
        ids = _padded([ids for ids, _ in batch], padding)
        logits = model(input_ids=ids, attention_mask=ids != padding).logits.float()
        log_odds = (logits[:, -1] - logits[:, :-1].logsumexp(1)) / adapter.CHECKER_TEMPERATURE
        labels = log_odds.new_tensor([entailed for _, entailed in batch])
        return binary_cross_entropy_with_logits(log_odds, labels)

    return _fit(model, start, batches, loss, CHECKER_LEARNING_RATE, "Training the checker")


def _token_labels(example: Shortening) -> list[int]:
    spans = BASE.tokenizer.encode(example.sentence).offsets
    return [int(end - 1 in example.kept) if end else _IGNORED for _, end in spans]


def _batches(examples: Sequence[T], size: Callable[[T], Any], random: Random) -> list[list[T]]:
    """Examples of like size go together, so that little is padding."""
    ordered = sorted(examples, key=size)
    batches = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    return random.sample(batches, len(batches))


def _padded(rows: Sequence[list[int]], filler: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=_device())


def _device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def _has_bfloat16() -> bool:
    """Where the hardware lacks bfloat16, torch imitates it at a fraction of the speed."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _t5(kind: Any, fixed_layers: int, seed: int) -> Any:
    torch.manual_seed(seed)
    # The activation is the base's own, fused. With T5's position bias, plain attention is faster.
    model = kind.from_pretrained(
        BASE.folder(), dense_act_fn="gelu_pytorch_tanh", attn_implementation="eager"
    )
    _add_low_rank_changes(model, "encoder.block.", fixed_layers)
    return model


def _add_low_rank_changes(model: Any, encoder_layers: str, fixed_layers: int) -> None:
    """Freeze the model, and put a low-rank change beside each matrix that may learn."""
    model.requires_grad_(False)
    fixed = tuple(f"{encoder_layers}{layer}." for layer in range(fixed_layers))
    for name, layer in model.named_modules():
        if not isinstance(layer, torch.nn.Linear):
            continue
        if _has_bfloat16():
            layer.bfloat16()  # Once, where autocast would convert a frozen matrix at each step.
        if ".layer." in name and not name.startswith(fixed):
            layer.down = torch.nn.Linear(layer.in_features, RANK).weight
            layer.up = torch.nn.Parameter(torch.zeros(layer.out_features, RANK))
            layer.register_forward_hook(_add_change)


def _add_change(layer: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
    low = (inputs[0] @ layer.down.T).flatten(0, -2)
    return torch.addmm(output.flatten(0, -2), low, layer.up.T, alpha=adapter.SCALE).view_as(output)


def _fit(
    model: Any,
    start: Weights | None,
    batches: Sequence[T],
    loss: Callable[[T], torch.Tensor],
    learning_rate: float,
    title: str,
) -> Weights:
    model.load_state_dict({k: torch.from_numpy(v) for k, v in (start or {}).items()}, strict=False)
    model.to(_device())
    learned = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(learned.values(), learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 25, len(batches))
    with progress_bar(title, len(batches)) as advance:
        for batch in batches:
            with torch.autocast(_device(), torch.bfloat16, enabled=_has_bfloat16()):
                error = loss(batch)
            error.backward()
            torch.nn.utils.clip_grad_norm_(learned.values(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            advance(1)
    return {name: weight.detach().cpu().numpy() for name, weight in learned.items()}
