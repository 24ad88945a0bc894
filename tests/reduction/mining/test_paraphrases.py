import math

import pytest

from reduction.mining.cleaning import boilerplate, fingerprint, sentences
from reduction.mining.cluster import MAX_CLUSTER, cluster
from reduction.mining.news import Document, Pair
from reduction.mining.paraphrases import find_pairs, gaussian

LONG = "The old ferry left the northern port for the islands after a long delay."
SHORT = "The ferry left the port for the islands."


def test_the_gaussian_peaks_at_half_overlap():
    assert gaussian(6, 6, 12) == 1
    # The paper's sentences 4 and 5: eight links, between eight words and twelve.
    assert gaussian(8, 8, 12) == pytest.approx(math.exp(-((2 / 3 - 0.5) ** 2) / 0.18))


def test_paraphrases_come_from_different_documents():
    other = "The bank raised its rates for the third time."
    assert find_pairs([Document(SHORT), Document(f"{other} {LONG}")]) == [Pair(LONG, SHORT)]
    assert find_pairs([Document(f"{SHORT} {LONG}"), Document(other)]) == []


def test_links_are_exclusive():
    repeated = "The the the the the the the the the the ferry."
    assert find_pairs([Document(repeated), Document(SHORT)]) == []


def test_a_title_pairs_with_the_opening_sentence_that_it_sums_up():
    document = Document(
        f"Gulls circle over a quiet quay at dawn. {LONG}", "Ferry leaves port for islands"
    )
    assert find_pairs([document]) == [Pair(LONG, document.title, "title")]


def test_a_sentence_that_recurs_across_topics_makes_no_pair():
    recurring = boilerplate([[Document(LONG)], [Document(LONG), Document(SHORT)], [Document(LONG)]])
    assert recurring == {fingerprint(LONG)}
    assert find_pairs([Document(LONG), Document(SHORT)], recurring) == []


@pytest.mark.parametrize("wrap", ["\n", " "])
def test_sentences_survive_abbreviations_and_wrapping_but_furniture_does_not(wrap):
    text = (
        f"A heading with no stop at all\n\nOSLO (AP) -- Dr. Lie met the U.S. Navy{wrap}on Jan. 5. "
        "“We agreed on all of it.” Click here to get our letter."
    )
    assert list(sentences(text)) == [
        "Dr. Lie met the U.S. Navy on Jan. 5.",
        "“We agreed on all of it.”",
    ]


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
@pytest.mark.parametrize("title", ["Gov.", "GOVS.", "Cmdr.", "Ft.", "Amb.", "Ingrid K."])
def test_a_sentence_goes_on_after_a_title_or_an_initial_whatever_the_gap(title, gap):
    first = "The ambassador " + "spoke and " * 9 + "left."
    text = f"{first}\nThe talks were led by {title}{gap}Lie of the Norwegian side."
    assert list(sentences(text)) == [
        first,
        f"The talks were led by {title} Lie of the Norwegian side.",
    ]


@pytest.mark.parametrize(
    ("end", "gap", "start"),
    [
        ("in the U.S.", " ", "The talks"),
        ("at 5 p.m.", " ", "“But talks"),
        ("in the U.S.", "\n\n", "Norway's talks"),
        ("on the Shipping Act.", " ", "Norway's activists"),
        ("in Oslo.", " ", "Norway's talks"),
        ("with Iran.", " ", "Norway's Iranianists in Iran"),
    ],
)
def test_a_sentence_may_end_in_an_abbreviation_or_a_short_name(end, gap, start):
    both = [f"The two sides met {end}", f"{start} went on for days."]
    assert list(sentences(gap.join(both))) == both


def test_documents_without_a_cluster_are_grouped_by_topic_and_duplicates_dropped():
    texts = [LONG, "The bank raised interest rates.", SHORT, "Interest rates rose, the bank said."]
    documents = [*map(Document, texts), Document(LONG.upper()), Document("Snow.", cluster="given")]
    assert cluster(documents) == [[0, 2], [1, 3], [5]]


def test_an_oversized_cluster_is_split_and_loses_no_document():
    documents = [
        Document(f"Ferry number{n} sailed.", cluster="all") for n in range(MAX_CLUSTER + 1)
    ]
    clusters = cluster(documents)
    assert max(map(len, clusters)) <= MAX_CLUSTER
    assert sorted(sum(clusters, [])) == list(range(len(documents)))  # noqa: RUF017
