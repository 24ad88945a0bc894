"""What Evalsite has learned on top of the pretrained models, in three parts.

Each is a low-rank change to a model's weights (Hu et al. 2021, "LoRA"). The writer changes the
whole of T5, and adds to each token's embedding one for its `Overlap` with the other sentences. The
tagger changes T5's encoder alone, and adds a head that gives each token its probability of being
kept. The checker changes the upper layers of RoBERTa.
"""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as serialized

from evalsite.core.errors import InputError
from generation.language import config

WRITER, TAGGER, CHECKER = "writer", "tagger", "checker"
SHIPPED = Path(__file__).parent / "weights"
# The change to the base's matrix NAME.weight is NAME.up times NAME.down, scaled by this.
SCALE = 2
# The writer's embeddings of overlaps, and their scale. T5's own embeddings are about that much
# larger than its other weights, so one learning rate serves both.
OVERLAPS, OVERLAP_SCALE = "overlaps", 100
# RoBERTa's own log odds are about twice as large as its accuracy on news warrants.
CHECKER_TEMPERATURE = 2

Weights = dict[str, np.ndarray]

_FORMAT = {"format": "evalsite-adapter", "version": "1"}


def file_in(folder: Path, part: str) -> Path:
    return folder / f"{part}.safetensors"


def current(part: str) -> Path:
    """The part in the researcher's own folder if it is there, and else the shipped one."""
    own = config.adapter_folder()
    if own and not any(file_in(own, name).is_file() for name in (WRITER, TAGGER, CHECKER)):
        raise InputError(f"EVALSITE_ADAPTER names “{own}”, where train_rewriter wrote nothing.")
    return file_in(own if own and file_in(own, part).is_file() else SHIPPED, part)


def load(path: Path) -> Weights:
    try:
        with safe_open(path, "np") as file:
            if file.metadata() != _FORMAT:
                raise InputError(f"{path} is not an adapter that this version of Evalsite reads.")
            return {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}") from error


def save(weights: Weights, path: Path) -> None:
    halves = {name: array.astype(np.float16) for name, array in weights.items()}
    path.write_bytes(serialized(halves, _FORMAT))


def adapted(name: str, matrix: np.ndarray, weights: Weights) -> np.ndarray:
    if f"{name}.up" not in weights:
        return matrix
    return matrix + SCALE * weights[f"{name}.up"] @ weights[f"{name}.down"]
