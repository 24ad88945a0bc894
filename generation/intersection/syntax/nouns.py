"""Noun phrases: the article that fits what is left, and stand-ins for one that is not shared."""

from generation.intersection.inflection import is_plural, pronoun_for
from generation.intersection.ontology import is_person
from generation.intersection.syntax import scope
from generation.intersection.syntax.matching import AGED, Match
from generation.intersection.syntax.phrases import Phrase, Word, added, copied
from generation.intersection.syntax.roles import AGENT, SUBJECT, is_partitive, is_pronoun
from generation.intersection.syntax.stance import is_report
from generation.intersection.syntax.tree import Node
from generation.intersection.syntax.valency import ARTICLE, INDEFINITE, share
from generation.intersection.wordclasses import word_set
from generation.language.lexicon import Lexicon

PLACEHOLDER_COST, _THING_COST = 0.7, 1.2
_MASS = 0.02  # A noun that has "a" more seldom than this is not counted: "testing".
_COUNTED = word_set("others dozens scores hundreds thousands more many several")
_INSTITUTIONS = word_set("university college school hospital airport street county city bank park")
_DEFINITE = word_set("the this that these those both")


def stand_in(node: Node, holder: Node | None, role: str | None, lexicon: Lexicon) -> Match:
    """What is true of two different fillers of one place: a pronoun if either is, or "someone"."""
    pronouns = [noun for noun in (node, holder) if noun and is_pronoun(noun)]
    if holder and len(pronouns) == 1 and pronouns[0].word not in ("i", "me", "we", "us", "you"):
        return Match(holder, pronoun_for(pronouns[0].word, node.token), False, 0.3)
    if holder and {node.word, holder.word} in ({"it", "they"}, {"it", "them"}):
        return Match(holder, node.word, False, 0.3)  # One body, seen as one or as many.
    nouns = [noun for noun in (node, holder) if noun]
    speaks = node.head is not None and role == AGENT and is_report(node.head)
    able = [_can_act(noun, lexicon) for noun in nouns]
    persons = [noun for noun in nouns if is_person(noun.token, lexicon)]
    if holder and persons and (age := _shared_age(node, holder)):
        return Match(holder, age, False)
    own = node in persons and (not holder or _can_act(holder, lexicon) or _is_count(holder))
    if role == AGENT:
        people = speaks or own or all(able) or any(noun.pos == "PROPN" for noun in persons)
    else:
        named = any(noun.pos != "NOUN" for noun in persons)
        counted = persons and all(noun in persons or _is_count(noun) for noun in nouns)
        people = own or (named and all(able)) or bool(counted)
    if people and persons and all(is_plural(noun.token) or _is_count(noun) for noun in nouns):
        return Match(holder or node, "people", False, PLACEHOLDER_COST)  # It can keep its number.
    if holder and all(map(_is_count, nouns)):
        return Match(holder, "some", False, PLACEHOLDER_COST)
    if people:
        return Match(holder or node, "someone", False, PLACEHOLDER_COST)
    return Match(holder or node, "something", False, _THING_COST)


def _shared_age(node: Node, holder: Node) -> str | None:
    """The "a 10-year-old" of "a 10-year-old girl" and "10-year-old Ann Lee"."""
    ours, theirs = ({f"a {child.text}" for child in noun.children} for noun in (node, holder))
    single = not is_plural(node.token) and not is_plural(holder.token)
    return next(filter(AGED.fullmatch, ours & theirs), None) if single else None


def _is_count(noun: Node) -> bool:
    number = noun.pos == "NUM" and noun.entity not in ("MONEY", "PERCENT", "DATE")
    return number or noun.word in _COUNTED or noun.span.text.isdigit()


def _can_act(noun: Node, lexicon: Lexicon) -> bool:
    if noun.pos in ("PROPN", "NUM") or is_partitive(noun) or is_person(noun.token, lexicon):
        return True
    if noun.word == "those" and any(node.word == "who" for node in noun.subtree()):
        return True
    kinds = [sense.lexname() for sense in lexicon.senses(noun.lemma, "NOUN")]
    return "noun.group" in kinds[:1] or "noun.person" in kinds[:4]


