"""From news articles to events, each with groups of sentences that report the same thing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import combinations, islice
from urllib.parse import urlsplit

from evalsite.core.wording import amount
from evalsite.corpora.files import MAX_SENTENCES
from evalsite.corpora.records import SourceRecord
from reduction.mining import matching
from reduction.mining.cleaning import boilerplate, fingerprint, sentences
from reduction.mining.cluster import cluster
from reduction.mining.news import Document, outlet_key
from reduction.mining.paraphrases import SENTENCES_A_DOCUMENT

# Two articles are versions of one text if they share this much of the shorter one's sentences.
REPRINTED_SHARE = 0.4


@dataclass(frozen=True)
class Article:
    """`name` is its address, or else its title, or else its number."""

    outlet: str
    name: str
    title: str


@dataclass(frozen=True)
class Statement:
    """A sentence, with the article that it is from."""

    text: str
    article: Article


@dataclass(frozen=True)
class Event:
    """Of the sentences that are in no group, another outlet has a copy of the `similar` ones, or
    something related. It has nothing like the `unmatched` ones."""

    cluster: str
    articles: list[Article]
    groups: list[list[Statement]]
    similar: list[Statement]
    unmatched: list[Statement]

    @property
    def outlet_count(self) -> int:
        return len({outlet_key(article.outlet) for article in self.articles})


def find_events(documents: Sequence[Document]) -> Iterator[Event]:
    """One for each topic, whether it has groups or not."""
    clusters = cluster(documents)
    recurring = boilerplate([documents[at] for at in members] for members in clusters)
    taken = Counter[str]()
    for members in clusters:
        given = documents[members[0]].cluster
        taken[given] += 1
        name = given if taken[given] == 1 else f"{given} ({taken[given]})"
        articles = [(_article(documents[at], at + 1), documents[at].text) for at in members]
        yield _event(name if given else f"event {taken[given]}", articles, recurring)


def summary(events: Sequence[Event]) -> str:
    groups = amount(sum(len(event.groups) for event in events), "group")
    found = amount(sum(bool(event.groups) for event in events), "event")
    articles = amount(sum(len(event.articles) for event in events), "distinct article")
    return f"Found {groups} of sentences on {found}, in {articles}."


def as_sources(events: Iterable[Event]) -> list[SourceRecord]:
    """A numbered source for each group. All have the columns that the largest group needs."""
    groups = [(event.cluster, group) for event in events for group in event.groups]
    places = range(1, max((len(group) for _, group in groups), default=0) + 1)
    empty = {f"{column}{n}": "" for n in places for column in ("outlet", "article")}
    sources = []
    for number, (name, group) in enumerate(groups, 1):
        cells = {"cluster": name, **empty}
        for n, statement in enumerate(group, 1):
            cells |= {f"outlet{n}": statement.article.outlet, f"article{n}": statement.article.name}
        sources.append(SourceRecord(str(number), tuple(each.text for each in group), cells))
    return sources


def _article(document: Document, number: int) -> Article:
    try:
        host = urlsplit(document.url if "//" in document.url else f"//{document.url}").hostname
    except ValueError:
        host = None
    name = document.url or document.title or str(number)
    return Article(document.outlet or host or str(number), name, document.title)


def _event(name: str, texts: Sequence[tuple[Article, str]], recurring: Set[int]) -> Event:
    statements, terms, owners = [], [], []
    for owner, (article, text) in enumerate(texts):
        own = dict.fromkeys(islice(sentences(text), SENTENCES_A_DOCUMENT))
        for position, sentence in enumerate(s for s in own if fingerprint(s) not in recurring):
            statements.append(Statement(sentence, article))
            terms.append(matching.Terms.of(sentence, position))
            owners.append(owner)
    outlets = [outlet_key(each.article.outlet) for each in statements]

    scores, copies = {}, set()
    for a, b, cosine in matching.similar_pairs(terms):
        if outlets[a] == outlets[b]:
            continue
        if matching.is_copy(terms[a], terms[b]):
            copies.add((a, b))
        elif (score := matching.score(terms[a], terms[b], cosine)) >= matching.RELATED:
            scores[a, b] = score
    related = {at for pair in (*scores, *copies) for at in pair}
    reprints = _reprints(copies, owners)
    scores = {(a, b): v for (a, b), v in scores.items() if (owners[a], owners[b]) not in reprints}
    groups = _groups(scores)
    return Event(
        name,
        [article for article, _ in texts],
        [[statements[at] for at in group] for group in groups],
        [statements[at] for at in sorted(related.difference(*groups))],
        [each for at, each in enumerate(statements) if at not in related],
    )


def _reprints(copies: Set[tuple[int, int]], owners: Sequence[int]) -> set[tuple[int, int]]:
    """The pairs of articles that are versions of one text, such as an agency's report."""
    lengths = Counter(owners)
    shared = Counter((owners[a], owners[b]) for a, b in copies)
    return {
        pair
        for pair, count in shared.items()
        if count > 1 and count >= REPRINTED_SHARE * min(lengths[owner] for owner in pair)
    }


def _groups(scores: dict[tuple[int, int], float]) -> list[list[int]]:
    """Agglomerative clustering, best matches first, in which every two of a group have a score.

    Sentences of one outlet have none, so a group has at most one sentence from each outlet.
    """
    group_of: dict[int, list[int]] = {}
    least = min(matching.MATCH, max([matching.BEST_MATCH, *scores.values()]))
    matches = (pair for pair, score in scores.items() if score >= least)
    for a, b in sorted(matches, key=scores.__getitem__, reverse=True):
        merged = sorted({*group_of.get(a, [a]), *group_of.get(b, [b])})
        if len(merged) <= MAX_SENTENCES and all(pair in scores for pair in combinations(merged, 2)):
            group_of |= dict.fromkeys(merged, merged)
    return sorted(group for at, group in group_of.items() if at == group[0])
