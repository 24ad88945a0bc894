"""Grouping documents by topic, so that paraphrases are only sought where they are likely."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from reduction.mining.cleaning import fingerprint
from reduction.mining.news import Document, name_key

# Comparing sentences takes time in the square of a cluster's size.
MAX_CLUSTER = 100
NEIGHBOURS = 30
MIN_COSINE = 0.25
# News says what it is about at the top.
OPENING = 1_500


def cluster(documents: Sequence[Document]) -> list[list[int]]:
    """The documents' positions, by topic. Of duplicates, only the first is listed."""
    first: dict[int, int] = {}
    given = defaultdict(list)
    for position, document in enumerate(documents):
        if first.setdefault(fingerprint(document.text), position) == position:
            given[name_key(document.cluster)].append(position)
    clusters = []
    for name, members in given.items():
        if name and len(members) <= MAX_CLUSTER:
            clusters.append(members)
        else:
            texts = [f"{documents[m].title} {documents[m].text[:OPENING]}" for m in members]
            clusters += [[members[i] for i in topic] for topic in _topics(texts)]
    return clusters


def _topics(texts: Sequence[str]) -> list[list[int]]:
    """Star clustering on TF-IDF: the text with most neighbours takes those that are still free.

    Unlike connected components it forms no chains, and unlike k-means it needs no count of topics.
    """
    from sklearn import config_context  # Slow to import, and clusters are often given.
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.neighbors import NearestNeighbors

    try:
        vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    except ValueError:  # Not one content word.
        return [[position] for position in range(len(texts))]
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(texts)), metric="cosine")
    with config_context(working_memory=16):
        distances, neighbours = search.fit(vectors).kneighbors(vectors)
    near = distances <= 1 - MIN_COSINE
    free = np.ones(len(texts), bool)
    topics = []
    for centre in np.argsort(-near.sum(axis=1), kind="stable"):
        if free[centre]:
            members = np.union1d(neighbours[centre, near[centre]], [centre])
            topics.append(members[free[members]].tolist())
            free[members] = False
    return sorted(topics)
