"""The prepositions and conjunctions that introduce phrases, and how two of them compare."""

from generation.intersection.syntax.paths import earlier_conjuncts
from generation.intersection.syntax.tree import Node
from generation.intersection.wordclasses import word_set

# Connectives that can stand for one another.
_ALIKE = [
    word_set("in at on during inside within into along across throughout aboard"),
    word_set("about on over regarding concerning"),
    word_set("of from in at for"),
    word_set("to for into toward towards"),
    word_set("with by through using via"),
    word_set("to with"),
    word_set("after following"),
    word_set("as while when during amid"),
    word_set("because since as due"),
    word_set("although though while despite"),
    word_set("including like as"),
    word_set("near outside off"),
    word_set("of about"),
    word_set("with of"),
    word_set("with between against"),
]
# These say little that a compound, a possessive or an object would not.
PLAIN = word_set("of in at on for to with by from as during about over when while that")
_OPPOSED = [
    (word_set("before until"), word_set("after since following")),
    (word_set("to into toward towards"), word_set("from")),
    (word_set("for with"), word_set("against")),
    (word_set("over above"), word_set("under below")),
    (word_set("in inside within"), word_set("outside")),
    (word_set("because since due"), word_set("although though despite")),
]


def connective(node: Node) -> str | None:
    """The preposition or conjunction that introduces a phrase."""
    node = [node, *earlier_conjuncts(node)][-1]
    if node.head and node.dep in ("pobj", "pcomp"):
        above = node.head.head  # "because of"
        return above.word if above and node.head.dep == "pcomp" else node.head.word
    marks = [
        c for c in node.children if c.dep == "mark" or (c.tag == "WRB" and node.dep == "advcl")
    ]
    return marks[0].word if marks else None


def likeness(word: str, twin: Node) -> str:
    """How our connective compares with that of the phrase's counterpart."""
    if twin.dep == "compound" and twin.head and connective(twin.head) == word:
        return "same"  # "into rehab" and "into a rehab facility"
    theirs = connective(twin)
    if theirs is None or word == theirs:
        return "same" if theirs else "none there"
    return "alike" if any(word in group and theirs in group for group in _ALIKE) else "different"


def are_opposed(first: str | None, second: str | None) -> bool:
    if first != second and "without" in (first, second):
        return True
    return any(
        (first in one and second in another) or (first in another and second in one)
        for one, another in _OPPOSED
    )
