"""Who does what to whom, and from where to where."""

from collections.abc import Iterator
from itertools import combinations

from spacy.tokens import Token

from generation.english import word_set
from generation.intersection.wordclasses import lemma
from generation.rewriter.vetoes.comparison import Comparison, children, is_content_word, key, keys

_MUTUAL = word_set("be meet marry join face play fight match resemble include involve become")
_OPPOSED = (
    (word_set("before until"), word_set("after since following")),
    (word_set("to into toward towards"), word_set("from")),
    (word_set("for"), word_set("against")),
    (word_set("with"), word_set("without")),
    (word_set("over above"), word_set("under below")),
    (word_set("inside within"), word_set("outside")),
    (word_set("because"), word_set("although though despite")),
)


def arguments(verb: Token) -> dict[str, list[Token]]:
    """The nouns in each role, whatever the verb's voice."""
    agents = [noun for by in children(verb, "agent") for noun in children(by, "pobj")]
    subjects = children(verb, "nsubj") + agents
    if not subjects and verb.dep_ == "conj" and not children(verb, "nsubjpass", "auxpass"):
        subjects = children(verb.head, "nsubj") if verb.tag_ == verb.head.tag_ else []
    recipients = [noun for to in children(verb, "dative") for noun in children(to, "pobj") or [to]]
    found = {
        "agent": subjects,
        "object": children(verb, "dobj", "nsubjpass"),
        "recipient": recipients,
    }
    for link in children(verb, "prep"):
        if link.lower_ in ("to", "from", "on", "against", "at") and link.i > verb.i:
            found["recipient"] += children(link, "pobj")
    return {
        role: [member for noun in nouns for member in (noun, *noun.conjuncts)]
        for role, nouns in found.items()
    }


def _names(nouns: list[Token]) -> set[str]:
    """The words by which these nouns may be taken up."""
    found = [*nouns, *(t for noun in nouns for t in children(noun, "appos"))]
    found += [t for noun in found for t in children(noun, "compound") if noun.pos_ == "PROPN"]
    return keys(filter(is_content_word, found))


def _verbs(pair: Comparison) -> Iterator[tuple[Token, Token]]:
    for verb, matches in pair.matches.items():
        if verb.pos_ == matches[0].pos_ == "VERB" and len(matches) == 1:
            yield verb, matches[0]


def swapped_arguments(pair: Comparison) -> Iterator[str]:
    for verb, match in _verbs(pair):
        ours, theirs = arguments(verb), arguments(match)
        for role, other in combinations(ours, 2):
            crossed = [
                _names(ours[a]) & _names(theirs[b]) - _names(theirs[a])
                for a, b in ((role, other), (other, role))
            ]
            if all(crossed) and lemma(verb) not in _MUTUAL:
                yield f"has “{ours[role][0]}” and “{ours[other][0]}” the other way round"
    for than, matches in pair.matches.items():
        if than.lower_ == "than" and len(matches) == 1:
            (high, low), (their_high, their_low) = _compared(than), _compared(matches[0])
            if high & their_low - their_high and low & their_high - their_low:
                yield "makes the comparison the other way round"


def _compared(than: Token) -> tuple[set[str], set[str]]:
    subjects = next(filter(None, (children(t, "nsubj") for t in than.ancestors)), [])
    sides = subjects, children(than, "pobj")
    high, low = (
        keys(t for noun in side for t in noun.subtree if is_content_word(t)) for side in sides
    )
    return high, low


def other_arguments(pair: Comparison) -> Iterator[str]:
    """The source has our doer as the taker, or our party with the verb's neighbour in a list."""
    for verb, match in _verbs(pair):
        theirs = arguments(match)
        for role, nouns in arguments(verb).items():
            others = theirs[role]
            if not others or not all(map(is_content_word, [*nouns, *others])):
                continue
            if _names(nouns) & keys(t for other in others for t in other.subtree):
                continue
            elsewhere = [n for other in match.conjuncts for n in arguments(other)[role]]
            elsewhere = [] if any(map(pair.is_dropped, others)) else elsewhere
            if _names(nouns) & _names(elsewhere + (theirs["recipient"] if role == "agent" else [])):
                yield f"has “{match}” with “{others[0]}”, not with “{nouns[0]}”"


def _connective(word: Token) -> Token | None:
    if word.dep_ in ("pobj", "pcomp"):
        return word.head
    return next(iter(children(word, "mark")), None)


def opposed_connectives(pair: Comparison) -> Iterator[str]:
    for word, matches in pair.matches.items():
        ours, theirs = _connective(word), _connective(matches[0])
        if not (ours and theirs and len(matches) == 1):
            continue
        heads = [t.head if t.dep_ != "mark" else t.head.head for t in (ours, theirs)]
        opposed = any(
            ours.lower_ in one and theirs.lower_ in other
            for sides in _OPPOSED
            for one, other in (sides, sides[::-1])
        )
        if opposed and key(heads[0]) == key(heads[1]):
            yield f"has “{theirs.lower_}” where this has “{ours.lower_}”"