def determiner(node: Node, match: Match, kept: list[Node], weakened: bool) -> Phrase:
    """The determiner for a noun that keeps these dependents. `weakened` takes its quantifier."""
    if any(child.dep == "poss" for child in kept):
        return Phrase()
    plural = is_plural(node.token)
    own = node.having("predet", "det")
    if not own and node.dep == "conj" and not plural and node.pos == "NOUN":
        return Phrase()
    theirs = match.other.having("predet", "det", "poss")
    if weakened:
        if (plural and node.pos != "PROPN") or node.pos == "NUM":
            vague = node.dep in SUBJECT and not any(child.dep == "nummod" for child in kept)
            return added("some") if vague else Phrase()
        return added("the" if node.pos == "PROPN" else "a")
    if node.pos == "PROPN":
        bare = (
            node.entity in ("PERSON", "GPE") and not theirs and len(kept) < len(node.children) - 1
        )
        if bare or not own:
            needed = node.child("poss") and (theirs or node.entity not in ("PERSON", "GPE"))
            return added("the") if needed and not bare else Phrase()
    counted = any(child.dep == "nummod" and child.index < node.index for child in kept)
    if own and [det.word for det in own] == [det.word for det in theirs]:
        return copied(*own)
    if any(scope.is_negative(det) or det.tag in ("WDT", "WP$") for det in own):
        return copied(*own)

    lost = [child for child in node.having("poss", "nummod") if child not in kept]
    if not own and not lost and node.tag == "NN" and node.dep not in ("compound", "nmod", "appos"):
        # A headline's noun, or one that a name made definite, takes the other sentence's article.
        articles = [det.word for det in theirs if det.word in ("a", "the")]
        named = any(child.pos == "PROPN" for child in node.children if child not in kept)
        if named and node.word in _INSTITUTIONS and not articles:
            return added("a")  # "at Porto airport"
        headline = not node.sentence[-1].marks_after
        if (headline or named) and not theirs and share(f"{node.word} singular", ARTICLE) > 0.8:
            return added("a")
        return added(*articles[:1]) if named or headline else Phrase()
    if not own and not any(child.dep == "poss" or not plural for child in lost):
        return Phrase()
    definite = any(det.word in _DEFINITE for det in own) or bool(node.child("poss"))
    indefinite = any(det.word in ("a", "another", "some") for det in theirs)
    ranked = scope.quantifier(node) in kept or node.pos == "PROPN"
    if definite and (ranked or not indefinite):
        their_bare = not theirs and plural and match.other.tag == "NNS" and not counted
        return Phrase() if their_bare and not ranked and len(kept) < 2 else _article("the", own)
    if node.pos == "NUM" or (plural and not any(det.word == "a" for det in own)):
        return Phrase()
    if any(det.word == "some" for det in own) or (plural and not kept):
        return Phrase()
    return _article("a", own) if is_countable(node) or any(d.word == "a" for d in own) else Phrase()


def is_countable(noun: Node) -> bool:
    return share(f"{noun.word} singular", INDEFINITE, if_rare=1) > _MASS


def number(noun: Node, phrase: Phrase) -> bool | None:
    """Whether a pruned subject is plural; None if that is as it was."""
    if phrase.words and phrase.words[0].text in ("someone", "something"):
        return False
    joined = any(node.word == "and" for node in noun.subtree())
    if phrase.plural is None and joined and all(word.text != "and" for word in phrase.words):
        return is_plural(noun.token)
    return phrase.plural


def _article(text: str, own: list[Node]) -> Phrase:
    same = next((det for det in own if det.word == text), None)
    return copied(same) if same else Phrase((Word(text),))


def without_stranded(
    node: Node, other: Node, chosen: dict[Node, Phrase]
) -> dict[Node, Phrase] | None:
    """Drop what only made sense beside something that has gone; None if the noun itself did."""
    if node.entity == "PERSON":
        titles = [child for child in node.having("compound", "nmod") if child.entity != "PERSON"]
        if scope.hedges(node) != scope.hedges(other) or (titles and titles[-1] not in chosen):
            return {c: p for c, p in chosen.items() if c.index > node.index or c.entity == "PERSON"}
    elif node.tag == "NNP" and not node.child("det") and not chosen:
        # Two names that only end alike, such as two universities or two Koreas.
        named = [noun.entity and noun.child("compound", "prep") for noun in (node, other)]
        vague = node.word in _INSTITUTIONS or (node.entity == "GPE" and other.child("compound"))
        if all(named) and node.dep != "compound" and vague:
            return None
    return chosen
