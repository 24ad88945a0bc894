"""What keeps a sentence from simply asserting one of its clauses."""

from collections.abc import Iterator
from functools import lru_cache

from spacy.tokens import Token

from generation.hedges import CONDITIONS
from generation.intersection.wordclasses import SUBJECTS, lemma, spelling
from generation.rewriter.vetoes import cues
from generation.rewriter.vetoes.comparison import children, neighbour
from generation.rewriter.vetoes.cues import Qualifier

Qualifiers = dict[Qualifier, Token]  # Each with the word that sets it.


def is_negative(token: Token) -> bool:
    """ "Not only", "no more than 5" and "No. 5" deny nothing."""
    idiom = neighbour(token, 1) in ("only", "just", ".", ",", "-", "matter", "doubt")
    return spelling(token) in cues.NEGATIVES and not idiom and neighbour(token, 2) != "than"


def is_infinitive(verb: Token) -> bool:
    return verb.tag_ != "VBD" and any(child.tag_ == "TO" for child in verb.lefts)


def auxiliaries(verb: Token) -> list[Token]:
    own = children(verb, "aux", "auxpass")
    return auxiliaries(verb.head) if not own and _shares_auxiliary(verb) else own


def is_finite(verb: Token) -> bool:
    return [*auxiliaries(verb), verb][0].tag_ in ("VBD", "VBZ", "VBP", "MD")


def _shares_auxiliary(verb: Token) -> bool:
    """A later conjunct that shares what stands before the first: "may rise or fall"."""
    bare = not children(verb, *SUBJECTS, "aux", "auxpass") and verb.tag_ in ("VB", "VBN", "VBG")
    return verb.dep_ == "conj" and bare


def negation(verb: Token) -> Token | None:
    near = list(verb.children)
    for child in children(verb, *SUBJECTS, "dobj", "attr", "acomp", "advmod"):
        near += children(child, "det", "neg", "preconj")
    found = next((t for t in near if is_negative(t) and t.dep_ not in ("intj", "cc")), None)
    if not found and _shares_auxiliary(verb) and "but" not in map(spelling, verb.head.children):
        return negation(verb.head)
    return found


def condition(clause: Token) -> Token | None:
    """The word that makes this clause a condition."""
    opening = [clause] if clause.dep_ in ("prep", "advcl") else []
    marks = (t for t in (*children(clause, "mark"), *opening) if t.lower_ in CONDITIONS)
    found = [t for t in marks if neighbour(t, -1) not in ("even", "as")]
    found += [t for t in children(clause, "mark") if neighbour(t, -1) == "long"]  # "so long as"
    return next(iter(found), None)


@lru_cache(1024)  # Each check asks again.
def qualifiers(word: Token) -> Qualifiers:
    """Those of the word's own clause, and of each clause that it is the content of."""
    found: Qualifiers = {}
    outside = False
    for step in (word, *word.ancestors):
        for qualifier, cue in (*_own(step), *_imposed(step)):
            if not outside:
                found.setdefault(qualifier, cue)
            elif (
                qualifier is Qualifier.DENIED
            ):  # "Did not say that it rained" leaves the rain open.
                found.setdefault(Qualifier.UNREAL, cue)
        outside |= step.dep_ == "ccomp" and is_finite(step)
        if not _is_content_of_head(step):
            break
    return found


def _own(verb: Token) -> Iterator[tuple[Qualifier, Token]]:
    if denial := negation(verb):
        yield Qualifier.DENIED, denial
    yield from ((cues.MODALS[aux.lower_], aux) for aux in auxiliaries(verb) if _is_modal(aux))
    for child in verb.children:
        if child.lower_ in cues.HEDGES and child.dep_ in ("advmod", "amod") and verb.pos_ != "NUM":
            yield cues.HEDGES[child.lower_], child
        if child.dep_ in ("advcl", "prep") and (cue := condition(child)):
            yield Qualifier.CONDITIONAL, cue
    if verb.dep_ in ("ROOT", "ccomp"):
        rest = verb.doc[verb.i :]
        end = next((token for token in rest if token.text in (".", "?", "!")), verb)
        quotes = sum(
            token.is_quote and token.text not in "'’" for token in verb.doc[verb.i : end.i]
        )
        if end.text == "?" and quotes % 2 == 0:  # Or else only a quotation asks.
            yield Qualifier.UNREAL, end


