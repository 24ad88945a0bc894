"""A candidate may not be surer of anything than its source is."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Token

from generation.hedges import CONDITIONS, HEARSAY_ADVERBS
from generation.intersection.wordclasses import lemma, spelling
from generation.rewriter.vetoes import cues
from generation.rewriter.vetoes.comparison import Comparison, children, is_content_word, neighbour
from generation.rewriter.vetoes.cues import Qualifier
from generation.rewriter.vetoes.qualifiers import (
    Qualifiers,
    auxiliaries,
    is_finite,
    negation,
    qualifiers,
)

# What the candidate may have in place of each qualifier of the source.
_OPEN = {Qualifier.POSSIBLE, Qualifier.WISHED, Qualifier.UNREAL}
_AS_WEAK = {
    Qualifier.POSSIBLE: _OPEN | {Qualifier.ALLEGED, Qualifier.DENIED},
    Qualifier.ALLEGED: _OPEN | {Qualifier.ALLEGED},
    Qualifier.CONDITIONAL: _OPEN | {Qualifier.CONDITIONAL},
    Qualifier.WISHED: set(Qualifier) - {Qualifier.FUTURE},
    Qualifier.DUE: set(Qualifier) - {Qualifier.FUTURE},
    Qualifier.UNREAL: set(Qualifier) - {Qualifier.ALLEGED},
    Qualifier.FUTURE: set(Qualifier),
}


def _claims(pair: Comparison) -> Iterator[tuple[Token, Qualifiers, Qualifiers]]:
    """Each predicate of the text, its qualifiers, and those that all of its matches have."""
    for word, matches in pair.matches.items():
        verb = word.pos_ in ("VERB", "AUX") and word.dep_ not in ("aux", "auxpass", "amod", "prep")
        if (verb and word.dep_ != "csubj") or word.dep_ in ("acomp", "attr"):
            first, *others = map(qualifiers, matches)
            shared = {k: cue for k, cue in first.items() if all(k in other for other in others)}
            yield word, qualifiers(word), shared


def _has(tokens: list[Token], words: frozenset[str] | set[str]) -> bool:
    return any(lemma(token) in words or spelling(token) in words for token in tokens)


def negations(pair: Comparison) -> Iterator[str]:
    new = [token for token in pair.text if pair.is_new(token)]
    source = list(pair.source)
    dropped = list(filter(pair.is_dropped, source))
    for word, ours, theirs in _claims(pair):
        if (cue := theirs.get(Qualifier.DENIED)) and not ours.keys() & {
            Qualifier.DENIED,
            Qualifier.UNREAL,
        }:
            around = [*word.subtree, *word.ancestors]
            if not _has(new, cues.NEGATING) and not _has(around, cues.DENYING):
                yield f"has “{cue.norm_}” with “{word.text}”, and this drops it"
        elif negation(word) and not any(map(qualifiers, pair.matches[word])):
            around = [token for match in pair.matches[word] for token in match.subtree]
            if not _has([*dropped, *around], cues.NEGATING) and not _has(source, cues.NEGATIVES):
                yield f"does not deny “{word.text}”, and this does"


def certainty(pair: Comparison) -> Iterator[str]:
    new = [token for token in pair.text if pair.is_new(token)]
    for word, ours, theirs in _claims(pair):
        verb = word.head if word.dep_ in ("acomp", "attr") else word
        if not is_finite(verb) or _has(new, cues.DOUBTING - HEARSAY_ADVERBS):
            continue
        if {"until", "before"} & set(map(spelling, children(verb, "mark"))):
            continue
        for qualifier, cue in theirs.items():
            if qualifier is Qualifier.DENIED or ours.keys() & _AS_WEAK[qualifier]:
                continue
            if qualifier is Qualifier.ALLEGED and _has(
                list(pair.text), cues.REPORTING | cues.DOUBTING
            ):
                continue
            if qualifier is Qualifier.CONDITIONAL and _has(list(pair.text), CONDITIONS | {"when"}):
                continue
            if "would" in map(spelling, auxiliaries(verb)) and qualifier is not Qualifier.POSSIBLE:
                continue
            if qualifier is Qualifier.FUTURE and not _is_past(verb):
                continue
            if cue in pair.matches[word] and verb.tag_ == "VBG":
                continue  # Who is there to do a thing is doing it, and need not succeed.
            if cue in pair.matches[word]:
                yield f"has “{cue.text}” only as an aim, and this states it as a fact"
            elif cue.lower_ in cues.MODALS or cue.lower_ in cues.HEDGES:
                yield f"has “{cue.norm_}”, and this drops it"
            else:
                yield f"limits “{word.text}” with “{cue.text}”, and this does not"


def _is_past(verb: Token) -> bool:
    first = [*auxiliaries(verb), verb][0]
    return first.tag_ == "VBD" or (first != verb and first.lower_ in ("has", "have", "'ve"))


def modals(pair: Comparison) -> Iterator[str]:
    """ "Will" where the source has a past, and "must" where it has "should"."""
    for word, ours, _ in _claims(pair):
        match, *others = pair.matches[word]
        cue = ours.get(Qualifier.FUTURE) or ours.get(Qualifier.DUE)
        if others or not cue or cue not in auxiliaries(word):
            continue
        if cue.lower_ == "will" and _is_past(match) and not qualifiers(match):
            yield f"has “{match}” in the past, and this has “will”"
        if cue.lower_ == "must" and {"should", "ought"} & {t.lower_ for t in auxiliaries(match)}:
            yield f"has “{auxiliaries(match)[0]}” where this has “must”"


def hedged_nouns(pair: Comparison) -> Iterator[str]:
    """An alleged thief need be no thief, and a former mayor is no mayor."""
    for noun, matches in pair.matches.items():
        # "Former President Lee" is still Lee, and keeps the title.
        for kind in cues.HEDGED_NOUNS if noun.pos_ == "NOUN" else ():
            hedges = [_hedge(match, kind) for match in matches]
            excuses = cues.DOUBTING | cues.REPORTING if kind is cues.HEDGED_NOUNS[0] else kind
            if all(hedges) and not _has(list(pair.text), excuses):
                yield f"has “{hedges[0]}” before “{noun.text}”, and this drops it"


def _hedge(noun: Token, kind: frozenset[str]) -> Token | None:
    before = children(noun, "amod", "compound", "nmod")
    before += [t for word in before for t in word.lefts]  # "would-be"
    hedges = (word for word in before if word.lower_ in kind and not children(word, "advmod"))
    return next(hedges, None)


def alternatives(pair: Comparison) -> Iterator[str]:
    """One side of an "or" is not asserted, unless the whole is denied."""
    if any(token.lower_ == "or" for token in pair.text):
        return
    for word in pair.source:
        if word.lower_ != "or" or not is_content_word(word.head) or neighbour(word, -1) == ",":
            continue
        members = [word.head, *word.head.conjuncts]
        kept = [m for m in members if any(matches == [m] for matches in pair.matches.values())]
        above = {qualifier for step in word.ancestors for qualifier in qualifiers(step)} - {
            Qualifier.FUTURE
        }
        granted = not above and not _has(list(pair.source), cues.NEGATING | {"any", "all", "every"})
        if kept and granted and len({lemma(m) for m in members if is_content_word(m)}) > 1:
            yield f"has “{kept[0].text}” only as one side of an “or”"


def added_hearsay(text: Doc, comparisons: Sequence[Comparison]) -> Iterator[str]:
    """A "reportedly" casts a doubt of its own, unless an input has one."""
    inputs = [token for comparison in comparisons for token in comparison.source]
    for word in text:
        if word.lower_ in HEARSAY_ADVERBS and not _has(inputs, cues.DOUBTING | {"report"}):
            yield f"It has “{word.lower_}”, and no sentence casts such a doubt."
