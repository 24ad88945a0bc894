import pytest

from evalsite.core.errors import InputError
from evalsite.protocol.library import read_questionnaire
from evalsite.protocol.markup import to_html
from evalsite.studies.annotation.rich_text import render_markdown
from evalsite.studies.annotation.translations import parse_words
from evalsite.studies.views.editor import parse
from tests.support.questionnaires import own

LINK = f"[a]: https://example.org/{'x' * 50_000}\n\n"
MARKDOWN = {
    "1,000 links": "[" * 100_000,
    "100,000 characters": LINK + "[a][a] " * 10_000,
    "200,000 characters in all": LINK + "[a] " * 900,
    "20,000 cells": "a|" * 2000 + "\n" + "-|" * 2000 + "\n" + "b\n" * 2000,
}


@pytest.mark.parametrize("limit", MARKDOWN)
def test_markdown_past_a_limit_is_refused_as_instructions_and_never_makes_a_huge_page(limit):
    text = MARKDOWN[limit]
    with pytest.raises(InputError, match=f"instructions: .* at most {limit}"):
        read_questionnaire({"based_on": "preference", "instructions": text}).ready()
    assert max(len(to_html(text)), len(render_markdown(text))) < 2 * len(text)


@pytest.mark.parametrize("read", [parse, parse_words])
def test_a_key_of_thousands_of_parts_is_refused(read):
    with pytest.raises(InputError, match="limit of 20 parts"):
        read("a." * 30_000 + "a = 1")


def test_a_questionnaire_has_no_more_fields_than_a_form_can_send(settings):
    boxes = {"kind": "multiple", "answers": list(range(100))}
    rankings = {f"r{n}": {"kind": "ranking", "outputs": 6} for n in range(97)}
    own(**rankings, a=boxes, b=boxes, c=boxes).ready()
    assert settings.DATA_UPLOAD_MAX_NUMBER_FIELDS > 97 * 7 + 300 + 2
    with pytest.raises(InputError, match="at most 300 boxes"):
        own(a=boxes, b=boxes, c=boxes, d=boxes).ready()
    with pytest.raises(InputError, match="questions: there can be at most 100"):
        own(**{f"q{n}": {"kind": "text"} for n in range(1200)}).ready()
