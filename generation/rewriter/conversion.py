"""The base with a part of the adapter added, as an int8 model that CTranslate2 runs."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from evalsite.core.errors import InputError
from generation.language import config
from generation.language.cache import publish, staging
from generation.language.preparation import preparing
from generation.rewriter import adapter, base

Read = Callable[[str], np.ndarray]


def converted(part: str) -> Path:
    """The model's folder in the cache. It is named for the adapter, so a new one gets its own."""
    path = adapter.current(part)
    place = config.cache_folder() / f"{part}-{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}"
    if not place.is_dir():
        source, changes = base.folder(), adapter.load(path)
        with staging(part) as work:
            if not place.is_dir():
                with preparing(f"Preparing the rewriter's {part} (once)", None):
                    (work / part).mkdir()
                    _convert(part, source, changes, work / part)
                publish(work / part, place)
    return place


def _convert(part: str, source: Path, changes: adapter.Weights, target: Path) -> None:
    def read(name: str) -> np.ndarray:
        # Opened for each matrix and kept at half precision, or memory would peak at 2 GB.
        with safe_open(source / base.WEIGHTS, "np") as file:
            matrix = adapter.adapted(name, file.get_tensor(f"{name}.weight"), changes)
        return matrix.astype(np.float16) if min(matrix.shape) > 100 else matrix

    try:
        shape = json.loads((source / base.CONFIG).read_text(encoding="utf-8"))
        spec = (_writer if part == adapter.WRITER else _tagger)(shape, read)
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{source} does not hold {base.NAME}, or is damaged: {error}") from error
    spec.config.layer_norm_epsilon = shape["layer_norm_epsilon"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))


def _writer(shape: dict[str, Any], read: Read) -> Any:
    from ctranslate2 import specs

    layers = shape["num_layers"], shape["num_decoder_layers"]
    spec = specs.TransformerSpec.from_config(layers, shape["num_heads"], **_t5())
    embeddings = spec.encoder.embeddings[0].weight = read("shared")
    spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = read("lm_head")
    _fill(spec.encoder, "encoder", shape, read)
    _fill(spec.decoder, "decoder", shape, read)
    spec.register_source_vocabulary(_vocabulary(shape))
    spec.register_target_vocabulary(_vocabulary(shape))
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    return spec


def _tagger(shape: dict[str, Any], read: Read) -> Any:
    from ctranslate2 import specs

    encoder = specs.TransformerEncoderSpec(shape["num_layers"], shape["num_heads"], **_t5())
    encoder.embeddings[0].weight = read("shared")
    _fill(encoder, "encoder", shape, read)
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(_vocabulary(shape))
    return spec


def _t5() -> dict[str, Any]:
    from ctranslate2.specs import Activation

    switches = dict.fromkeys(("ffn_glu", "relative_attention_bias", "rms_norm"), True)
    return {"activation": Activation.GELUTanh, **switches}


def _vocabulary(shape: dict[str, Any]) -> list[str]:
    """The matrix of embeddings is padded past the last real token."""
    return [base.tokenizer().id_to_token(n) or f"<unused {n}>" for n in range(shape["vocab_size"])]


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
