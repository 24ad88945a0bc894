import tomllib

import pytest

from evalsite.core.errors import InputError
from evalsite.protocol import library
from evalsite.protocol.first_format import upgraded
from evalsite.protocol.library import builtins, read_questionnaire
from evalsite.protocol.markup import to_html
from evalsite.protocol.questionnaire import Questionnaire
from tests.support.questionnaires import INTERSECTION, PREFERENCE

SCALE = "questions.q.answers = [1, 2]\n"


def read(text):
    return read_questionnaire(tomllib.loads(text))


@pytest.mark.parametrize("name", builtins())
def test_a_built_in_is_stored_and_read_back_whole(name):
    assert Questionnaire.read(builtins()[name].to_data()) == builtins()[name]


def test_based_on_changes_the_wording_and_keeps_measures_scores_and_checks():
    german = read(
        """
        based_on = "intersection"
        headings.output = "Neuer Satz"
        questions.new_information = { text = "Neu?", answers = ["Ja", "Vielleicht", "Nein"] }
        questions.grammaticality.answers.4 = { label = "Gut", hint = "Fehlerfrei" }
        questions.tone = { kind = "slider", text = "Ton?" }
        """
    )
    new, grammar, _ = german.questions
    assert [(o.value, o.label, o.score, o.hint) for o in new.options][2] == ("no", "Nein", 1, "")
    assert [(o.label, o.hint) for o in grammar.options[2:]] == [
        ("Fair", "A small error"),
        ("Gut", "Fehlerfrei"),
    ]
    assert [german.heading(c) for c in ("sentence", "output")] == [
        "Original sentence",
        "Neuer Satz",
    ]
    assert (german.measures, german.checks) == (INTERSECTION.measures, INTERSECTION.checks)
    assert [measure.name for measure in german.all_measures][3:] == ["tone", "tone_z"]


