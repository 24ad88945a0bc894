import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.typography import Plain, is_blank, plain, typeset
from evalsite.studies.annotation.deletions import adds_words, mark_deletions, words_removed
from generation.systems import Generated, System, get_system

WEB = "“O’Brien’s ﬁrst seals did \u200bnot weigh 4–15\u00a0kg,” the govern\u00adment said—twice."
PLAIN = "\"O'Brien's first seals did not weigh 4-15 kg,\" the government said--twice."


@given(st.text(" \n\t\0\x1c\x85\u00a0\u00ad\u200b\u200c\u2028\ufe0f\ufeffaم", max_size=4))
def test_a_text_is_blank_if_nothing_of_its_plain_text_is_left(text):
    assert is_blank(text) == (not plain(text).strip())


@given(st.text(st.characters(max_codepoint=127), max_size=12), st.text("aB_1.' ", max_size=6))
def test_ascii_is_read_as_it_is_within_any_other_text(sentence, output):
    sentence, output = f"a{sentence}a", f"a{output}a"
    assert plain(f"é {sentence}") == f"é {plain(sentence)}"
    assert words_removed(f"é {sentence}", f"é {output}") == words_removed(sentence, output)
    assert adds_words(f"é {sentence}", output) == adds_words(sentence, output)


def test_plain_text_has_the_marks_of_a_typewriter():
    assert plain(WEB) == plain(PLAIN) == PLAIN


@pytest.mark.parametrize(
    "text", ["Łódź ½ m² ≤ ™ €5", "می\u200cخواهم", "👩\u200d🔬 ❤\ufe0f", "a\n\nb，"]
)
def test_names_symbols_and_spelling_stay(text):
    assert plain(text) == text


@pytest.mark.parametrize(
    ("sources", "output", "written"),
    [
        (
            [WEB],
            "\"O'Brien's seals weigh 4-15 kg\" - re-said.",
            "“O’Brien’s seals weigh 4–15 kg” - re-said.",
        ),
        (["4–15 kg", "4-15 kg"], "4-15 kg", "4-15 kg"),
        (["O’Brien and D'Arcy"], "D'Arcy and O'Brien", "D'Arcy and O’Brien"),
    ],
)
def test_marks_come_out_as_the_sources_write_them(sources, output, written):
    assert typeset(output, list(map(Plain.of, sources))) == written


@given(st.text("aé ’“—…ﬁ\u200b\u00ad\u00a0\u0301-'"))
def test_the_rating_screen_shows_every_visible_character_and_sees_no_deletion(text):
    runs = mark_deletions(text, plain(text))
    assert not any(gone for _, gone in runs)
    assert plain("".join(run for run, _ in runs)).strip() == plain(text).strip()


def echo(sentences):
    return [Generated(str(sentences[0] == PLAIN))]


def test_a_plug_in_gets_plain_text(monkeypatch):
    monkeypatch.setattr("generation.interface.resolve_name", lambda _: echo)
    assert System("echo", "", "a:b", sentences=1).generate_all([[WEB]]) == [[Generated("True")]]


@pytest.mark.slow
def test_typography_does_not_change_an_intersection():
    web = ["The govern\u00adment did \u200bnot sell 4–15 ships.", "The government sold 4-15 ships."]
    system = get_system("segmented")
    assert system.generate(web)[0].text == system.generate(list(map(plain, web)))[0].text


def test_a_reduction_is_still_a_deletion_from_its_source():
    source = "O’Brien’s govern\u00adment, \u200bwhich was elected in May, closed the ﬁrst bridge."
    [[made], [clean]] = get_system("guarded").generate_all([[source], [plain(source)]], ratio=0.5)
    assert made.text.startswith("O’Brien’s government closed")
    assert plain(made.text) == clean.text
    assert not adds_words(source, made.text)
    assert words_removed(source, made.text) == made.details["words_removed"]
    assert "which was elected in May" in [
        source[a:b].strip(", \u200b") for a, b in made.details["deleted"]
    ]
