"""A model is asked what a person is asked, in each kind of question and format."""

import csv
import io
import json

import pytest
from django.core.management import call_command

from evalsite.core.errors import InputError
from evalsite.judges.prompted import PromptedJudge
from evalsite.llm.chat import Reply, Sampling
from evalsite.protocol.library import builtin, read_questionnaire

JUDGE = PromptedJudge(Sampling(model="m"))
SCREEN = {"source": "Es regnet heute.", "output": "It snow today."}
THREE = {"source": "Hi", "output_a": "One.", "output_b": "Two.", "output_c": "Three."}
FOLLOW_UP = {
    "name": "mine",
    "title": "Mine",
    "questions": [
        {"name": "fine", "kind": "choice", "text": "Fine?", "answers": {"yes": "Yes", "no": "No"}},
        {
            "name": "faults",
            "kind": "multiple",
            "text": "What is wrong?",
            "answers": {"sense": "Sense", "grammar": "Grammar", "tone": "Tone"},
            "when": {"fine": ["no"]},
        },
    ],
}


def prompt(asked, screen=SCREEN):
    return JUDGE.requests(asked, [screen])[0]["messages"][0]["content"]


def answer(asked, reply, screen=SCREEN):
    return next(JUDGE.answer(asked, [screen], lambda _: [Reply(json.dumps(reply))]))


def only(name, value, screen=SCREEN):
    """The answer to a built-in's first question."""
    first = (asked := builtin(name)).questions[0].name
    given = answer(asked, {first: value}, screen)
    return given if isinstance(given, InputError) else given[first]


def test_a_ranking_must_hold_every_text_of_its_screen_once():
    assert all(text in prompt(builtin("ranking"), THREE) for text in THREE.values())
    assert only("ranking", "B > C = A", THREE) == "b>a=c"
    assert all(isinstance(only("ranking", bad, THREE), InputError) for bad in ("B>A", "B>A>A"))


def test_a_later_question_counts_only_after_the_answers_that_show_it():
    asked = read_questionnaire(FOLLOW_UP).ready()
    assert "answer only if" in prompt(asked)
    ticks = ["grammar", "sense"]
    assert answer(asked, {"fine": "no", "faults": ticks}) == {
        "fine": "no",
        "faults": "sense|grammar",
    }
    assert answer(asked, {"fine": "yes", "faults": ticks}) == {"fine": "yes"}
    assert "no answer to faults" in str(answer(asked, {"fine": "no", "faults": None}))


def test_an_edit_is_the_corrected_text():
    assert only("post-edit", "It rains today.") == "It rains today."


def test_a_mark_has_its_category():
    question = builtin("mqm").questions[0]
    category = question.categories[0].value
    assert json.dumps(category) in prompt(builtin("mqm"))
    marked = only("mqm", [{"text": "snow", "label": "major", "category": category}])
    assert question.spans(marked) == [(3, 7, "major", category)]
    assert isinstance(only("mqm", [{"text": "snow", "label": "major"}]), InputError)


def test_a_chat_comes_as_turns_and_markdown_is_named():
    formats = {"source": "chat", "output": "markdown"}
    turns = [{"role": "user", "content": "Two\nlines"}, {"role": "assistant", "content": "Yes."}]
    screen = {"source": json.dumps(turns), "output": "**Bold**"}
    text = prompt(builtin("direct-assessment").changed(formats=formats), screen)
    assert '"user":\n```\nTwo\nlines\n```' in text and '"assistant":\n```\nYes.\n```' in text
    assert "(Markdown, which people see rendered):\n```\n**Bold**\n```" in text


@pytest.fixture
def judged(chat, db, tmp_path, capsys):
    def run(settings, reply):
        rows = (f"{n},talk,Satz {n}.,{s},Text {n} by {s}." for n in range(3) for s in "xyz")
        (tmp_path / "o.csv").write_text("\n".join(["id,doc,source,system,output", *rows]))
        (study := tmp_path / "s.toml").write_text(f'name = "s"\noutputs = "o.csv"\n{settings}')
        chat.answer = reply
        call_command("judge", study, "--model", "m", "--out", out := tmp_path / "judged.csv")
        call_command("score", out)
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return run


def test_a_segment_comes_with_its_neighbours_set_apart(chat, judged):
    judged('questionnaire = "direct-assessment"\ndocument = "doc"', lambda _: '{"quality": 50}')
    [middle] = [text for text in chat.asked if "Text 1 by x." in text.split("item to rate")[-1]]
    context, item = middle.split("## The item to rate")
    assert "Text 0 by x." in context and "Text 2 by x." in context and "Text 0" not in item


def test_a_models_rankings_are_scored_by_system_whatever_their_places(judged):
    def by_name(text):
        item = text.split("item to rate")[-1]
        shown = sorted("xyz", key=lambda system: item.index(f"by {system}."))
        order = ">".join("ABC"[shown.index(system)] for system in "zxy")
        return json.dumps({builtin("ranking").questions[0].name: order})

    rows = judged('questionnaire = "ranking"', by_name)
    assert {row["system"]: float(row["ranking_wins"]) for row in rows} == {"z": 1, "x": 0.5, "y": 0}
