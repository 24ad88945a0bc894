"""What is on the screen, and who meets whom."""

import re
from collections import Counter

import pytest

from evalsite.core.errors import InputError
from evalsite.core.tables import csv_lines
from evalsite.corpora.files import read_outputs
from evalsite.corpora.records import OutputRecord, SourceRecord
from evalsite.protocol.library import builtin, read_questionnaire
from evalsite.protocol.rules import Rules
from evalsite.results.batches import batch_study
from evalsite.studies.assignment import lifecycle
from evalsite.studies.launch.drafts import Design, draft
from evalsite.studies.records import item_rows
from generation.systems import Generated
from tests.support.batches import arrive, finish, fresh, make_batch, records
from tests.support.questionnaires import PREFERENCE, REDUCTION, own
from tests.support.rating_rows import read, systems
from tests.support.uploads import upload

pytestmark = pytest.mark.django_db
ASSESS, SPANS = builtin("direct-assessment"), builtin("error-spans")


def outputs(text):
    return read_outputs(upload(text))


def written(*sources):
    """A source for each string, whose letters are the texts of the systems w, x, y and z."""
    return [
        OutputRecord(SourceRecord(str(n), (), {}), system, Generated(text.strip()))
        for n, texts in enumerate(sources)
        for system, text in zip("wxyz", texts, strict=False)
    ]


def sides(batch):
    return Counter((row["system_a"], row["system_b"]) for row in item_rows(batch))


def test_a_long_document_is_shown_with_its_paragraphs_and_stored_once(client):
    document = ("word " * 9_999 + "end.\n\n" + "word " * 9_999 + "end").strip()
    text = f'id,system,output,article\n1,a,One.,"{document}"\n1,b,Two.,"{document}"'
    batch = make_batch(outputs(text), questionnaire=ASSESS.changed(show=["article"]))
    assert len(document) > 99_990
    assert document in client.get(arrive(batch).link).text
    assert [set(item.texts) for item in batch.items.all()] == [{"output"}] * 2
    with pytest.raises(InputError, match="article of “1” is past the limit of 100,000"):
        make_batch(outputs(text.replace("end", "the end")), questionnaire=batch.questionnaire)


@pytest.mark.parametrize(("first", "rated"), [("One.", ()), ("", ()), ("One.", ["b"])])
def test_a_text_on_a_sources_first_row_only_is_shown_even_if_that_row_is_not_rated(first, rated):
    text = f"id,system,output,article\n1,a,{first},Text.\n1,b,Two.,"
    batch = make_batch(outputs(text), questionnaire=ASSESS.changed(show=["article"]), systems=rated)
    assert {item.above(batch.questionnaire)["article"] for item in batch.items.all()} == {"Text."}


def test_an_output_without_a_text_of_its_own_is_not_shown_another_outputs():
    text = "id,system,output,why\n1,a,One.,First.\n1,b,Two.,Second.\n1,c,Three.,"
    batch = make_batch(outputs(text), questionnaire=ASSESS.changed(show=["why"]))
    assert batch.items.get(texts__output="Three.").above(batch.questionnaire) == {"why": ""}


def test_a_questionnaire_for_one_sentence_rates_each_sentence_of_a_pair(admin_client):
    text = "sentence1,sentence2,output\nThe old cat sat.,The cat sat down.,The cat sat."
    batch = make_batch(outputs(text), questionnaire=REDUCTION, raters=1)
    for answer in "13":
        person = arrive(batch)
        assert "<del" in admin_client.get(person.link).text
        finish(person, lambda item, answer=answer: {"quality": answer})
    assert systems(batch_study(batch).report()).popitem()[1]["mean_rank"] == 2
    assert admin_client.get(f"/admin/results/batch/{batch.pk}/").status_code == 200


@pytest.mark.parametrize(
    "asked", [{"kind": "text"}, {"kind": "choice", "answers": ["Red", "Blue"]}]
)
def test_a_questionnaire_with_no_measure_has_results_too(asked, admin_client):
    batch = make_batch(written("ab", "cd"), questionnaire=own(q=asked), raters=2)
    for _ in range(2):
        finish(arrive(batch), lambda item: {"q": "Red" if item.number > 1 else "Blue"})
    address = f"/admin/results/batch/{batch.pk}/"
    page = admin_client.get(address).text
    assert "Red" in page
    assert "Correlation" not in page
    assert ("Dawid and Skene's model takes" in page) == (asked["kind"] == "choice")
    assert admin_client.get(f"{address}bundle.zip").status_code == 200


