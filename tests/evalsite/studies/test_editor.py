import pytest
from lxml import html

from evalsite.protocol.kinds import all_kinds
from evalsite.protocol.library import builtins
from evalsite.studies.models import CustomQuestionnaire
from evalsite.studies.questionnaires import find_questionnaire

ADD = "/admin/studies/customquestionnaire/add/"


def fields(response):
    return dict(html.fromstring(response.text).get_element_by_id("editor").form_values())


def titled(title):
    return {"definition": f'based_on = "preference"\ntitle = "{title}"'}


def test_of_two_people_who_edit_one_questionnaire_the_second_sees_the_firsts_text(admin_client):
    address = admin_client.post(ADD, {"name": "ours", **titled("Old")})["Location"]
    opened = fields(admin_client.get(address))
    for _ in range(2):  # Sending the same text twice is no conflict.
        assert admin_client.post(address, opened | titled("Ann's")).status_code == 302
    refused = admin_client.post(address, opened | titled("Bo's"))
    assert "Ann's" in CustomQuestionnaire.objects.get().definition
    assert "Ann's" in html.fromstring(refused.text).get_element_by_id("theirs").text
    assert "Bo's" in fields(refused)["definition"]
    assert admin_client.post(address, fields(refused)).status_code == 302
    assert "Bo's" in CustomQuestionnaire.objects.get().definition


@pytest.mark.parametrize("name", builtins())
def test_a_built_ins_wording_is_previewed_and_saved_unchanged(admin_client, name):
    form = fields(admin_client.get(ADD, {"based_on": name})) | {"name": "mine"}
    assert builtins()[name].title in admin_client.post(ADD, form | {"preview": ""}).text
    assert admin_client.post(ADD, form).status_code == 302
    assert find_questionnaire("mine").questions == builtins()[name].questions


@pytest.mark.parametrize("kind", all_kinds())
def test_each_kinds_sample_is_a_whole_questionnaire(admin_client, kind):
    page = html.fromstring(admin_client.get(ADD).text)
    [sample] = page.xpath(f"//button[.='{kind}']/@data-sample")
    assert admin_client.post(ADD, {"definition": sample, "preview": ""}).status_code == 200
