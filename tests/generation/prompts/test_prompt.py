import re
import time
from contextlib import nullcontext
from email.utils import formatdate
from threading import Barrier, Event

import pytest
import tomli_w

from evalsite.core.errors import InputError, Stop
from evalsite.corpora.files import SENTENCE_COLUMNS
from evalsite.corpora.records import SourceRecord
from evalsite.llm import endpoint
from evalsite.llm.chat import Reply, Sampling, digest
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


def test_a_prompt_leaves_out_no_sentence_of_a_group():
    triple, columns = SourceRecord("1", ("A.", "B.", "C."), {}), SENTENCE_COLUMNS[3]
    built_in = read_prompt("intersection", "m")
    assert built_in.for_sentences(2) == built_in
    built_in.for_sentences(3).check_columns(columns)
    text = built_in.for_sentences(3).text_for(triple)
    assert text.endswith("Sentence 1: A.\nSentence 2: B.\nSentence 3: C.\nIntersection:")
    with pytest.raises(InputError, match=r"leaves out sentence3. Write {sentences}"):
        prompt("{sentence1} {sentence2}").check_columns(columns)


def test_a_closing_tag_that_the_prompt_has_too_is_not_taken_for_reasoning(chat):
    assert "unclear" in str(result(chat, "Write </think> last.", text="{sentence1} </think>"))


@pytest.mark.parametrize(
    ("word", "count", "tokens", "cut"),
    [
        ("word ", 5000, 2050, True),
        ("word ", 3800, 4096, True),
        ("字", 9000, 2048, True),
        ("word ", 3000, 4096, False),
        ("word ", 5000, 5010, False),
        ("word ", 5000, 0, False),
    ],
)
def test_a_prompt_that_the_server_cut_short_shows_in_its_tokens(word, count, tokens, cut):
    reply, request = Reply("Fine.", input_tokens=tokens), Sampling(model="m").request(word * count)
    assert reply.can_be_reused(request) != cut
    with pytest.raises(InputError, match="cut the prompt short") if cut else nullcontext():
        reply.answer_to(request)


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
        (" A  ship\r\n\tsank.\0 ", " A  ship\n\tsank. "),
        ("<think>\nShorter?\n</think>\n\nA ship sank.", "A ship sank."),
        ("Shorter?\n</think>\n\n    return 1\n", "    return 1\n"),
        ("[THINK]Hm.[/THINK] <thought>Yes.</thought>A ship sank.", "A ship sank."),
        ("Models write <think> and </think>.", "Models write <think> and </think>."),
        ("<think>Nothing shared.</think> NONE\n", ""),
        (completion("A ship sank.", "eos"), "A ship sank."),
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
        (completion("A ship", "insufficient_system_resource"), "broke off"),
        (completion("A ship", None), "finish_reason is missing"),
        (completion("A ship", "model_length"), "cut off"),
        (completion("A ship", "content_filter: RECITATION"), "content filter"),
        ((200, {"choices": [{"finish_reason": "content_filter"}]}), "content filter"),
        (error(403, "Your input was flagged"), "403: Your input was flagged."),
        ("<think>It could be", "only the model's reasoning"),
        ("<think>Done.</think>\n", "only the model's reasoning"),
        ((200, error(502, "Upstream")[1]), "answered: Upstream."),
    ],
)
def test_what_is_no_whole_reply_fails_its_source(chat, answer, cause):
    failure = result(chat, answer)
    assert isinstance(failure, InputError) and not isinstance(failure, Stop)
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
    for taken, _ in enumerate(Endpoint(chat.url, KEY, concurrency=4).replies(requests(12)), 1):
        assert len(chat.asked) <= taken + 3
    assert taken == 12


def test_a_busy_server_is_asked_again(chat):
    inside = {"error": {"code": 429, "message": "Rate limited upstream"}}
    answers = iter(
        [error(429), (200, inside), (200, {"choices": [inside]}), error(503), "At last."]
    )
    chat.answer = lambda _: next(answers)
    [(_, reply)] = Endpoint(chat.url, KEY).replies(requests(1))
    assert reply.text == "At last."


@pytest.mark.parametrize("status", [400, 403])
def test_an_unknown_model_stops_the_work_and_flagged_texts_do_not(chat, status):
    server = Endpoint(chat.url, KEY, concurrency=2)
    chat.answer = lambda _: error(status, "m is not a valid model ID")
    with pytest.raises(Stop, match=r"not a valid model ID\. A short test prompt failed"):
        list(server.replies(requests(50)))
    assert len(chat.asked) <= 6
    chat.answer = lambda text: error(status, "Flagged") if text in "012345" else "Fine."
    replies = [reply for _, reply in server.replies(requests(10))]
    assert sum(isinstance(reply, Reply) for reply in replies) == 4 == len(replies) - 6


@pytest.mark.parametrize("header", ["600", "600.0", "date"])
def test_a_long_retry_after_is_waited_for(chat, monkeypatch, header):
    async def sleep(seconds):
        waits.append(seconds)

    waits, answers = [], iter([error(429), "At last.", error(429)])
    monkeypatch.setattr(endpoint.anyio, "sleep", sleep)
    chat.answer = lambda _: next(answers)
    chat.headers = {
        "Retry-After": header.replace("date", formatdate(time.time() + 600, usegmt=True))
    }
    [(_, reply)] = Endpoint(chat.url, KEY).replies(requests(1))
    assert (reply.text, max(waits)) == ("At last.", pytest.approx(600, abs=60))
    with pytest.raises(Stop, match="asks for a pause"):
        list(Endpoint(chat.url, KEY, max_retry_after=20).replies(requests(1)))


def test_a_call_that_hangs_ends_by_the_timeout_or_by_cancelling(chat, monkeypatch):
    monkeypatch.setattr(endpoint, "GRACE_SECONDS", 0)
    released = Event()
    chat.answer = lambda _: str(released.wait(60))
    [(_, failure)] = Endpoint(chat.url, KEY, timeout=0.2).replies(requests(1))
    assert "no reply within 0.2 s" in str(failure)
    chat.asked.clear()
    assert list(Endpoint(chat.url, KEY).replies(requests(1), lambda: bool(chat.asked))) == []
    released.set()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", ""),
        ("OPENAI_BASE_URL", "localhost"),
        ("OPENAI_API_KEY", "sk-se\ncret"),
        ("EVALSITE_CALLS", "0"),
        ("EVALSITE_CALL_TIMEOUT", "soon"),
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