def test_a_file_with_only_outputs_can_be_rated():
    batch = make_batch(outputs("output\nOne.\nTwo."), raters=1)
    finish(arrive(batch), lambda item: {"quality": "80"})
    assert systems(batch_study(batch).report()).popitem()[1]["quality"] == 80


def test_completeness_shows_both_sentences_to_one_person(client):
    batch = make_batch(records(1), questionnaire=builtin("completeness"), raters=1)
    page = client.get((person := arrive(batch)).link).text
    assert ("First of pair 0." in page, "Second of pair 0." in page) == (True, True)
    assert finish(person, lambda item: {"missing": "little"}).rated == batch.slots == 2
    assert next(iter(batch_study(batch).judgments()))["sentence2"] == "Second of pair 0."
    with pytest.raises(InputError, match="other-sentence each belong to one premise"):
        make_batch(records(1, other=True), questionnaire=batch.questionnaire)


def test_any_two_columns_can_be_views_that_nobody_sees_together(client):
    asked = own(q={"answers": [1, 2]}).changed(views=["source", "reference"])
    batch = make_batch(outputs("source,reference,output\nQuelle,Model,Out"), questionnaire=asked)
    pages = [client.get(arrive(batch).link).text for _ in range(2)]
    assert sorted(("Quelle" in page, "Model" in page) for page in pages) == [(0, 1), (1, 0)]
    with pytest.raises(InputError, match="The reference of “1” is empty"):
        make_batch(outputs("source,reference,output\nQuelle,,Out"), questionnaire=asked)


def test_no_gold_is_made_that_lacks_a_column_of_the_screen():
    made = outputs("sentence,reference,output\nThe cat sat down.,It sat.,The cat sat.")
    assert draft(Design("study", REDUCTION), made).batch.checks["gold"] == 3
    drafted = draft(Design("study", REDUCTION.changed(show=["reference"])), made)
    assert (drafted.batch.checks["gold"], "no gold items" in drafted.warnings[0]) == (0, True)


@pytest.mark.parametrize(
    ("header", "row", "questionnaire", "doubts"),
    [
        ("sentence1,sentence2,context,topic", "A.,B.,C.,sport", None, ["column context"]),
        ("source,Reference,story", "A.,B.," + "word " * 9, None, ["column Reference", "story"]),
        ("sentence", "The cat sat down.", REDUCTION, ["only delete words, but those of"]),
        ("sentence", "Something else came up here.", REDUCTION, []),
    ],
)
def test_a_launch_points_out_what_looks_amiss(header, row, questionnaire, doubts):
    design = Design("study", questionnaire, rules=Rules(gold_every=0))
    warnings = draft(design, outputs(f"output,{header}\nSomething else.,{row}")).warnings
    assert len(warnings) == len(doubts)
    assert all(doubt in warning for doubt, warning in zip(doubts, warnings, strict=True))


@pytest.mark.parametrize(
    ("names", "answers", "doubt"),
    [
        (("Base", "base."), [1, 2], "“Base” and “base.” count as two systems"),
        ("ab", [1, 2, 3, "Cannot say"], "“Cannot say” scores 4"),
        (("v1.1", "v11"), ["1 (bad)", 2, "3 (good)"], ""),
        ("ab", {"1": 1, "2": 2, "none": 0}, ""),
    ],
)
def test_a_launch_points_out_names_and_scores_that_look_like_slips(names, answers, doubt):
    design = Design("study", own(q={"answers": answers}), rules=Rules(gold_every=0))
    warnings = draft(design, records(1, names)).warnings
    assert [doubt in warning for warning in warnings] == [True] * bool(doubt)


def test_a_launch_names_the_systems_that_lack_some_sources():
    def warnings(lacking, **keys):
        kept = [r for r in records(200, "abcdefgh") if (r.system, r.source.key) not in lacking]
        return draft(Design("study", ASSESS, rules=Rules(gold_every=0), **keys), kept).warnings

    lacking = {("a", "s7"), ("a", "s8"), ("a", "s9"), ("b", "s3")}
    [warning] = warnings(lacking)
    assert re.search(
        r"Of the 200 sources, a has none for 3 \(such as the id “s[789]”\) and b has none for 1 "
        r"\(the id “s3”\)\.",
        warning,
    )
    assert warnings(lacking, systems=("c", "d")) == warnings(()) == []
    assert "and 2 more systems lack some." in warnings({(s, "s0") for s in "abcdefg"})[0]


def test_every_pair_meets_equally_often_and_on_each_side_by_the_seed():
    one, same, other = (
        make_batch(written(*["abcd"] * 10), name=str(n), questionnaire=PREFERENCE, seed=seed)
        for n, seed in enumerate((1, 1, 2))
    )
    assert list(sides(one).values()) == [5] * 12
    assert list(item_rows(one)) == list(item_rows(same)) != list(item_rows(other))