def _is_modal(aux: Token) -> bool:
    """ "She'd been" is no "would"."""
    return aux.lower_ in cues.MODALS and not (aux.lower_[1:] == "d" and aux.head.tag_ == "VBN")


def _imposed(clause: Token) -> Iterator[tuple[Qualifier, Token]]:
    """What the word that introduces a clause makes of it."""
    marks = [t for t in children(clause, "mark") if t.lower_ == "whether"]
    if cue := condition(clause) or next(iter(marks), None):
        yield Qualifier.WISHED, cue
    head = clause.head
    sought = (clause.dep_, clause.tag_, head.dep_) == ("relcl", "VBZ", "dobj")
    if (
        sought
        and "a" in map(spelling, head.lefts)
        and Qualifier.WISHED in (outer := qualifiers(head.head))
    ):
        yield (
            Qualifier.WISHED,
            outer[Qualifier.WISHED],
        )  # "Wants to buy a car that flies" grants no car.
    if clause.dep_ == "pcomp":
        if head.lower_ == "without" or neighbour(head, -1) == "instead":
            yield Qualifier.DENIED, head
        if head.lower_ not in ("of", "from", "with", "about", "on", "against"):
            return
        if head.lower_ == "with" and children(clause, *SUBJECTS):
            return  # "…, with critics saying"
        head = head.head
    elif not (clause.dep_ in ("ccomp", "xcomp") or _is_noun_clause(clause)):
        if is_infinitive(clause) and clause.dep_ in ("advcl", "ROOT", "csubj") and _is_aim(clause):
            yield Qualifier.UNREAL, clause
        return
    if _is_spliced(clause) and lemma(head) not in cues.ALLEGATIONS:
        return
    if clause.dep_ == "ccomp" and lemma(head) in ("ask", "wonder") and not marks:
        return  # "Asked why he left" grants that he did.
    above = head.head if head.dep_ == "dobj" else head
    if clause.dep_ != "xcomp" and above != head and lemma(above) in cues.DENIALS:
        yield Qualifier.UNREAL, above  # "denied claims that he lied"
    if clause.dep_ in ("pcomp", "acl") and (denial := negation(head)):
        yield Qualifier.UNREAL, denial  # "was not convicted of lying"
    for word in (head, *children(head, "acomp")):
        if lemma(word) in cues.DENIALS:
            yield Qualifier.DENIED, word
        elif lemma(word) in cues.ALLEGATIONS or (lemma(word), word.pos_) == ("report", "NOUN"):
            yield Qualifier.ALLEGED, word
        elif lemma(word) in cues.ATTITUDES:
            yield Qualifier.WISHED, word
        elif lemma(word) in cues.PLANS or (
            word.lower_ in ("going", "used") and neighbour(word, 1) == "to"
        ):
            yield Qualifier.UNREAL, word
        elif is_infinitive(clause) and lemma(word) not in cues.IMPLICATIVES:
            yield Qualifier.UNREAL, word if word == head and lemma(head) != "be" else clause


def _is_aim(infinitive: Token) -> bool:
    """After an amount it is an outcome: "fell 2 percent to close at 90", "won 3-1 to go top"."""
    before = infinitive.doc[max(infinitive.left_edge.i - 2, 0) : infinitive.left_edge.i]
    last = next((token for token in reversed(before) if token.text != ","), infinitive)
    amount = last.ent_type_ != "DATE" and (last.like_num or last.ent_type_ == "PERCENT")
    return not amount and lemma(infinitive.head) not in cues.PHASES


def _is_noun_clause(clause: Token) -> bool:
    """As in "the claim that it rained" and "a plan to leave"."""
    if clause.dep_ == "relcl":  # The parser often takes one kind for the other.
        return lemma(clause.head) in cues.ALLEGATIONS and neighbour(clause.head, 1) == "that"
    return clause.dep_ == "acl" and bool(children(clause, "mark") or is_infinitive(clause))


def _is_spliced(clause: Token) -> bool:
    """A main clause that the parser hangs from a later one."""
    return clause.dep_ == "ccomp" and clause.i < clause.head.i


def _is_content_of_head(word: Token) -> bool:
    if word.dep_ == "conj":
        return _shares_auxiliary(word) or word.pos_ in ("ADJ", "NOUN")
    if word.dep_ == "ccomp":
        return not _is_spliced(word) and lemma(word.head) not in ("know", "realize", "be")
    return word.dep_ in ("xcomp", "acomp", "attr", "oprd")
