"""Pragmatic abstraction (section 4.3): what may stand for the unaligned words between two links.

The rules first decide each token's fate from the parse. A span's paths are then that plan and its
cheaper or shorter variants, each with a cost for what it risks.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from math import sqrt

from spacy.tokens import Doc, Token

from generation import hedges
from generation.english import word_set
from generation.intersection.anchors import detached, stands_for_phrase
from generation.intersection.inflection import inflect, is_plural, number_of_verb, placeholder
from generation.intersection.links import Words
from generation.intersection.ontology import is_person
from generation.intersection.skeleton import Skeleton, has_subject, is_verb
from generation.intersection.wordclasses import (
    NOMINAL,
    OBJECTS,
    PREMODIFIERS,
    STATEMENT_VERBS,
    SUBJECTS,
    is_content,
    is_mark,
    is_name,
    lemma,
)
from generation.language.lexicon import Lexicon

# Costs are in the units of a path's score: log10 probability a word.
GENERIC_COST = 0.6  # A generic word, which says nothing and reads badly.
UNSUPPORTED_COST = 0.35  # A function word that the other sentence lacks.
OMISSION_COST = 0.9  # Leaving out a word that the grammar needs.
DELETION_COST = 0.3  # Any dropped token: long gaps are where the parse and the rules go wrong.
CONNECTIVE_COST = 1.0
LONG_SPAN = 6

_FUNCTION_ROLES = word_set("aux auxpass neg prt case mark expl")
_WH_TAGS = word_set("WDT WP WP$ WRB")
_HEDGES = hedges.HEARSAY_ADVERBS | hedges.POSSIBILITY_ADVERBS | hedges.APPROXIMATING_ADVERBS
_KEPT_DETERMINERS = word_set("a an the no")


@dataclass(frozen=True)
class Piece:
    """What stands for one token, what it costs to say, and what it costs to leave out."""

    words: Words
    cost: float = 0
    need: float = OMISSION_COST
    generic: bool = False


class Abstraction:
    """One sentence's plan. `said` holds each anchored token's link's wording.

    `shared` are the tokens that the other sentence supports, anchored or not.
    """

    def __init__(
        self, doc: Doc, said: Mapping[int, Words], shared: Set[int], lexicon: Lexicon
    ) -> None:
        self._doc, self._said, self._shared, self._lexicon = doc, said, shared, lexicon
        self._skeleton = Skeleton(doc, said.keys())
        self._pieces: dict[int, Piece] = {}
        self._absorbed: set[int] = set()  # Dependents that their head's generic wording covers.
        for token in doc:
            if self._skeleton.is_bridge(token):
                self._plan(token, self._bridge(token))
        for rule in (self._dependent, self._conjunction, self._mark):
            for token in doc:
                if token not in self._skeleton and token.i not in self._pieces:
                    self._plan(token, None if token.i in self._absorbed else rule(token))

    def paths(self, start: int, end: int) -> dict[Words, float]:
        """The wordings of the unaligned tokens from `start` up to `end`, with their costs."""
        pieces = [self._pieces[i] for i in range(start, end) if i in self._pieces]
        dropped = [i for i in range(start, end) if i not in self._pieces]
        deletions = DELETION_COST * sqrt(sum(not is_mark(self._doc[i]) for i in dropped))
        last_generic = max((n for n, piece in enumerate(pieces) if piece.generic), default=-1)
        plans = [
            range(len(pieces)),
            [n for n, piece in enumerate(pieces) if piece.words != (",",)],
            [n for n, piece in enumerate(pieces) if not piece.generic],
            range(last_generic + 1, len(pieces)),
            [],
        ]
        found: dict[Words, float] = {}
        for plan in plans:
            words = tuple(word for n in plan for word in pieces[n].words)
            cost = sum(piece.cost if n in plan else piece.need for n, piece in enumerate(pieces))
            found[words] = min(found.get(words, float("inf")), cost + deletions)
        if self._is_whole(start, end):
            found[tuple(detached(t.text, t) for t in self._doc[start:end])] = 0
        for words in self._connectives(start, end):
            found.setdefault(words, deletions + (found[()] - deletions) / 2 + CONNECTIVE_COST)
        return found

    def _is_whole(self, start: int, end: int) -> bool:
        """The other sentence supports every token between two links."""
        inside = start > 0 and end < len(self._doc)
        return inside and all(i in self._shared for i in range(start, end))

    def _plan(self, token: Token, piece: Piece | None) -> None:
        if piece:
            self._pieces[token.i] = piece

    def _is_said(self, token: Token) -> bool:
        return token.i in self._said or token.i in self._pieces

    def _is_heard(self, token: Token) -> bool:
        """The token, or a word that takes its place, is in the output."""
        return token in self._skeleton or token.i in self._pieces

    def _kept(self, token: Token, need: float = OMISSION_COST) -> Piece:
        cost = 0 if token.i in self._shared or is_mark(token) else UNSUPPORTED_COST
        return Piece((detached(token.text, token),), cost, need)

    def _bridge(self, token: Token) -> Piece | None:
        if self._skeleton.is_passed_over(token):
            return None
        if token.i in self._shared or token.dep_ == "prep":
            return self._kept(token)
        if is_verb(token):
            return self._verb(token)
        if token.pos_ in NOMINAL or token.pos_ == "NUM":
            return self._noun(token)
        return None if is_content(token) else self._kept(token)

    # Rule 1: of the other dependents, only those that the grammar needs stay.

    def _dependent(self, token: Token) -> Piece | None:
        head = token.head
        if head not in self._skeleton or self._skeleton.is_passed_over(head) or head == token:
            return None
        if stands_for_phrase(self._said.get(head.i, ())) and token.dep_ != "case":
            return None
        if token.dep_ in ("det", "poss"):
            return self._determiner(token)
        if (token.dep_ == "mark" or token.lower_ == "when") and head.i in self._skeleton.tops:
            return None
        if token.dep_ in _FUNCTION_ROLES or token.tag_ in _WH_TAGS or token.is_currency:
            spare = token.lower_ == "that" and token.dep_ == "mark"
            return self._kept(token, need=0.1 if spare else OMISSION_COST)
        if token.lower_ in _HEDGES and head.i in self._said:
            return Piece((token.lower_,))
        if token.dep_ == "pcomp" and token.pos_ == "ADP" and self._is_said(head):
            return self._kept(token)  # The "of" of "because of".
        if token.dep_ in SUBJECTS:
            subject = self._noun(token)
            return subject and replace(subject, need=2 * OMISSION_COST)
        if token.i in self._shared and token.pos_ in ("PRON", "DET"):
            return self._kept(token)
        if is_verb(head) and self._is_said(head) and self._lacks_object(head, token):
            return self._noun(token) if token.dep_ == "dobj" else _generic("something")
        return None

    def _lacks_object(self, verb: Token, child: Token) -> bool:
        complements = [t for t in verb.rights if t.dep_ in OBJECTS | {"ccomp", "xcomp"}]
        return complements[:1] == [child] and not any(t in self._skeleton for t in complements)

    def _determiner(self, token: Token) -> Piece | None:
        if token.lower_ in _KEPT_DETERMINERS:
            return Piece((token.lower_,), self._kept(token).cost)
        if token.i in self._shared and token.pos_ in ("DET", "PRON"):
            return self._kept(token)
        bare = is_plural(token.head) or is_name(token.head)
        if bare and token.dep_ == "det":
            return None
        return Piece(("the",), UNSUPPORTED_COST, 0 if bare else OMISSION_COST)

    def _conjunction(self, token: Token) -> Piece | None:
        if token.dep_ != "cc":
            return None
        heard = [
            conjunct.i
            for conjunct in (token.head, *token.head.conjuncts)
            if conjunct in self._skeleton and not self._skeleton.is_passed_over(conjunct)
        ]
        alone = heard == [token.head.i] and not is_plural(token.head)
        if alone and number_of_verb(token.head) == "plural":
            return _generic(token.text, "others")
        opens = token.is_sent_start and token.i in self._shared
        return self._kept(token) if opens or (heard and min(heard) < token.i < max(heard)) else None

    def _mark(self, token: Token) -> Piece | None:
        if token.is_quote or token.is_bracket:
            # One whose partner goes is removed from the finished text.
            beside = token.i - 1 in self._said or token.i + 1 in self._said
            if token.is_quote:
                return self._kept(token) if beside or token.i in self._shared else None
            inside = token.i + (1 if token.is_left_punct else -1)
            return self._kept(token) if inside in self._said else None
        if not is_mark(token) or token.i in (0, len(self._doc) - 1):
            return None
        before, after = token.nbor(-1), token.nbor(1)
        if token.text == ",":
            need = OMISSION_COST if token.i in self._shared else 0.2
            return self._kept(token, need) if self._sets_off(before, after) else None
        if token.text in (".", ";", "?", "!"):
            ahead = any(i > token.i for i in self._said) and any(i < token.i for i in self._said)
            ends = token.text == ";" or not after.is_lower
            return self._kept(token) if ahead and ends else None
        return self._kept(token) if before.i in self._said and after.i in self._said else None

    def _sets_off(self, before: Token, after: Token) -> bool:
        """A comma stays if the phrases on both sides of it do."""

        def widest(token: Token, edge: str) -> Token:
            return [token, *(a for a in token.ancestors if getattr(a, edge) == token)][-1]

        left, right = widest(before, "right_edge"), widest(after, "left_edge")
        if right.dep_ in ("appos", "conj", "relcl", "acl", "advcl") and right.head.i < right.i:
            return self._is_heard(right) and not self._skeleton.is_passed_over(right.head)
        return self._is_heard(left) and self._is_heard(right) and left.dep_ not in SUBJECTS

    # Rule 2: a content verb becomes a generic one, in the same tense.

    def _verb(self, verb: Token) -> Piece:
        if lemma(verb) in ("be", "have"):
            return self._kept(verb)
        if lemma(verb) in STATEMENT_VERBS:
            return Piece((detached(verb.text, verb),), GENERIC_COST, generic=True)
        dependents = self._skeleton.dependents(verb)
        self._absorbed.update(child.i for child in verb.children if child.dep_ == "prt")
        roles = {child.dep_ for child in verb.children}
        if "auxpass" in roles or (
            verb.tag_ == "VBN" and "aux" not in roles and not has_subject(verb)
        ):
            return _generic("involved")
        self._absorbed.update(t.i for t in verb.children if t.dep_ in OBJECTS | {"ccomp", "xcomp"})
        if any(child.dep_ in OBJECTS for child in dependents):
            return _generic(inflect("do", verb.tag_), "something", "about")
        subjects = [child for child in verb.children if child.dep_ == "nsubj"]
        acts = any(is_name(t) or is_person(t, self._lexicon) for t in subjects)
        if subjects and not acts and not roles & OBJECTS:
            return _generic(inflect("happen", verb.tag_))
        return _generic(inflect("do", verb.tag_), "something")

    # Rule 3: a noun becomes a generic one, of the same number and animacy.

    def _noun(self, noun: Token) -> Piece | None:
        if noun.pos_ == "PRON":
            return self._kept(noun)
        person, number = is_person(noun, self._lexicon), number_of_verb(noun)
        plural = number == "plural" if number else is_plural(noun)
        modifiers = [t for t in self._skeleton.dependents(noun) if t.i < noun.i]
        if noun.dep_ in PREMODIFIERS - {"poss"}:
            return None
        named = modifiers and is_name(modifiers[-1]) and modifiers[-1].dep_ != "poss"
        if named and (is_name(noun) or not person):
            return None  # The modifier is a name, and takes the head's place.
        if any(t.dep_ in PREMODIFIERS or t.dep_ == "det" for t in modifiers):
            return _generic((("thing", "things"), ("person", "people"))[person][plural])
        self._absorbed.update(t.i for t in noun.lefts)
        plural = plural and noun.dep_ in SUBJECTS
        return _generic(*placeholder(person=person, plural=plural))

    # Rule 4: a long span or a clause boundary may become a connective.

    def _connectives(self, start: int, end: int) -> list[Words]:
        if start == 0 or end == len(self._doc):
            return []
        span = self._doc[start:end]
        crosses_clause = any(is_verb(token) and has_subject(token) for token in span)
        if len(span) < LONG_SPAN and not crosses_clause:
            return []
        takes_object = self._doc[start - 1].pos_ in ("VERB", "ADP")
        if takes_object and self._doc[end].pos_ in NOMINAL | {"DET", "ADJ", "NUM"}:
            return [("something", "about")]
        return [("and",)]


def _generic(*words: str) -> Piece:
    return Piece(words, GENERIC_COST, generic=True)