def test_each_system_meets_only_the_baseline():
    batch = make_batch(written("abc", "abc", "abb", "aab"), questionnaire=PREFERENCE, baseline="w")
    assert {frozenset(pair) for pair in sides(batch)} == {frozenset("wx"), frozenset("wy")}
    assert [source.ties for source in batch.sources.order_by("key")] == [
        [],
        [],
        [],
        [[1, "w", "x"]],
    ]


def test_too_many_meetings_are_refused_before_they_are_made():
    made = [
        OutputRecord(SourceRecord(str(n), (), {}), str(system), Generated(str(system)))
        for n in range(203)
        for system in range(100)
    ]
    with pytest.raises(InputError, match="meet 1,004,850 times"):
        draft(Design("study", PREFERENCE), made)


def test_a_few_answers_for_one_side_are_not_called_free_of_bias(admin_client):
    batch = make_batch(written(*["ab"] * 4), questionnaire=PREFERENCE, raters=1)
    finish(arrive(batch), lambda item: {"preference": "a"})
    page = admin_client.get(f"/admin/results/batch/{batch.pk}/").text
    assert "could be chance (p = 0.13)" in page
    assert "100% of the points." in page  # With no interval, since the answers never varied.


@pytest.mark.parametrize("answers", [["a", "tie", "b"], ["a", "b"]])
def test_equal_texts_tie_with_nobody_asked_and_weigh_as_much_as_a_judged_pair(answers):
    asked = own(best={"kind": "preference", "answers": answers}).changed(skips_empty=True)
    batch = make_batch(written("aab", "aaa", "ab "), questionnaire=asked, raters=2)
    assert batch.item_count == 2
    assert list(batch_study(batch).judgments()) == []
    for _ in range(2):
        finish(arrive(batch), lambda item: {"best": "ab"[item.outputs.index("a")]})
    study = batch_study(batch)
    table = study.judgments_table()
    for report in (study.report(), read("".join(csv_lines(table.columns, table.rows))).report()):
        wins = {(r["system"], r["opponent"]): r for r in report.table("wins").rows}
        assert [wins["w", "x"][n] for n in ("wins", "ties", "losses", "equal_texts")] == [
            2,
            4,
            0,
            4,
        ]
        assert [wins["x", "y"][n] for n in ("wins", "ties", "losses")] == [2, 2, 0]
        assert [systems(report)["y"][n] for n in ("sources", "empty", "incomplete")] == [2, 1, 0]


@pytest.mark.parametrize("name", ["preference", "direct-assessment", "error-spans"])
def test_gold_is_made_from_the_batchs_own_outputs_in_any_language(name):
    text = "Der alte Zug nach Hamburg fährt heute {} Minuten später ab."
    made = outputs(
        "id,system,source,output\n"
        + "".join(f"{n},{s},Quelle {n},{text.format(f'{n}{s}')}\n" for n in range(6) for s in "ab")
    )
    batch = make_batch(made, questionnaire=builtin(name), language="de", rules=Rules(gold_every=3))
    assert (batch.checks["practice"], batch.checks["gold"] > 2) == (0, True)
    for item in batch.items.filter(kind="gold"):
        [[expected]] = item.expected.values()
        whole = [output.startswith("Der alte Zug nach Hamburg") for output in item.outputs]
        assert item.texts["source"].startswith("Quelle")
        if name == "error-spans":
            start, end = map(int, expected.split("-"))
            assert item.outputs[0][:start] + item.outputs[0][end + 1 :] in {
                r.generated.text for r in made
            }
        else:
            assert whole == {"a": [True, False], "b": [False, True], "0 to 50": [False]}[expected]


def test_the_same_answer_sent_twice_is_no_correction_however_it_is_spelled():
    person = arrive(make_batch(written("ab"), questionnaire=SPANS))
    given = {"errors": '[{"label":"minor","start":0,"end":1}]', "score": "50.0"}
    assert [lifecycle.answer(person.token, step=1, answers=given) for _ in range(2)] == [
        "stored"
    ] * 2
    assert fresh(person).judgments.get().earlier == []


@pytest.mark.parametrize(("language", "count"), [("en", 3), ("de", 0)])
def test_english_examples_stay_out_of_other_languages_with_a_new_range_too(db, language, count):
    keys = {"based_on": "direct-assessment", "questions": {"quality": {"range": [1, 7]}}}
    batch = make_batch(questionnaire=read_questionnaire(keys), language=language, rules=Rules())
    assert len(batch.questionnaire.examples) + batch.checks["practice"] == count
