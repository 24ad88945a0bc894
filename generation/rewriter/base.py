"""The base model's files: in a folder that the operator names, or downloaded once from the hub."""

from functools import cache
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from evalsite.core.errors import InputError
from evalsite.core.progress import Advance
from generation.language import config
from generation.language.cache import publish, staging
from generation.language.preparation import preparing

NAME = "google/flan-t5-base"
# The adapter is a change to exactly these weights.
REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
FILES = CONFIG, TOKENIZER, WEIGHTS = ("config.json", "tokenizer.json", "model.safetensors")
BYTES = 993e6


def folder() -> Path:
    if own := config.base_model_folder():
        if lacking := [name for name in FILES if not (own / name).is_file()]:
            raise InputError(
                f"EVALSITE_BASE_MODEL names “{own}”, which lacks {', '.join(lacking)} of {NAME}."
            )
        return own
    place = config.cache_folder() / NAME.partition("/")[2]
    if not place.is_dir():
        with staging("base") as work:
            if not place.is_dir():
                _download(work / "files")
                publish(work / "files", place)
    return place


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer.from_file(str(folder() / TOKENIZER))


def _download(target: Path) -> None:
    from huggingface_hub import hf_hub_download

    with preparing(f"Downloading {NAME}, {BYTES / 1e6:.0f} MB (once)", BYTES) as advance:
        for name in FILES:
            try:
                hf_hub_download(
                    NAME, name, revision=REVISION, local_dir=target, tqdm_class=_bar(advance)
                )
            except Exception as error:  # The hub's errors and its HTTP client's share no class.
                cause = str(error.__cause__ or error).strip().partition("\n")[0]
                raise InputError(
                    f"Could not download {NAME} from the Hugging Face hub ({cause}). The systems "
                    "rewrite, trim and verified need it, and the others work without it. Check "
                    f"the network, or put its files {', '.join(FILES)} in a folder and name that "
                    "in EVALSITE_BASE_MODEL."
                ) from error


def _bar(advance: Advance) -> Any:
    """The hub reports to a class like tqdm, and may make two bars for one file."""
    from tqdm import tqdm

    furthest = 0.0

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), disable=True)

        def update(self, n: float = 1) -> None:
            nonlocal furthest
            self.n += n
            advance(max(self.n - furthest, 0))
            furthest = max(self.n, furthest)

    return Bar
