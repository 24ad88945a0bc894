import pytest

from reduction.mining.differences import own_words
from reduction.mining.events import _groups, as_sources, find_events
from reduction.mining.news import Document

FIRE = [
    "A fire destroyed two warehouses in Leeds on Friday night, police said.",
    "Two warehouses in the north of Leeds were destroyed by a huge fire on Friday.",
    "Late on Friday, two Leeds warehouses were destroyed when fire broke out.",
]
OWN = [
    "The owner had stored garden furniture there.",
    "Smoke delayed several morning trains to York.",
    "A neighbour’s cat was rescued from the roof.",
]
QUOTATION = "“We will rebuild these warehouses within a year,”"


def groups(*texts, **columns):
    columns = {"cluster": ["fire"] * len(texts)} | columns
    documents = [
        Document(text, **{name: values[at] for name, values in columns.items()})
        for at, text in enumerate(texts)
    ]
    return as_sources(find_events(documents))


def test_three_outlets_reports_of_one_thing_are_a_group_and_the_rest_is_unmatched():
    [event] = find_events(
        [Document(f"{a} {b}", cluster="c") for a, b in zip(FIRE, OWN, strict=True)]
    )
    assert [[each.text for each in group] for group in event.groups] == [FIRE]
    assert [each.text for each in event.unmatched] == OWN


def test_an_outlet_is_its_column_or_else_its_host_or_else_its_number():
    urls = ["https://a.example/1", "https://b.example:8443/2?x", ""]
    texts = map(" ".join, zip(FIRE, OWN, strict=True))
    [source] = groups(*texts, outlet=["Herald", "", ""], url=urls)
    assert [source.extra[f"outlet{n}"] for n in (1, 2, 3)] == ["Herald", "b.example", "3"]
    assert [source.extra[f"article{n}"] for n in (1, 2, 3)] == [*urls[:2], "3"]


@pytest.mark.parametrize(
    "spelling", ["CAFÉ FIRE", "café  fire.", "cafe\u0301 fire", "\uff43afé fire"]
)
def test_another_spelling_of_a_name_is_the_same_event_or_outlet(spelling):
    [source] = groups(*FIRE[:2], cluster=["café fire", spelling])
    assert source.extra["cluster"] == "café fire"
    assert not groups(*FIRE[:2], outlet=["café fire", spelling])


def test_one_outlet_makes_no_group_with_itself():
    assert not groups(*FIRE[:2], url=["https://www.a.example/1", "https://a.example/2"])


def test_articles_are_clustered_where_the_file_names_no_event():
    texts = [*FIRE[:2], "The chess champion resigned after eleven moves."]
    [source] = groups(*texts, cluster=[""] * 3)
    assert (source.sentences, source.extra["cluster"]) == (tuple(FIRE[:2]), "event 1")


@pytest.mark.parametrize(
    "texts",
    [
        (f"{FIRE[0]} {OWN[0]}", f"{FIRE[0]} {OWN[1]}"),
        (FIRE[0], FIRE[0].replace("police said", "officials told reporters")),
        (" ".join([FIRE[0], *OWN]), " ".join([FIRE[1], *OWN])),
        (
            f"{QUOTATION} the owner told a crowd of his worried workers at the gate.",
            f"Asked about his plans by worried workers, he answered {QUOTATION[:-2]}.”",
        ),
    ],
    ids=["repeated", "edited", "reprinted article", "quotation"],
)
def test_reprints_and_identical_quotations_are_no_groups(texts):
    assert not groups(*texts)


def test_a_group_has_at_most_six_sentences_as_they_were_written():
    starts = [
        "Police say",
        "Sadly,",
        "Witnesses saw how",
        "Overnight",
        "It’s true:",
        "Again",
        "Now",
    ]
    words = ["fire", "destroyed", "warehouses", "nearby", "suddenly", "yesterday", "completely"]
    orders = ([words[at * step % 7] for at in range(7)] for step in (1, 2, 3, 4, 5, 6))
    texts = [f"{s} {' '.join(o)}." for s, o in zip(starts, [*orders, sorted(words)], strict=True)]
    [source] = groups(*texts)
    assert len(source.sentences) == 6 and set(source.sentences) < set(texts)


@pytest.mark.parametrize(
    ("best", "second", "found"),
    [
        (0.49, 0.45, []),
        (0.53, 0.52, [[0, 1]]),
        (0.6, 0.52, [[0, 1]]),
        (0.6, 0.58, [[0, 1], [2, 3]]),
    ],
)
def test_only_an_events_best_pair_may_match_with_a_lower_score(best, second, found):
    assert _groups({(2, 3): second, (0, 1): best}) == found


def test_only_a_sentences_own_words_are_marked():
    sentence = "The ferry’s crew of 1,200 was towed to a port."
    runs = own_words(sentence, ["A ferry's crew of 200 needs towing.", "It is in Port."])
    assert "".join(text for text, _ in runs) == sentence
    assert [text for text, marked in runs if marked] == ["1,200 was"]
