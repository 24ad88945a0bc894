"""Making a clause stand alone: a subject and a tense for its verb."""

from dataclasses import replace

from generation.intersection.inflection import is_plural
from generation.intersection.syntax import realizer, roles, scope
from generation.intersection.syntax.dependents import argument
from generation.intersection.syntax.matching import Match
from generation.intersection.syntax.phrases import Phrase, Word, added, best, copied
from generation.intersection.syntax.search import Search
from generation.intersection.syntax.stance import is_report, is_spliced, nearest_sources, sources
from generation.intersection.syntax.tree import Node


def statement(
    verb: Node, match: Match, search: Search, without: tuple[Node, ...] = ()
) -> Phrase | None:
    """The verb's clause as a sentence, if it can be one."""
    subject, own = roles.subject(verb), verb.child(*roles.SUBJECT)
    relatives = list(filter(roles.is_fronted, verb.children))
    if not _can_stand_alone(verb, relatives):
        return None
    if verb.child("ccomp") and is_report(verb) and not without:
        return None  # Its content is a clause of its own, with this as the source.
    if not (phrase := search.phrase(verb, match, (*without, *relatives, *ties(verb)))):
        return None
    if verb.child("expl"):
        return phrase
    if not subject:
        return None

    if verb.pos == "AUX" and verb.lemma != "be":
        return None  # "the way that a child would"
    gap = roles.has_object_gap(verb) or any(child.dep == "dobj" for child in relatives)
    if gap and verb.head:
        moved = argument(search, verb.head, verb, match.other, roles.PATIENT, True, (verb,))
        if not moved:
            return None
        phrase = _inserted(phrase, moved, after=verb)
    if subject is own and not roles.is_finite(verb):
        vague = {"someone": False, "something": False, "people": True}
        number = next((vague.get(w.text) for w in phrase.words if w.node is subject), None)
        return _tensed(verb, match, phrase, subject, number)
    if subject is own:
        return best([phrase, _with_antecedent(verb, match, search, phrase)])

    if _dangles(verb) and (_dangles(match.other) or not match.other.is_verb):
        return None
    outer = tuple(c for c in subject.children if c is verb or c in verb.ancestors())
    role = roles.subject_role(verb)
    if not (doer := argument(search, subject, verb, match.other, role, True, outer)):
        return None
    shared = [aux for aux in roles.auxiliaries(verb) if aux.head is not verb and aux.tag != "TO"]
    phrase = copied(*shared) + _paired_verb(verb, search) + _from_the_verb(verb, phrase)
    if not roles.is_finite(verb):
        phrase = _tensed(verb, match, phrase, subject, doer.plural)
    elif doer.plural is not None or (subject.dep == "conj" and subject.tag == "NN"):
        phrase = realizer.agreeing(phrase, [*roles.auxiliaries(verb), verb], bool(doer.plural))
    return (_as_subject(doer, subject) + phrase).charged(0.1 if verb.dep == "conj" else 0.3)


def _with_antecedent(verb: Node, match: Match, search: Search, phrase: Phrase) -> Phrase | None:
    """The clause with the noun that its "they" or "she" takes up, if both sentences have it."""
    pronoun = verb.child(*roles.SUBJECT)
    noun = roles.antecedent(pronoun) if pronoun else None
    if not noun or not search.matcher(noun) or phrase.words[0].node is not pronoun:
        return None
    if any(roles.subject(said) is noun for said in nearest_sources(verb)):
        return None  # The source names it: "Ann said that she left".
    outer = tuple(child for child in noun.children if child in verb.ancestors())
    role = roles.subject_role(verb)
    doer = argument(search, noun, verb, match.other, role, False, outer)
    if not doer or doer.score <= 0:
        return None
    return search.doubted(doer + replace(phrase, words=phrase.words[1:]), ("antecedent",))


def _paired_verb(verb: Node, search: Search) -> Phrase:
    """The "shot and" of "shot and killed him", if the other sentence pairs the two as well."""
    first = verb.first_conjunct
    if first.index != verb.index - 2 or not verb.child("dobj") or first.tag != verb.tag:
        return Phrase()
    if scope.is_disjunct(verb):
        return Phrase()
    twins = {match.other.first_conjunct for match in search.matcher(verb)}
    paired = (m for m in search.matcher(first) if m.other.first_conjunct in twins and m.exact)
    return next((search.word(first, match) + added("and") for match in paired), Phrase())


