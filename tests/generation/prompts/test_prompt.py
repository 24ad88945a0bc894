import re
from threading import Barrier

import pytest
import tomli_w

from evalsite.core.errors import InputError, Stop
from evalsite.corpora.records import SourceRecord
from evalsite.llm.chat import Sampling, digest
from evalsite.llm.endpoint import Endpoint
from generation.prompts.prompt import BUILT_IN, Prompt, read_prompt
from tests.support.chat import KEY, Chat, completion, error
from tests.support.mutations import mutated, survives

SOURCE = SourceRecord("1", ("A {sentence2} \\1.", "B."), {"Topic Name": "ships"})


def prompt(text="{sentence1}", **keys):
    return Prompt.read({"name": "p", "model": "m", "prompt": text, **keys})


def requests(count):
    return [Sampling(model="m").request(str(n)) for n in range(count)]


def result(chat, answer, **keys):
    chat.answer = lambda _: answer

    def ask(some):
        return [reply for _, reply in Endpoint(chat.url, KEY, retries=1).replies(some)]

    return prompt(**keys).generate_all([SOURCE], ask)[0]


def test_columns_are_filled_in_once_and_other_braces_stay():
    text = prompt('{Sentence 1} {topic_name} {{x}} {"a": {"b": 1}}').text_for(SOURCE)
    assert text == 'A {sentence2} \\1. ships {x} {"a": {"b": 1}}'


def test_only_the_keys_that_were_given_are_sent(chat):
    result(chat, "x", temperature=0)
    assert set(chat.requests[0]) == {"model", "messages", "temperature"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('prompt = "{sentence}"', "model: it is missing"),
        ('model = "m"\nprompt = "Hello"', "prompt: it names no column"),
        ('model = "m"\nprompt = "{sentence}"\nbase_url = "x"', "base_url: there is no such key"),
        ('model = "m"\nprompt = "{sentence}"\nseed = "one"', "seed: it must be a whole number"),
        ("model = m", "is not TOML"),
    ],
)
def test_a_bad_file_gets_the_key_and_the_cause(tmp_path, keys, cause):
    (file := tmp_path / "mine.toml").write_text(keys)
    with pytest.raises(InputError, match=f"^mine.toml.*{cause}"):
        read_prompt(file)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_prompt_survives_a_download_saved_on_windows(name, tmp_path):
    built_in = read_prompt(name, "m")
    (file := tmp_path / "p.toml").write_text(built_in.to_toml(), "utf-8-sig", newline="\r\n")
    assert read_prompt(file) == built_in


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        (" A ship\n sank.\0 ", "A ship sank."),
        ("None.", ""),
        (completion([{"type": "thinking"}, {"type": "text", "text": "Hi"}]), "Hi"),
    ],
)
def test_a_reply_becomes_an_output(chat, answer, text):
    assert result(chat, answer, nothing="NONE")[0].text == text


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (" \n", "was empty"),
        (completion(None), "was empty"),
        (completion("A ship", "length"), "cut off"),
        (completion("A ship", "content_filter"), "content filter"),
        (completion(None, refusal="I cannot."), "refused: I cannot."),
        (error(400, f"Too long for {KEY}"), "400: Too long for [the key]."),
        (error(500), "500: No."),
        (completion("A ship", "abort"), "broke off"),
        ((200, error(502, "Upstream")[1]), "answered: Upstream."),
    ],
)
def test_what_is_no_whole_reply_fails_its_source(chat, answer, cause):
    failure = result(chat, answer)
    assert type(failure) is InputError
    assert cause in str(failure)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (error(404), "the model's name"),
        (error(429, "Out of quota"), "429: Out of quota"),
        (error(503), "503"),
        (error(400, "API key not valid."), "does not accept the key"),
        ((200, b"<html>"), "no chat completion"),
    ],
)
def test_what_every_call_would_meet_stops_the_work(chat, answer, cause):
    with pytest.raises(Stop, match=re.escape(cause)):
        result(chat, answer)


def test_a_server_that_is_down_stops_the_work():
    with Chat() as gone:
        pass
    with pytest.raises(Stop, match="cannot be reached"):
        list(Endpoint(gone.url, KEY, retries=0).replies(requests(1)))


def test_calls_overlap_and_one_starts_only_when_a_reply_is_taken(chat):
    together = Barrier(4, timeout=30)
    chat.answer = lambda text: str(together.wait()) if int(text) < 4 else text
    taken = 0
    for taken, _ in enumerate(Endpoint(chat.url, KEY, at_once=4).replies(requests(12)), 1):
        assert len(chat.asked) <= taken + 3
    assert taken == 12


def test_a_busy_server_is_asked_again(chat):
    answers = iter([error(429), error(503), error(500), "At last."])
    chat.answer = lambda _: next(answers)
    [(_, reply)] = Endpoint(chat.url, KEY).replies(requests(1))
    assert reply.text == "At last."


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", ""),
        ("OPENAI_BASE_URL", "localhost"),
        ("OPENAI_API_KEY", "sk-se\ncret"),
        ("EVALSITE_CALLS", "0"),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_sent(chat, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(Stop, match=name) as raised:
        Endpoint.from_environment()
    assert "cret" not in str(raised.value)


def test_any_mutation_of_a_file_gives_a_prompt_or_one_message(tmp_path):
    def use(content):
        (file := tmp_path / "p.toml").write_bytes(content)
        found = read_prompt(file)
        assert found.to_toml().encode() and digest(found.requests([SOURCE])[0])

    keys = prompt(temperature=0.5, seed=1, max_tokens=9, nothing="NONE").model_dump(
        exclude_none=True
    )
    survives(use, mutated([keys], lambda data: tomli_w.dumps(data).encode()), 150)
