"""Choosing the links that an output must contain, and joining those that run side by side."""

from collections.abc import Sequence

from spacy.tokens import Span, Token

from generation.intersection.inflection import PLACEHOLDERS, PRONOUNS
from generation.intersection.links import GeneralizedLink, Kind, Words
from generation.intersection.skeleton import Skeleton
from generation.intersection.wordclasses import (
    NEGATIONS,
    OBJECTS,
    PREMODIFIERS,
    SUBJECTS,
    is_content,
    is_mark,
    is_name,
    spelling,
)

MAX_ISOLATED_WORDS = 2  # So few words are not worth a placeholder to attach them to.
MIN_KEPT_SHARE = 0.6  # Of the links. If fewer were left, the isolated words are all that is shared.


def anchors(links: Sequence[GeneralizedLink]) -> list[GeneralizedLink]:
    """The links that carry shared content, and the function words and marks that serve it.

    A stray "the" or "of" is left to the abstraction rules, which keep it if the grammar does.
    """
    usable = with_wordings(links)
    chosen = [
        link for link in usable if all(map(_has_content, link.spans)) and not _is_stand_in(link)
    ]
    chosen = _without_isolated(chosen, _replaced(usable))
    if not chosen:
        return []
    # One function word may depend on another, as in "because of", so that test runs twice.
    for test in (_stands_in, _is_needed_function_word, _is_needed_function_word, _lies_between):
        taken = [{token.i for link in chosen for token in link.spans[side]} for side in (0, 1)]
        chosen += [
            link
            for link in usable
            if link.first.start not in taken[0]
            and all(test(link, span, own) for span, own in zip(link.spans, taken, strict=True))
        ]
    return sorted(chosen, key=lambda link: link.first.start)


def with_wordings(links: Sequence[GeneralizedLink]) -> list[GeneralizedLink]:
    """The links that have a wording in both sentences. "Someone" leaves none to its determiner."""
    replaced = _replaced(links)
    return [
        link
        for link in links
        if all(link.wordings)
        and not any(span.root.dep_ == "det" and span.root.head in replaced for span in link.spans)
    ]


def _replaced(links: Sequence[GeneralizedLink]) -> set[Token]:
    """The nouns that a pronoun or a placeholder will stand for."""
    stand_ins = [link for link in links if all(link.wordings) and _is_stand_in(link)]
    return {span.root for link in stand_ins for span in link.spans}


def _without_isolated(links: list[GeneralizedLink], replaced: set[Token]) -> list[GeneralizedLink]:
    """Drop a word or two that both sentences use, but each to say something of its own."""
    if not links:
        return links
    isolation = [_isolation([link.spans[side] for link in links], replaced) for side in (0, 1)]
    kept = [link for n, link in enumerate(links) if isolation[0][n] + isolation[1][n] < 2]
    return kept if len(kept) >= MIN_KEPT_SHARE * len(links) else links


def _isolation(spans: Sequence[Span], replaced: set[Token]) -> list[int]:
    """For each span: 1 if it hangs on a generic word, 2 for a bare "night" of "Friday night"."""
    doc = spans[0].doc
    skeleton = Skeleton(doc, {token.i for span in spans for token in span})
    found = [0] * len(doc)
    for token in doc:
        if skeleton.needs_generic(token) and token.i not in skeleton.tops:
            below = [t for t in token.subtree if t.i in skeleton.aligned and is_content(t)]
            needed = token.dep_ in SUBJECTS or (
                token.dep_ == "ccomp" and token.head.i in skeleton.aligned
            )
            if len(below) <= MAX_ISOLATED_WORDS and not needed and token not in replaced:
                for word in below:
                    found[word.i] = max(found[word.i], 1)
        elif token.dep_ == "npadvmod" and token.pos_ == "NOUN" and token.n_lefts:
            found[token.i] = 0 if skeleton.dependents(token) else 2
    return [found[span.root.i] for span in spans]


def _has_content(span: Span) -> bool:
    return any(is_content(token) or token.lower_ in NEGATIONS for token in span)


def _is_stand_in(link: GeneralizedLink) -> bool:
    return any(stands_for_phrase(wordings[0]) for wordings in link.wordings)


def stands_for_phrase(words: Words) -> bool:
    """A pronoun or a placeholder takes no determiner or modifier."""
    return words in PLACEHOLDERS or (len(words) == 1 and words[0].lower() in PRONOUNS)


def _stands_in(link: GeneralizedLink, span: Span, taken: set[int]) -> bool:
    noun = span.root
    if not _is_stand_in(link) or any(t.i in taken for t in noun.lefts if t.dep_ in PREMODIFIERS):
        return False
    return noun.head.i in taken and noun.dep_ in SUBJECTS | OBJECTS | {"poss"}


def _is_needed_function_word(link: GeneralizedLink, span: Span, taken: set[int]) -> bool:
    word = span.root
    if _is_stand_in(link) or is_mark(word) or all(map(_has_content, link.spans)):
        return False
    if word.dep_ == "cc":
        after = [t for t in word.head.rights if t.dep_ == "conj" and t.i > word.i]
        return word.head.i in taken and any(t.i in taken for t in after)
    if word.pos_ == "ADP" and word.dep_ not in ("prt", "mark", "quantmod"):
        return any(t.i in taken for t in word.rights)
    if word.pos_ == "AUX" and word.dep_ not in ("aux", "auxpass"):
        return any(t.i in taken for t in word.rights)
    return word.head.i in taken


def _lies_between(link: GeneralizedLink, span: Span, taken: set[int]) -> bool:
    return not _is_stand_in(link) and span.start - 1 in taken and span.end in taken


def merged(links: Sequence[GeneralizedLink]) -> list[GeneralizedLink]:
    """Join identical links that are adjacent in both sentences: a decoder has no choice there."""
    runs: list[GeneralizedLink] = []
    for link in links:
        if runs and _continues(runs[-1], link):
            last = runs.pop()
            first, second = (
                a.doc[a.start : b.end] for a, b in zip(last.spans, link.spans, strict=True)
            )
            left, right = (
                (a[0] + b[0],) for a, b in zip(last.wordings, link.wordings, strict=True)
            )
            link = GeneralizedLink(first, second, Kind.SAME, (left, right))
        runs.append(link)
    return runs


def _continues(last: GeneralizedLink, link: GeneralizedLink) -> bool:
    adjacent = all(a.end == b.start for a, b in zip(last.spans, link.spans, strict=True))
    return adjacent and _is_identical(last) and _is_identical(link)


def _is_identical(link: GeneralizedLink) -> bool:
    return list(map(spelling, link.first)) == list(map(spelling, link.second))


def detached(word: str, token: Token) -> str:
    """A word as it is written away from its token's place: no capital for standing first."""
    if word == "-" and token.whitespace_:
        return "–"  # A dash, which must not be joined up as a hyphen.
    opens = token.is_sent_start or (token.i == 1 and is_mark(token.doc[0]))
    plain = word == token.text and word.istitle() and word != "I" and not is_name(token)
    return word.lower() if opens and plain and token.ent_type_ in ("", "CARDINAL", "DATE") else word
