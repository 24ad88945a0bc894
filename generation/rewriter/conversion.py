"""Converting the writer, the tagger and the checker to int8 models that CTranslate2 runs."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError

from evalsite.core.errors import InputError
from generation.language import config
from generation.language.cache import publish, staging
from generation.language.preparation import preparing
from generation.rewriter import adapter
from generation.rewriter.overlap import Overlap
from generation.rewriter.pretrained import BASE, CONFIG, ROBERTA, Pretrained

# Raise this with any change to what is built, so that no cached model of another layout is loaded.
_LAYOUT = 2

Read = Callable[[str], np.ndarray]  # From a layer's name to its adapted weights.
# From config.json, the adapted layers and the adapter itself to a model spec.
Build = Callable[[dict[str, Any], Read, adapter.Weights], Any]


def converted(part: str) -> Path:
    """The folder of that part's model, made on first use. Each adapter gets its own."""
    model, build = {
        adapter.WRITER: (BASE, _writer),
        adapter.TAGGER: (BASE, _tagger),
        adapter.CHECKER: (ROBERTA, _checker),
    }[part]
    path = adapter.current(part)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    place = config.cache_folder() / f"{part}-{_LAYOUT}-{digest}"
    if not place.is_dir():
        model.folder()  # Any download comes first, with its own progress bar.
        with staging(part) as work:
            if not place.is_dir():
                with preparing(f"Preparing the rewriter's {part} (once)", None):
                    (work / part).mkdir()
                    _convert(model, adapter.load(path), build, work / part)
                publish(work / part, place)
    return place


def _convert(model: Pretrained, changes: adapter.Weights, build: Build, target: Path) -> None:
    def read(layer: str) -> np.ndarray:
        return _halved(adapter.adapted(layer, model.tensor(f"{layer}.weight"), changes))

    source = model.folder()
    try:
        spec = build(json.loads((source / CONFIG).read_text(encoding="utf-8")), read, changes)
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{source} does not hold {model.name}, or is damaged: {error}") from error
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))


def _halved(tensor: np.ndarray) -> np.ndarray:
    """Large matrices wait for quantization at half precision, or memory would peak at 2 GB."""
    return tensor.astype(np.float16) if tensor.ndim == 2 and min(tensor.shape) > 100 else tensor


def _checker(shape: dict[str, Any], read: Read, changes: adapter.Weights) -> Any:
    from ctranslate2 import specs

    def fill_linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([read(name) for name in names])
        spec.bias = np.concatenate([ROBERTA.tensor(f"{name}.bias") for name in names])

    def fill_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = read(name), ROBERTA.tensor(f"{name}.bias")

    encoder = specs.TransformerEncoderSpec(
        shape["num_hidden_layers"],
        shape["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    words, positions, types = (
        ROBERTA.tensor(f"roberta.embeddings.{kind}_embeddings.weight")
        for kind in ("word", "position", "token_type")
    )
    encoder.embeddings[0].weight = _halved(words)
    # RoBERTa counts positions from past the padding token's id, and has only one token type.
    encoder.position_encodings.encodings = positions[shape["pad_token_id"] + 1 :] + types[0]
    fill_norm(encoder.layernorm_embedding, "roberta.embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        block = f"roberta.encoder.layer.{number}"
        projections = (f"{block}.attention.self.{kind}" for kind in ("query", "key", "value"))
        fill_linear(layer.self_attention.linear[0], *projections)
        fill_linear(layer.self_attention.linear[1], f"{block}.attention.output.dense")
        fill_norm(layer.self_attention.layer_norm, f"{block}.attention.output.LayerNorm")
        fill_linear(layer.ffn.linear_0, f"{block}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{block}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{block}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(_vocabulary(ROBERTA, shape))
    spec.config.layer_norm_epsilon = shape["layer_norm_eps"]
    return spec


def _writer(shape: dict[str, Any], read: Read, changes: adapter.Weights) -> Any:
    from ctranslate2 import specs

    layers = shape["num_layers"], shape["num_decoder_layers"]
    spec = specs.TransformerSpec.from_config(
        layers,
        shape["num_heads"],
        num_source_embeddings=2,
        embeddings_merge=specs.common_spec.EmbeddingsMerge.ADD,
        **_t5(),
    )
    of_tokens, of_overlaps = spec.encoder.embeddings
    of_tokens.weight = spec.decoder.embeddings.weight = read("shared")
    unlearned = np.zeros((len(Overlap), shape["d_model"]), np.float32)
    of_overlaps.weight = adapter.OVERLAP_SCALE * changes.get(adapter.OVERLAPS, unlearned)
    spec.decoder.projection.weight = read("lm_head")
    _fill(spec.encoder, "encoder", shape, read)
    _fill(spec.decoder, "decoder", shape, read)
    spec.register_source_vocabulary(_vocabulary(BASE, shape))
    spec.register_source_vocabulary([overlap.name for overlap in Overlap])
    spec.register_target_vocabulary(_vocabulary(BASE, shape))
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = shape["layer_norm_epsilon"]
    return spec


def _tagger(shape: dict[str, Any], read: Read, changes: adapter.Weights) -> Any:
    from ctranslate2 import specs

    encoder = specs.TransformerEncoderSpec(shape["num_layers"], shape["num_heads"], **_t5())
    encoder.embeddings[0].weight = read("shared")
    _fill(encoder, "encoder", shape, read)
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(_vocabulary(BASE, shape))
    spec.config.layer_norm_epsilon = shape["layer_norm_epsilon"]
    return spec


def _t5() -> dict[str, Any]:
    from ctranslate2.specs import Activation

    switches = dict.fromkeys(("ffn_glu", "relative_attention_bias", "rms_norm"), True)
    return {"activation": Activation.GELUTanh, **switches}


def _vocabulary(model: Pretrained, shape: dict[str, Any]) -> list[str]:
    """The matrix of embeddings is padded past the last real token."""
    return [model.tokenizer.id_to_token(n) or f"<unused {n}>" for n in range(shape["vocab_size"])]


def _fill(stack: Any, name: str, shape: dict[str, Any], read: Read) -> None:
    def fill_attention(spec: Any, prefix: str, kind: str, *groups: str) -> None:
        spec.queries_scale = 1.0
        spec.layer_norm.gamma = read(f"{prefix}.layer_norm")
        for linear, group in zip(spec.linear, groups, strict=True):
            linear.weight = np.concatenate([read(f"{prefix}.{kind}.{one}") for one in group])

    stack.scale_embeddings = False
    stack.layer_norm.gamma = read(f"{name}.final_layer_norm")
    bias = read(f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias")
    reach = np.int32(shape["relative_attention_max_distance"])
    for number, layer in enumerate(stack.layer):
        block = f"{name}.block.{number}.layer"
        fill_attention(layer.self_attention, f"{block}.0", "SelfAttention", "qkv", "o")
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = reach
        if name == "decoder":
            fill_attention(layer.attention, f"{block}.1", "EncDecAttention", "q", "kv", "o")
        last = f"{block}.{2 if name == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = read(f"{last}.layer_norm")
        layer.ffn.linear_0.weight = read(f"{last}.DenseReluDense.wi_0")
        layer.ffn.linear_0_noact.weight = read(f"{last}.DenseReluDense.wi_1")
        layer.ffn.linear_1.weight = read(f"{last}.DenseReluDense.wo")
