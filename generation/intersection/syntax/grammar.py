"""What a word cannot do without."""

from generation.intersection.syntax import scope
from generation.intersection.syntax.matching import ACTION, Match
from generation.intersection.syntax.roles import (
    AUXILIARY,
    SUBJECT,
    is_fronted,
    is_partitive,
    is_passive,
    is_relative,
)
from generation.intersection.syntax.stance import is_spliced
from generation.intersection.syntax.tree import Node
from generation.intersection.syntax.valency import CLAUSE, OBJECT, frame, share, slot
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import lexicon

_COMPLEMENTS = (*SUBJECT, "dobj", "attr", "acomp", "oprd", "xcomp", "ccomp", "pobj", "pcomp")
_FUNCTION_WORDS = (*AUXILIARY, "mark", "case", "expl", "prt")
_TIME_UNITS = word_set(
    "second minute hour day night morning evening week weekend month year decade century time"
)
_MEASURES = _TIME_UNITS | word_set("percent % mile inch foot meter metre kilometer yard pound cent")
_PLACES = word_set("in on at into onto under to")
_SETTINGS = word_set("in at near during after before with")  # Others belong to a particular verb.
_DEFINED = word_set("those anyone anybody everyone everybody")  # By what follows them.
_GOALS = {
    **dict.fromkeys(word_set("put place lay"), _PLACES),
    **dict.fromkeys(word_set("check turn run break get come go"), word_set("into")),
    **dict.fromkeys(word_set("treat describe regard know identify view hail"), word_set("as")),
    **dict.fromkeys(word_set("accuse suspect consist"), word_set("of")),
    **dict.fromkeys(word_set("link associate compare charge"), word_set("with to")),
    **dict.fromkeys(word_set("lead refer amount belong rush"), word_set("to")),
}
_LIGHT_VERBS = word_set("take make give have set bring do get keep pay play cast")
_FEELINGS = word_set("concerned worried surprised troubled afraid angry glad happy disappointed")
_ADJUNCTS = word_set("after before during despite because since while until")
_OWNED = word_set("home life death sleep career way body")
_TANGIBLE = word_set("artifact person animal food")
_TRANSITIVE = 0.7  # A verb that has an object so often cannot lose it.
_RESULTATIVES = word_set("leave keep set make find turn render declare hold")


def is_function_word(child: Node) -> bool:
    """It stays whenever its head does, whether or not the other sentence has it."""
    if child.dep in _FUNCTION_WORDS or scope.is_negative(child) or scope.hedge(child):
        return True
    return is_relative(child) and not child.children


def can_depend(child: Node, match: Match) -> bool:
    """Whether a dependent still fits once its head is worded as `match` says."""
    if match.text == ACTION:
        timed = child.dep == "npadvmod" and child.entity in ("DATE", "TIME")
        named = any(node.entity for node in child.having("pobj"))
        setting = child.dep == "prep" and (
            child.word in _SETTINGS or (named and child.word == "on")
        )
        return timed or setting or child.dep in (*SUBJECT, *AUXILIARY, "advcl", "dobj")
    if match.is_stand_in:
        named = (
            child.dep == "prep" and child.word != "of" and any(n.entity for n in child.subtree())
        )
        return not match.is_pronoun and (
            named or (child.dep in ("relcl", "acl") and _fits(child, match))
        )
    if _is_misplaced(child):
        return False
    if child.dep in ("prep", *AUXILIARY) and not child.children and child.head:
        # With no object it can only be stranded at the end of a clause: "the man she spoke to".
        return (
            child.index < child.head.index or bool(child.marks_after) or child.head.dep == "relcl"
        )
    if child.dep == "npadvmod" and child.pos == "NOUN" and child.head and child.head.is_verb:
        return (
            bool(child.entity or child.child("nummod"))
            or child.lemma in _MEASURES
            or child.word == "way"
        )
    return child.dep not in ("det", "predet")  # Chosen afterwards, to fit what is left.


def is_required(child: Node, head: Node, match: Match) -> bool:
    """Whether `head` would be broken, or claim more, without this dependent."""
    other = match.other
    if match.is_generic:
        return child.dep in SUBJECT or scope.is_condition(child)
    if child.dep == "nummod" and head.entity in ("QUANTITY", "PERCENT", "MONEY"):
        return True
    if child.dep == "dobj" and other.lemma == head.lemma and is_intransitive(other):
        return share(f"{head.lemma} verb", OBJECT, if_rare=1) > _TRANSITIVE
    if head.is_noun and any(_is_inverted(sibling) for sibling in head.children):
        return True  # Misparsed, so there is no telling what can go: "a ship long believed lost".
    if child.dep == "acl" and child.tag == "VBG" and child.index == head.index + 1:
        return not child.marks_before and not any(map(completes, child.children))  # "jury rigging"
    if is_spliced(child) or (child.dep == "ccomp" and head.word in _FEELINGS):
        return False
    if child.dep == "acl" and head.head and head.head.word == "with" and child.tag != "VBN":
        return True  # "with thousands missing"
    if child.dep in _COMPLEMENTS or scope.is_condition(child) or child.word == "than":
        return True
    if is_fronted(child) or (head.word in _DEFINED and child.dep in ("relcl", "acl", "prep")):
        return True
    if head.lemma == "be" and child.index > head.index and not head.child(*_COMPLEMENTS[4:]):
        following = [c for c in head.children if c.index > head.index and c.dep != "neg"]
        return child is min(following or [child], key=lambda c: c.dep != "prep")
    if child.pos in ("ADJ", "ADV") and child.index > head.index and not child.marks_before:
        if head.lemma in ("get", "go") and child.index == head.index + 1:
            return True
        verb = head.head if head.dep == "dobj" and head.head else head
        if verb.lemma in _RESULTATIVES and verb.child("dobj"):
            return True  # "left three people dead"
    if child.dep in ("prep", "agent", "dative"):
        return _is_required_phrase(child, head)
    return _is_required_modifier(child, head, other)


