from random import Random

import pytest
from pytest import approx
from scipy.stats import hmean

from evalsite.core.errors import InputError
from evalsite.protocol.plan import Plan
from evalsite.results.statistics.report import TABLES, Report
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import INTERSECTION, REDUCTION, own
from tests.support.rating_rows import crowd, output, report, systems


@pytest.mark.parametrize(
    ("first", "second", "validity"),
    [
        ("nnn", "nny", 0.800),
        ("nnn", "nmy", 0.667),
        ("nnn", "nnm", 0.909),
        ("nnn", "nnn", 1.000),
        ("nnm", "nny", 0.741),
        ("nnn", "nm", 0.857),
        ("nnn", "yyy", 0),
        ("yyy", "yyy", 0),
    ],
)
def test_validity_has_the_values_of_thadani_and_mckeowns_table_3(first, second, validity):
    assert round(systems(report(output("1", "a", first, second)))["a"]["validity"], 3) == validity


def test_the_last_column_is_the_harmonic_mean_of_the_two_means():
    rows = output("1", "a", "nnn", "nnn", "111111") + output("2", "a", "mmm", "mmm", "444444")
    row = systems(report(rows))["a"]
    assert (row["validity"], row["fluency"], row["harmonic_mean"]) == approx((0.75, 0.5, 0.6))


@pytest.mark.parametrize("seed", range(3))
def test_scores_match_scipy_with_missing_ratings(seed):
    random = Random(seed)
    rows = [row for row in crowd(seed) if random.random() < 0.6]
    validities, fluencies = [], []
    for source in {row["id"] for row in rows}:
        its = [row for row in rows if row["id"] == source]
        scores = {"yes": 0, "maybe": 0.5, "no": 1}
        groups = [[scores[r["new_information"]] for r in its if r["premise"] == p] for p in (1, 2)]
        if all(groups):
            validities.append(hmean([sum(group) / len(group) for group in groups]))
            fluencies.append(sum(int(r["grammaticality"]) - 1 for r in its) / 3 / len(its))
    means = [sum(values) / len(values) for values in (validities, fluencies)]
    row = systems(report(rows))["a"]
    found = row["validity"], row["fluency"], row["harmonic_mean"]
    assert found == approx((*means, hmean(means)), abs=1e-9)


def test_the_arithmetic_mean_is_an_option():
    found = report(output("1", "a", "nnn", "yyy"), mean="arithmetic")
    assert systems(found)["a"]["validity"] == 0.5


def test_a_source_that_lacks_a_premise_is_counted_and_left_out():
    found = report(output("1", "a", "nnn", "nny") + output("2", "a", "nnn", "", "111"))
    row = systems(found)["a"]
    assert (row["validity"], row["fluency"], row["sources"], row["incomplete"]) == (0.8, 1, 1, 1)
    assert "left out" in " ".join(found.notes())


def test_a_system_with_no_complete_source_has_no_score():
    row = systems(report(output("1", "a", "nnn", "")))["a"]
    assert (row["validity"], row["fluency"], row["harmonic_mean"]) == (None, None, None)


@pytest.mark.parametrize(
    ("first", "grammar", "validity", "fluency"),
    [
        ("nny", "444441", 1, 1),
        ("nmy", "444111", 2 / 3, 0.5),  # Opposite outliers tie, and neither is favoured.
        ("ny", "44444", 2 / 3, 1),  # Of two answers, neither is an outlier.
    ],
)
def test_dropping_each_groups_largest_outlier(first, grammar, validity, fluency):
    row = systems(report(output("1", "a", first, "nnn", grammar), drop_outlier=True))["a"]
    assert (row["validity"], row["fluency"]) == approx((validity, fluency))


def test_the_oracle_takes_each_sources_more_fluent_output_with_its_validity():
    rows = [
        *output("1", "a", "mmm", "mmm", "444444"),
        *output("1", "b", "nnn", "nnn", "222222"),
        *output("2", "a", "nnn", "nnn", "111111"),
        *output("2", "b", "yyy", "nnn", "333333"),
        *output("2", "c", "nnn", "nnn", "444444"),
        *output("3", "b", "nnn", "nnn", "222222"),
    ]
    row = systems(report(rows, oracle=("a", "b")))["oracle combination"]
    assert (row["validity"], row["fluency"]) == approx(((0.5 + 0 + 1) / 3, (1 + 2 / 3 + 1 / 3) / 3))
    with pytest.raises(InputError, match="names “d”, but the systems are: a, b, c"):
        report(rows, oracle=("a", "d"))


def test_reductions_are_weighted_by_the_words_that_they_remove():
    rows = [
        {"id": source, "system": "rules", "annotator": person, "quality": quality}
        | {"words_removed": words, "rules_matched": matched}
        for source, words, matched, given in [("1", 1, 2, "33"), ("2", 4, 7, "12")]
        for person, quality in zip("pq", given, strict=True)
    ]
    table = report(rows, REDUCTION).table("systems")
    assert table.columns[:5] == [
        "system",
        "mean_rank",
        "precision",
        "mean_removed",
        "rules_matched",
    ]
    assert [table.rows[0][c] for c in table.columns[1:5]] == approx([9 / 5, 3 / 5, 2.5, 4.5])


def test_an_own_questionnaire_has_means_for_scales_and_distributions_for_all():
    asked = own(
        clarity={"answers": {"lo": 1, "hi": 5}}, tone={"kind": "choice", "answers": ["w", "c"]}
    )
    rows = [
        {"id": source, "system": "a", "annotator": person, "clarity": clarity, "tone": "w"}
        for source, person, clarity in [("1", "p", "lo"), ("1", "q", "hi"), ("2", "p", "hi")]
    ]
    found = report(rows, asked)
    assert systems(found)["a"]["clarity"] == 4
    assert "tone" not in found.table("systems").columns
    counts = [(row["answer"], row["count"]) for row in found.table("distributions").rows]
    assert counts == [("lo", 1), ("hi", 2), ("w", 3), ("c", 0)]


def test_excluded_judgments_might_as_well_be_deleted_unless_they_are_asked_for():
    rows = crowd(0, systems={"a": 2, "b": 3})
    marked = report([row | {"excluded": row["annotator"] == "p3"} for row in rows])
    assert systems(marked) == systems(report([row for row in rows if row["annotator"] != "p3"]))
    caveat = {"caveats": "includes excluded judgments"}
    assert systems(marked.with_excluded())["a"] == systems(report(rows))["a"] | caveat


def test_no_table_depends_on_the_order_of_rows():
    rows = crowd(0, systems={"a": 2, "b": 3})
    one, other = (report(r, drop_outlier=True) for r in (rows, Random(0).sample(rows, len(rows))))
    assert [one.table(name) for name in TABLES] == [other.table(name) for name in TABLES]


@pytest.mark.parametrize("rows", [[], output("1", "a", "n", ""), output("1", "a", "nnn", "nnn")])
@pytest.mark.parametrize("drop_outlier", [False, True])
@pytest.mark.filterwarnings("error")
def test_too_few_ratings_give_empty_cells_and_never_nan(rows, drop_outlier):
    plan = Plan(oracle=("a", "b"), drop_outlier=drop_outlier)
    found = Report.of(rows, Scoring(INTERSECTION, plan, planned={"a": 3, "b": 3}))
    assert systems(found)["b"]["incomplete"] == 3
    cells = [cell for name in TABLES for row in found.table(name).rows for cell in row.values()]
    assert all(cell == cell for cell in cells)
