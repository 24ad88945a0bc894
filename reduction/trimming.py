"""The system `trim`: the rewriter's tagger rates each word, and the likeliest are kept.

A word is only ever kept together with all that it needs: its syntactic head, what grammar
requires of it, and whatever qualifies its claim.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean

from generation.english import word_set
from reduction.mining.sentence import Sentence, parse
from reduction.rules import guards
from reduction.rules.catalogue import check_ratio
from reduction.rules.deletion import Reduction, reduction
from reduction.rules.punctuation import quotation_marks, with_punctuation
from reduction.rules.qualifiers import qualifiers
from reduction.rules.spans import Tree, reported_clause

REASON = "the model"

_REQUIRED = word_set(
    "nsubj nsubjpass expl aux auxpass det pobj pcomp prt case dobj attr acomp xcomp oprd"
)


def trim(texts: Sequence[str], ratio: float | None = None) -> list[Reduction]:
    """`ratio` is the share of words to keep. Without it, the model decides."""
    from generation.rewriter.model import tagger

    check_ratio(ratio)
    sentences = list(parse(texts))
    by_character = tagger().chances([sentence.text for sentence in sentences])
    return [
        shorten(sentence, [chances[t.start : t.end].mean() for t in sentence.tokens], ratio)
        for sentence, chances in zip(sentences, by_character, strict=True)
    ]


def shorten(sentence: Sentence, chances: Sequence[float], ratio: float | None) -> Reduction:
    """`chances` gives each token's chance of being kept."""
    tree = Tree(sentence)
    steps = list(_ever_longer_versions(tree, chances))
    if not steps:
        return reduction(sentence, [], 0)
    if ratio:
        wanted = ratio * sentence.count_words(tree.words)
        kept = min(steps, key=lambda s: abs(sentence.count_words(s) - wanted))
    else:
        expected = sum(chances[i] for i in tree.words)  # It goes for the best expected F1.
        kept = max(steps, key=lambda s: sum(chances[i] for i in s) / (len(s) + expected))
    gone = [position for position in tree.words if position not in kept]
    marks = quotation_marks(sentence)
    if gone and marks and fmean(chances[mark] for mark in marks) < 0.5:
        gone += marks
    return reduction(sentence, with_punctuation(tree, dict.fromkeys(gone, REASON)), 0)


def _ever_longer_versions(tree: Tree, chances: Sequence[float]) -> Iterator[frozenset[int]]:
    """Ever fuller versions, each adding the group of words with the best mean chance."""
    groups = _groups(tree)
    kept: frozenset[int] = frozenset()
    while additions := [group - kept for group in groups if not group <= kept]:
        best = max(additions, key=lambda added: fmean(chances[i] for i in added))
        kept |= best
        if not guards.breaks_article(tree.tokens, {*tree.words} - kept):
            yield kept


def _groups(tree: Tree) -> list[frozenset[int]]:
    """Each word with all the words that it needs, directly or not."""
    needs: list[set[int]] = [set() for _ in tree.tokens]
    for word, needed in _dependencies(tree):
        needs[word].add(needed)
    groups = []
    for word in tree.words:
        group, waiting = {word}, [word]
        while waiting:
            new = needs[waiting.pop()] - group
            group |= new
            waiting += new
        groups.append(frozenset(group.intersection(tree.words)))
    return list(dict.fromkeys(groups))


def _dependencies(tree: Tree) -> Iterator[tuple[int, int]]:
    tokens, qualified = tree.tokens, set()
    for qualifier in qualifiers(tokens):
        qualified.add(qualifier.host)
        yield from ((qualifier.host, needed) for needed in qualifier.needed(tree.below))
    for at, token in enumerate(tokens):
        if token.head in qualified or at != reported_clause(tree, token.head):
            yield at, token.head
        if _is_required(tree, at):
            yield token.head, at
        if token.dep == "conj":
            conjunctions = [
                i for i in tree.children[token.head] if tokens[i].dep == "cc" and i < at
            ]
            yield from (pair for i in conjunctions[-1:] for pair in ((at, i), (i, at)))
        if _is_loose_conjunction(tree, at):
            yield from (pair for i in (at - 1, at + 1) for pair in ((at, i), (i, at)))
        if not tree.sentence.can_cut(at) or token.entity.startswith("I-"):
            yield from ((at, at - 1), (at - 1, at))


def _is_loose_conjunction(tree: Tree, at: int) -> bool:
    """It stands between two words, and the parser has not found what it joins."""
    token, around = tree.tokens[at], tree.tokens[max(at - 1, 0) : at + 2]
    joined = any(tree.tokens[i].dep == "conj" for i in tree.children[token.head])
    return token.dep == "cc" and not joined and sum(t.is_word for t in around) == 3


def _is_required(tree: Tree, at: int) -> bool:
    """Whether its head is ungrammatical without it, or names something else."""
    token = tree.tokens[at]
    head = tree.tokens[token.head]
    match token.dep:
        case "mark":
            return not guards.is_optional(tree.tokens, tree.children, at)
        case "prep":  # The "to" of "owing to".
            others = {tree.tokens[i].dep for i in tree.children[token.head]}
            return head.dep == "prep" and others.isdisjoint(("pobj", "pcomp"))
        case "compound":  # The "real" of "real estate agent".
            return head.dep in ("compound", "nmod")
        case "conj":  # What makes a subject plural, where its verb shows that.
            verbs = (tree.tokens[i] for i in (head.head, *tree.children[head.head]))
            plural = any(verb.tag == "VBP" or verb.word == "were" for verb in verbs)
            return plural and head.dep.startswith("nsubj") and head.tag not in ("NNS", "NNPS")
        case "amod" | "advmod":  # "The largest port" is not "the port".
            return token.tag in ("JJS", "RBS") or token.entity.endswith("ORDINAL")
    return token.dep in _REQUIRED or token.tag == "PRP$"