def _is_required_phrase(child: Node, head: Node) -> bool:
    before = head.sentence[child.index - 1]
    if before.dep == "dobj" and before.head and is_idiom(before.head, before):
        return not child.marks_before and child.word not in _ADJUNCTS  # "take issue with"
    if head.pos in ("ADP", "SCONJ") or head.dep == "prep":
        return not head.child("pobj", "pcomp")
    if head.is_verb and child.word in _GOALS.get(head.lemma, ()):
        return child is next(
            c for c in head.having("prep", "dative", "agent") if c.index > head.index or c is child
        )
    adjacent = child.index == head.index + 1 and not child.marks_before
    return adjacent and (is_partitive(head) or head.dep == "advmod")  # "ahead of"


def _is_required_modifier(child: Node, head: Node, other: Node) -> bool:
    """Part of a name, a measure or a time."""
    if head.entity == child.entity == "GPE" and child.dep in ("compound", "amod"):
        return any(twin.word == child.word for twin in other.children)  # "New York"
    if head.pos == child.pos == "PROPN" and head.dep == child.dep == "compound":
        name = f"{child.word}_{head.word}"  # "the Los Angeles police"
        return head.entity != "PERSON" and bool(lexicon().collocation_senses(name))
    if child.dep == "quantmod" or (head.word == "worth" and child.dep == "nummod"):
        return True
    if len(head.word) == 1 and head.word.isalpha() and child.dep == "compound":
        return True  # "Plan B"
    if head.word == "times" and child.dep == "amod":
        return True
    if head.lemma in _TIME_UNITS and head.dep == "npadvmod" and child.dep == "compound":
        return True  # "Friday night", "the opening day"
    if head.lemma in _MEASURES and child.dep in ("nummod", "amod"):
        counted = child.dep == "nummod" and (
            head.tag != "NNS" or head.lemma not in _TIME_UNITS - {"time"}
        )
        return counted or (child.dep == "amod" and not head.child("nummod") and head.tag == "NN")
    return head.word in ("ago", "old", "earlier", "later") and child.dep == "npadvmod"


def is_idiom(verb: Node, noun: Node) -> bool:
    """As in "take issue"."""
    return is_light(verb, noun) and not noun.having("det", "poss", "compound", "amod")


def is_light(verb: Node, noun: Node) -> bool:
    """As in "take place" and "play a role", where "something" cannot stand for the noun."""
    light = verb.lemma in _LIGHT_VERBS and noun.pos == "NOUN"
    return light and lexicon().noun_class(noun.lemma) not in _TANGIBLE


def needs_owner(noun: Node) -> bool:
    """Its "his" or "their" cannot become "the": a mother, a home."""
    return noun.pos == "NOUN" and (noun.lemma in _OWNED or lexicon().is_person(noun.lemma))


def _fits(clause: Node, stand_in: Match) -> bool:
    """English has "someone who" and "something that", and no "something who"."""
    opening = clause.subtree()[0]
    wrong = "who" if stand_in.text == "something" else "which"
    return opening.word != wrong


def _is_inverted(child: Node) -> bool:
    head = child.head
    after = head is not None and head.dep == "appos" and child.index > head.index
    return after and not child.marks_before and child.dep in ("amod", "compound", "nmod")


def _is_misplaced(child: Node) -> bool:
    """The parser hung it where it cannot belong, and it would end up beside the wrong word."""
    head = child.head
    if not head:
        return False
    if head.is_noun and any(head.index < above.index < child.index for above in head.ancestors()):
        return True
    if child.dep == "appos":
        return head.pos == child.pos == "NOUN" and not child.child("det", "poss")
    doubled = child.dep == "ccomp" and child.child("mark") and head.child("dobj")
    return bool(doubled) and not share(frame(head), CLAUSE)


def completes(child: Node) -> bool:
    return child.dep == "dobj" or (slot(child) is not None and child.word not in _ADJUNCTS)


def is_intransitive(verb: Node) -> bool:
    objects = verb.child("dobj", "ccomp", "xcomp", "auxpass", "attr")
    # A noun phrase right after it is its object, wherever the parser put that.
    following = [n for n in verb.sentence[verb.index + 1 : verb.index + 2] if not n.marks_before]
    misparsed = any(
        (n.is_noun or n.pos == "DET") and n.entity not in ("DATE", "TIME") for n in following
    )
    return verb.is_verb and not (objects or misparsed or is_passive(verb) or verb.dep == "relcl")
