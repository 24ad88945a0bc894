"""The two pretrained models: in a folder that the operator names, or downloaded once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from evalsite.core.errors import InputError
from evalsite.core.progress import Advance
from generation.language import config
from generation.language.cache import publish, staging
from generation.language.preparation import preparing

FILES = CONFIG, TOKENIZER, WEIGHTS = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Pretrained:
    """A model on the Hugging Face hub. The environment variable `setting` may name a local copy."""

    name: str
    revision: str
    megabytes: int
    setting: str
    needed_by: str

    def local_copy(self) -> Path | None:
        own = config.folder_setting(self.setting)
        if own and (missing := [name for name in FILES if not (own / name).is_file()]):
            raise InputError(
                f"{self.setting} names “{own}”, which lacks {', '.join(missing)} of {self.name}."
            )
        return own

    def folder(self) -> Path:
        if own := self.local_copy():
            return own
        short_name = self.name.partition("/")[2]
        place = config.cache_folder() / short_name
        if not place.is_dir():
            with staging(short_name) as work:
                if not place.is_dir():
                    self._download(work / "files")
                    publish(work / "files", place)
        return place

    def tensor(self, name: str) -> np.ndarray:
        # The file is opened for each tensor, so that its pages do not all stay in memory.
        with safe_open(self.folder() / WEIGHTS, "np") as file:
            return file.get_tensor(name)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.folder() / TOKENIZER))

    def _download(self, target: Path) -> None:
        from huggingface_hub import hf_hub_download

        title = f"Downloading {self.name}, {self.megabytes:,} MB (once)"
        with preparing(title, self.megabytes * 1e6) as advance:
            for name in FILES:
                try:
                    hf_hub_download(
                        self.name,
                        name,
                        revision=self.revision,
                        local_dir=target,
                        tqdm_class=_progress_class(advance),
                    )
                except Exception as error:  # The hub's errors and its HTTP client's share no class.
                    cause = str(error.__cause__ or error).strip().partition("\n")[0]
                    raise InputError(
                        f"Could not download {self.name} from the Hugging Face hub ({cause}). "
                        f"Only {self.needed_by} need it. Check the network, or put its files "
                        f"{', '.join(FILES)} in a folder and name that in {self.setting}."
                    ) from error


# The adapter is a change to exactly the weights of these revisions.
BASE = Pretrained(
    "google/flan-t5-base",
    revision="7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    megabytes=993,
    setting="EVALSITE_BASE_MODEL",
    needed_by="the systems rewrite and trim",
)
ROBERTA = Pretrained(
    "FacebookAI/roberta-large-mnli",
    revision="2a8f12d27941090092df78e4ba6f0928eb5eac98",
    megabytes=1427,
    setting="EVALSITE_CHECKER_MODEL",
    needed_by="the system rewrite, the built-in judge and checked prompts",
)
ROBERTA_MAX_TOKENS = 512


def _progress_class(advance: Advance) -> Any:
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
