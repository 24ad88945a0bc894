"""Settings, read from the environment at each call so that plain Python needs no Django."""

import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from evalsite.core.errors import InputError

DEFAULT_SPACY_MODEL = "en_core_web_sm"
DATA_SOURCES = ("auto", "conda-forge")


def cache_folder() -> Path:
    return Path(os.environ.get("EVALSITE_CACHE") or user_cache_path("evalsite")).expanduser()


def data_source() -> str:
    source = os.environ.get("EVALSITE_DATA_SOURCE") or "auto"
    if source not in DATA_SOURCES:
        raise InputError(
            f"EVALSITE_DATA_SOURCE is “{source}”. Set it to {' or '.join(DATA_SOURCES)}."
        )
    return source


def spacy_model() -> str:
    return os.environ.get("EVALSITE_SPACY_MODEL") or DEFAULT_SPACY_MODEL


def adapter_folder() -> Path | None:
    return folder_setting("EVALSITE_ADAPTER")


def word_model_file() -> Path | None:
    return _file("EVALSITE_WORD_MODEL")


def tag_model_file() -> Path | None:
    return _file("EVALSITE_TAG_MODEL")


def catvar_file() -> Path | None:
    return _file("EVALSITE_CATVAR")


def folder_setting(variable: str) -> Path | None:
    return _path(variable, Path.is_dir, "folder")


def _file(variable: str) -> Path | None:
    return _path(variable, Path.is_file, "file")


def _path(variable: str, exists: Callable[[Path], bool], kind: str) -> Path | None:
    value = os.environ.get(variable)
    if not value:
        return None
    path = Path(value).expanduser()
    if not exists(path):
        raise InputError(f"{variable} names “{value}”, and there is no such {kind}.")
    return path
