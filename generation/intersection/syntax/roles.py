"""Who does what to whom, whatever the voice and however the clause is embedded."""

from generation.intersection.inflection import PRONOUNS, is_plural
from generation.intersection.ontology import is_person
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import lexicon

SUBJECT = ("nsubj", "nsubjpass", "csubj", "csubjpass")
AUXILIARY = ("aux", "auxpass")
AGENT, PATIENT = "agent", "patient"

_PARTITIVES = word_set(
    "one some several many dozen hundred thousand million number pair couple group series total "
    "kind sort type lot score worth handful piece part percent % amount majority"
)


# A "warehouse building" is a warehouse, as a "warehouse door" is not.
_CLASSIFIERS = word_set(
    "building group organization company system facility equipment area process meeting list "
    "program stage level department"
)
_NAMING = word_set("name call identify know dub")


def is_relative(node: Node) -> bool:
    clause = next((above for above in node.ancestors() if above.is_verb), None)
    relative = node.tag in ("WDT", "WP", "WP$", "WRB") or (node.word == "that" and node.is_noun)
    return relative and clause is not None


def is_fronted(child: Node) -> bool:
    """It ties its verb to an outer clause, as "in which" does and "when they left" does not."""
    return (
        child.head is not None
        and child.index < child.head.index
        and any(
            is_relative(node) and next(a for a in node.ancestors() if a.is_verb) is child.head
            for node in child.subtree()[:2]
        )
    )


def is_pronoun(node: Node) -> bool:
    return node.pos == "PRON" and node.word in PRONOUNS


def is_partitive(node: Node) -> bool:
    counts = node.lemma in _PARTITIVES or node.pos == "NUM" or node.word.endswith("illion")
    return counts and any(child.word == "of" for child in node.children)


def is_classifier(node: Node) -> bool:
    return node.lemma in _CLASSIFIERS and node.child("compound") is not None


def auxiliaries(verb: Node) -> list[Node]:
    """The verb's own, or those it shares with an earlier conjunct: "will come and go"."""
    own = verb.having(*AUXILIARY)
    if own or verb.dep != "conj" or not verb.head or verb.child(*SUBJECT):
        return own
    return auxiliaries(verb.head) if verb.tag == verb.head.tag or verb.tag == "VB" else []


def is_finite(verb: Node) -> bool:
    return [*auxiliaries(verb), verb][0].tag in ("VBD", "VBZ", "VBP", "MD")


def is_past(verb: Node) -> bool:
    first = [*auxiliaries(verb), verb][0]
    return first.tag == "VBD" or (first is not verb and first.lemma == "have")


def is_infinitive(verb: Node) -> bool:
    return any(aux.tag == "TO" for aux in auxiliaries(verb))


def is_passive(verb: Node) -> bool:
    if helpers := auxiliaries(verb):
        return any(aux.dep == "auxpass" for aux in helpers)
    if verb.child("nsubjpass"):
        return True
    reduced = verb.first_conjunct.dep in (
        "acl",
        "advcl",
        "oprd",
        "relcl",
        "xcomp",
        "ccomp",
    ) and not verb.child("dobj")
    return verb.tag == "VBN" and reduced


def subject(verb: Node) -> Node | None:
    """The stated subject, or the one that is understood from the clause above."""
    own, head = verb.child(*SUBJECT), verb.head
    if own:
        return _antecedent(own)
    if not head or verb.child("expl"):
        return None
    if verb.dep in ("acl", "relcl"):
        return head
    if verb.dep in ("xcomp", "oprd") and (controller := head.child("dobj")):
        return controller
    if verb.dep in ("conj", "xcomp", "advcl", "pcomp", "oprd"):
        governor = next((above for above in verb.ancestors() if above.is_verb), None)
        return subject(governor) if governor else None
    return None


def _antecedent(node: Node) -> Node:
    clause = node.head.first_conjunct if node.head else None
    if clause and clause.dep == "relcl" and clause.head and is_relative(node):
        return clause.head
    return node


def antecedent(pronoun: Node) -> Node | None:
    """The subject of an earlier clause that a pronoun agrees with: "Ann left, and she"."""
    if pronoun.word not in ("he", "she", "it", "they"):
        return None
    for verb in list(pronoun.ancestors())[1:]:
        noun = verb.child(*SUBJECT)
        if noun and noun.index < pronoun.index and noun.pos in ("NOUN", "PROPN"):
            several = is_plural(noun.token) or noun.child("conj") is not None
            human = not several and is_person(noun.token, lexicon())
            fitting = ("they",) if several else ("he", "she") if human else ("it",)
            return noun if pronoun.word in fitting else None
    return None


def filler(verb: Node, role: str) -> Node | None:
    if not verb.is_verb:
        return None
    if is_passive(verb):
        by = verb.child("agent")
        return subject(verb) if role == PATIENT else by and by.child("pobj")
    if role == AGENT:
        return subject(verb)
    if direct := verb.child("dobj", "attr"):
        return _antecedent(direct)
    return verb.head if has_object_gap(verb) else None


def has_object_gap(verb: Node) -> bool:
    """As in "the bust Hepburn made"."""
    own = verb.child(*SUBJECT)
    stated = any(is_relative(node) for node in verb.subtree() if node.index < verb.index)
    full = verb.child("dobj", "attr", "ccomp", "xcomp", "acomp") or is_passive(verb)
    return verb.dep == "relcl" and own is not None and not stated and not full


def subject_role(verb: Node) -> str:
    return PATIENT if is_passive(verb) else AGENT


def referents(noun: Node) -> list[Node]:
    """The nodes that name the same thing as this one, or a member of it."""
    found = [noun]
    if noun.dep == "appos" and noun.head:
        found.append(noun.head)
    for node in found:
        found += [child for child in node.having("appos", "conj") if child not in found]
        if node.entity == "PERSON":
            found += node.having("compound", "nmod")
        elif node.pos == "PROPN":
            found += [child for child in node.having("compound", "nmod") if child.pos == "NOUN"]
        if is_classifier(node):
            found += node.having("compound")[-1:]
        if named := next((c for c in node.having("acl") if c.lemma in _NAMING), None):
            found += [name for name in named.subtree() if name.dep in ("pobj", "oprd")]
        if is_partitive(node):
            found += [whole for of in node.having("prep") for whole in of.having("pobj")]
    return found


def inner_nouns(noun: Node) -> list[Node]:
    """Nouns that can stand for the phrase around them: "the mayor, Ann Lee,", "a lot of wine"."""
    if not noun.is_noun or noun.dep in ("compound", "nmod", "nummod"):
        return []
    found = noun.having("appos")
    if noun.lemma != "one":
        found += [node for node in referents(noun)[1:] if node.dep in ("oprd", "pobj")]
        wholes = [n for of in noun.having("prep") if of.word == "of" for n in of.having("pobj")]
        if noun.head and noun.head.word in ("as", "including", "about"):
            found += wholes
        elif noun.head and noun.head.word == "in":
            found += [place for place in wholes if place.entity in ("GPE", "LOC")]
    return [n for n in dict.fromkeys(found) if noun in n.ancestors() and n.pos in ("NOUN", "PROPN")]
