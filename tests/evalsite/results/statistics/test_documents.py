from random import Random

import pytest
from pytest import approx

from evalsite.core.errors import InputError
from evalsite.results.exports import paper_table
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import own
from tests.support.rating_rows import systems

SLIDER = own(q={"kind": "slider"})


def segments(documents, each):
    """All of a system's segments of a document get one score."""
    random = Random(0)
    scores = {(d, s): random.randrange(30, 70) for d in range(documents) for s in "ab"}
    return [
        {"id": f"{d}-{n}", "doc": f"talk {d}", "system": s, "annotator": "p", "q": str(score)}
        for (d, s), score in scores.items()
        for n in range(each)
    ]


def scored(rows, document="doc"):
    return Report.of(rows, Scoring(SLIDER, document=document).with_plan(intervals="percentile"))


def test_segments_that_repeat_their_documents_score_narrow_no_interval_and_no_test():
    whole, cut = scored(segments(9, 1), ""), scored(segments(9, 10))
    for column in ("q", "q_low", "q_high"):
        assert systems(cut)["a"][column] == approx(systems(whole)["a"][column])
    test, expected = (found.table("comparisons").rows[0] for found in (cut, whole))
    assert (test["p_value"], test["documents"]) == (approx(expected["p_value"]), 9)
    assert "intervals over documents" in paper_table.caption(cut)
    assert systems(scored(segments(9, 10), ""))["a"]["q_low"] > systems(cut)["a"]["q_low"] + 2


def test_too_few_documents_are_named_as_the_cause():
    assert "no test can succeed on 2 documents" in scored(segments(2, 30)).summary
    assert "at least two documents" in systems(scored(segments(1, 30)))["a"]["q_note"]


def test_an_id_in_two_documents_is_refused():
    rows = [row | {"id": row["id"][-1]} for row in segments(2, 2)]
    with pytest.raises(InputError, match="the source “0” has both “talk 0” and “talk 1”"):
        scored(rows)
