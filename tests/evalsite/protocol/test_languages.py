import re
import tomllib

import pytest

from evalsite.protocol import languages
from evalsite.protocol.library import builtin, builtins, read_questionnaire
from evalsite.protocol.study_file import CONSENT
from evalsite.studies.annotation.translations import ENGLISH, Translations

SHIPPED = ["ar", "de", "es", "fr", "ja", "pt", "zh"]


def shape(text):
    """What a translation must keep: its placeholders, and the marks of its Markdown."""
    return sorted(re.findall(r"\{\w+\}", text)), text.count("**"), text.count("\n- ")


def test_these_languages_ship():
    assert sorted(path.stem for path in languages.FOLDER.iterdir()) == SHIPPED


@pytest.mark.parametrize("language", SHIPPED)
def test_a_language_has_every_string_with_its_placeholders(language):
    file = tomllib.loads((languages.FOLDER / f"{language}.toml").read_text("utf-8"))
    english = {
        "name": "English",
        "consent": CONSENT,
        "words": ENGLISH,
        "headings": {column: column for column in languages.HEADED},
        "questionnaires": {name: each.wording() for name, each in builtins().items()},
    }
    ours, theirs = (
        {path: shape(text) for path, text in languages.strings(each)} for each in (english, file)
    )
    assert theirs == ours


@pytest.mark.parametrize("language", SHIPPED)
@pytest.mark.parametrize("name", builtins())
def test_a_translated_built_in_has_no_english_left_and_scores_as_before(name, language):
    english, other = builtin(name), languages.translated(builtin(name), language)
    before, after = (dict(languages.strings(q.wording())) for q in (english, other))
    assert not [text for path, text in before.items() if " " in text and after[path] == text]
    assert set(other.headings) <= {*other.shown, *other.output_columns}
    assert (other.all_measures, other.checks) == (english.all_measures, english.checks)
    for one, two in zip(english.questions, other.questions, strict=True):
        assert [(o.value, o.score) for o in one.options] == [
            (o.value, o.score) for o in two.options
        ]


@pytest.mark.parametrize(
    ("tag", "file"),
    [("pt-BR", "pt"), ("de-CH", "de"), ("es-MX", "es"), ("zh-CN", "zh"), ("ar-EG", "ar")]
    + [(tag, "") for tag in ("en", "en-GB", "zh-Hant", "nl", "ca", "fa")],
)
def test_a_regional_form_gets_its_language_and_another_language_or_script_does_not(tag, file):
    assert languages.shipped(tag) == file
    assert bool(languages.launch_notes(tag)) == bool(file)


def test_a_researchers_own_words_stay():
    written = {
        "based_on": "preference",
        "title": "Mine",
        "questions": {"tone": {"kind": "preference"}},
    }
    german = languages.translated(read_questionnaire(written), "de")
    assert (german.title, german.questions[0].text) == ("Mine", "Welcher Text ist besser?")
    assert german.question("tone").buttons[0].label == "A ist besser"
    assert languages.translated_consent("Mine", "de") == "Mine"
    assert "freiwillig" in languages.translated_consent(CONSENT, "de")
    words = Translations("de", {"next": "Los"})
    assert (words.say("next"), words.say("save")) == ("Los", "Speichern")


def test_what_stays_english_in_another_language_is_marked_as_english():
    assert Translations("fa").say("next") == '<span lang="en" dir="ltr">Next</span>'