@pytest.mark.parametrize(
    ("base", "keys", "options"),
    [
        ("error-spans", "errors.labels = {major = 10}", "minor Minor 1, major Major 10"),
        ("error-spans", "errors.labels.Fatal = 25", "minor Minor 1, major Major 5, Fatal Fatal 25"),
        ("preference", "preference.answers = ['a', 'b']", "a A is better 1, b B is better 0"),
        ("intersection", "new_information.answers = ['No', 'Yes']", "no No 1, yes Yes 0"),
        (
            "intersection",
            "new_information.answers = ['no', 'maybe', 'YES']",
            "no No 1, maybe Maybe 0.5, yes YES 0",
        ),
        ("reduction", "quality.answers = [0, 1, 2]", "1 0 1, 2 1 2, 3 2 3"),
        ("reduction", "quality.answers.2 = 'So-so'", "1 Incorrect 1, 2 So-so 2, 3 Correct 3"),
    ],
)
def test_based_on_can_score_add_drop_and_reorder_options(base, keys, options):
    asked = read(f"based_on = '{base}'\nquestions.{keys}").questions[0]
    found = asked.buttons or asked.labels
    assert ", ".join(f"{o.value} {o.label} {o.score:g}" for o in found) == options


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "questions: it is missing"),
        (SCALE + "titel = 'x'", "titel: there is no such key. Choose from name, based_on, title"),
        (SCALE + "raters = '3'", "raters: it must be a whole number"),
        ("questions.q.kind = 'stars'", "questions.q.kind: there is no kind “stars”"),
        ("questions.q.answers = [1]", "questions.q.answers: give 2 to 101"),
        ("questions.q.answers = [1, '1.0']", "questions.q.answers: an answer is empty or given"),
        ("questions.q.answers = {a = 1, b = 'x'}", "questions.q.answers.b.score: it must be a num"),
        ("questions.q = {kind = 'slider', range = [9, 1]}", "questions.q.range: give the lowest"),
        ("questions.q = {kind = 'slider', answers = [1]}", "questions.q.answers: there is no such"),
        ("questions.q = {kind = 'spans', labels = {a = -1}}", "questions.q.labels: a penalty"),
        ("questions.system.answers = [1, 2]", "questions.system: a question cannot be called"),
        (SCALE + "questions.Q.kind = 'text'", "questions.Q: .* must differ"),
        (SCALE + "questions.p.kind = 'preference'", "questions.q.kind: a scale scores one output"),
        (SCALE + "measures.m.question = 'r'", "measures.m.question: choose from q"),
        (SCALE + "measures.m = {question = 'q', statistic = 'wins'}", "m.statistic: a scale has"),
        (SCALE + "measures.m = {statistic = 'share', of = ['n']}", "measures.m.of: it must name"),
        ("questions = {q.kind = 'slider', q_z.kind = 'slider'}", "measures.q_z: another column"),
        (SCALE + "views = ['a']", "views: name two"),
        (SCALE + "views = ['a', 'b']\nshow = 'a'", "show: a is a view"),
        (SCALE + "checks = [{make = 'same', expected.q = 3}]", "checks.1.expected: q is “3”"),
        (SCALE + "practice = [{texts = {}, expected.q = 1}]", "practice.1.texts.output: it is mis"),
        ("based_on = 'likert'", "based_on: “likert” is not built in. Choose from completeness"),
        ("based_on = 'reduction'\nquestions.quality.kind = 'slider'", "keeps it a scale"),
        ("based_on = 'reduction'\nquestions.quality.answers = ['a', 'b']", "keeps 1, 2, 3"),
        ("based_on = 'reduction'\nquestions.quality.answers.4 = 'Fine'", "A new one needs a score"),
        (
            "based_on = 'intersection'\nquestions.new_information.answers = ['No', 'Hm', 'Yes']",
            "new_information.answers: based_on keeps yes, maybe, no",
        ),
        ("questions.q = {kind = 'slider', step = 30}", "q.step: it must lead from 0 to 100"),
        ("questions.q = {kind = 'slider', range = [1, 2, 3]}", "q.range: it can have at most 2"),
        (SCALE + "show = ['source', 'output']", "show: leave out output"),
    ],
)
def test_an_error_names_its_key(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_markdown_is_formatted_and_nothing_in_it_runs():
    html = to_html(
        "**Note** <unk> <script>x</script>\n\n- [a](https://example.org) [b](javascript:x)\n"
        "- ![c](https://example.org/c.png) [d](ftp://example.org)"
    )
    assert "<strong>Note</strong> &lt;unk&gt; &lt;script&gt;" in html
    assert html.count("href=") == html.count('href="https://example.org') == 2
    assert "<img" not in html


def test_a_change_that_breaks_a_built_ins_examples_says_what_to_do():
    written = {"based_on": "reduction", "questions": {"quality": {"answers": [1, 2]}}}
    for key in ("examples", "practice", "checks"):
        with pytest.raises(InputError, match=rf"one of: 1, 2\. .* or write {key} = \[\]"):
            read_questionnaire(written)
        written[key] = []
    assert read_questionnaire(written).question("quality").bounds == (1, 2)


@pytest.mark.parametrize(
    ("ends", "lower_half", "top"),
    [([1, 7], "1 to 4", "5.2 to 7"), ([-500, 500], "-500 to 0", "200 to 500")],
)
def test_a_built_ins_right_answers_follow_its_sliders_new_range(ends, lower_half, top):
    asked = read(f"based_on = 'direct-assessment'\nquestions.quality.range = {ends}")
    assert asked.checks[0].expected == {"quality": (lower_half,)}
    assert asked.expected_of(asked.examples[0]) == {"quality": [top]}


def test_a_questionnaire_in_the_first_format_takes_nothing_from_todays_built_ins(monkeypatch):
    monkeypatch.setattr(library, "_read", lambda name: PREFERENCE)
    options = [{"value": str(n), "label": str(n), "score": n} for n in (1, 2, 3)]
    stored = {"name": "reduction", "premise_label": "Before", "hypothesis_label": "After"}
    data = upgraded(
        stored | {"questions": [{"name": "quality", "options": options}], "marks_deletions": True}
    )
    assert [(m.name, m.weight) for m in Questionnaire.read(data).measures] == [
        ("mean_rank", "words_removed"),
        ("precision", None),
    ]


@pytest.mark.parametrize("count", range(2, 7))
def test_an_intersection_has_a_view_for_each_sentence_and_completeness_shows_them_all(count):
    sentences = tuple(f"sentence{n + 1}" for n in range(count))
    assert INTERSECTION.for_sentences(count).views == sentences
    assert builtins()["completeness"].for_sentences(count).shown == sentences
