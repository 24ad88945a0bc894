"""spaCy's parse. Runs of white space count as one space, so no token is blank."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import compile_prefix_regex
from thinc.api import Model, NumpyOps

from evalsite.core.errors import InputError
from generation.language import config, resources


@cache
def nlp() -> Language:
    name = config.spacy_model()
    try:
        language = spacy.load(resources.spacy_model())
    except OSError as error:
        raise InputError(
            f"spaCy cannot load the model “{name}”. EVALSITE_SPACY_MODEL must name an installed "
            f"model or its folder. ({error})"
        ) from error
    # NumPy's OpenBLAS multiplies these matrices about twice as fast as thinc's own BLIS.
    ops = NumpyOps(use_blis=False)
    for _, component in language.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops
    return with_wire_quotes(language)


def with_wire_quotes(language: Language) -> Language:
    """Keep the `` that opens a quotation in news wires as one token."""
    prefixes = compile_prefix_regex(["``", *(language.Defaults.prefixes or ())])
    language.tokenizer.prefix_search = prefixes.search  # type: ignore[union-attr]
    return language


@lru_cache(maxsize=64)
def parse(text: str) -> Doc:
    """One text's parse. Callers share it, so they must not change it."""
    return nlp()(" ".join(text.split()))


def parse_all(texts: Iterable[str]) -> Iterator[Doc]:
    return iter(nlp().pipe((" ".join(text.split()) for text in texts), batch_size=64))


def parse_tokens(words: Sequence[str]) -> Doc:
    """The parse of a sentence whose tokens are already fixed."""
    return nlp()(Doc(nlp().vocab, words=list(words)))