def _can_stand_alone(verb: Node, relatives: list[Node]) -> bool:
    own, following, first = verb.child(*roles.SUBJECT), verb.child("conj"), verb.first_conjunct
    if following and following.index == verb.index + 2 and following.child("dobj"):
        return False  # Its object is the next verb's: "arrested and charged him".
    if own and own.index > verb.index and not is_report(verb):
        return False  # "as did the others"
    if verb.head is None and roles.is_infinitive(verb):
        return False  # A headline: "Council to vote".
    nominal = not first.is_verb or (roles.is_finite(first) and verb.tag == "VBG")
    if not own and first is not verb and not roles.is_finite(verb) and nominal:
        return False  # Coordinated with a noun: "charged with theft and tampering".
    later = [n for child in verb.children if child.index > verb.index for n in child.subtree()]
    if any(roles.is_relative(node) and node.index < verb.index for node in later):
        return False  # "what she wanted to do"
    if own in relatives and roles.subject(verb) is own:
        return False  # "whose father"
    return all(child.dep in (*roles.SUBJECT, "advmod", "dobj") for child in relatives)


def _dangles(verb: Node) -> bool:
    """A passive participle after its clause, which may describe any noun before it."""
    first = verb.first_conjunct
    late = first.head is not None and first.index > first.head.index
    return late and first.dep == "advcl" and roles.is_passive(verb) and not roles.is_finite(verb)


def ties(verb: Node) -> list[Node]:
    """The dependents that only tie a clause to the rest of its sentence."""
    marks = verb.having("mark")
    return [
        child
        for child in verb.children
        if any(child.index <= mark.index for mark in marks)
        or child in sources(verb)
        or is_spliced(child)
        or (child.dep == "aux" and child.tag == "TO")
        or (child.dep in ("dep", "npadvmod") and ":" in child.subtree()[-1].marks_after)
    ]


def _as_subject(phrase: Phrase, node: Node) -> Phrase:
    cases = {"him": "he", "her": "she", "them": "they", "us": "we", "me": "I"}
    words = [
        replace(word, text=cases.get(word.text, word.text)) if word.node is node else word
        for word in phrase.words
    ]
    return replace(phrase, words=tuple(words))


def _from_the_verb(verb: Node, phrase: Phrase) -> Phrase:
    """Without the adjuncts that would come between a borrowed subject and its verb."""
    fronted = {
        node
        for child in verb.children
        if child.index < verb.index and child.dep in ("prep", "advcl", "npadvmod")
        for node in child.subtree()
    }
    words = [word for word in phrase.words if word.node not in fronted]
    start = next(n for n, word in enumerate(words) if word.node)
    return replace(phrase, words=tuple(words[start:]))


def _inserted(phrase: Phrase, extra: Phrase, after: Node) -> Phrase:
    at = next(n for n, word in enumerate(phrase.words) if word.node is after) + 1
    return replace(phrase + extra, words=phrase.words[:at] + extra.words + phrase.words[at:])


def _tensed(verb: Node, match: Match, phrase: Phrase, subject: Node, plural: bool | None) -> Phrase:
    """Give a participle or an infinitive the tense of the clause that it stood in."""
    if plural is None:
        listed = phrase.nodes.intersection(roles.referents(subject))
        several = any(number.word != "1" for number in subject.having("nummod"))
        plural = is_plural(subject.token) or several or any(n.dep == "conj" for n in listed)
    tensed = [n for n in (match.other, *verb.ancestors()) if n.is_verb and roles.is_finite(n)]
    chain = [*roles.auxiliaries(tensed[0]), tensed[0]] if tensed else []
    past = not chain or chain[0].tag == "VBD" or chain[0].lemma == "have"
    first = next(aux for aux in [*roles.auxiliaries(verb), verb] if aux.tag != "TO")
    words = []
    for word in phrase.words:
        if word.node is not first:
            words.append(word)
        elif first is verb and (
            roles.is_passive(verb)
            or (verb.tag == "VBG" and not verb.child("dobj", "prep", "prt", "xcomp", "ccomp"))
        ):
            words += [Word(realizer.finite_form("be", past=past, plural=plural)), word]
        else:
            words.append(realizer.reinflected(word, past=past, plural=plural))
    return replace(phrase, words=tuple(words)).charged(0.2)
