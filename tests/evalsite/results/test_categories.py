"""Scores by category, and what a notebook gets."""

import csv
import io
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from lxml import html
from pytest import approx

from evalsite.core.errors import InputError
from evalsite.results.batches import batch_study
from evalsite.results.exports.formats import figure
from evalsite.results.imports.storage import import_ratings
from tests.support.rating_rows import read, systems

LEVELS = {"code": {"<b>x": 80, "y": 60}, "prose": {"<b>x": 30, "y": 40}}
LINES = [
    f"{topic}{n},{system},p{n % 2},{level + n},{topic},{system} wrote\n"
    for topic, levels in LEVELS.items()
    for system, level in levels.items()
    for n in range(8)
]
HEADER = "id,system,annotator,quality,Topic,remark\n"


def study(lines=LINES):
    return read(HEADER + "".join(lines), questionnaire="direct-assessment")


def test_a_category_scores_as_a_study_of_its_own_sources_would():
    rows = study().report().by("topic").table("systems").rows
    assert [(row["Topic"], row["quality"]) for row in rows] == [
        *(("code", 83.5), ("code", 63.5), ("prose", 33.5), ("prose", 43.5))
    ]
    alone = systems(study(LINES[:16]).report())["y"]
    for column in ("quality_low", "quality_high", "rank_low", "sources", "missing_outputs"):
        assert rows[1][column] == alone[column]


def test_a_category_has_only_its_own_annotators_and_items():
    split = (
        study([line.replace(",p", ",w", 1) for line in LINES[:16]] + LINES[16:])
        .report()
        .by("topic")
    )
    people = [(row["Topic"], row["annotator"]) for row in split.table("annotators").rows]
    assert people == [("code", "w0"), ("code", "w1"), ("prose", "p0"), ("prose", "p1")]
    assert [row["Topic"] for row in split.table("items").rows] == ["code"] * 16 + ["prose"] * 16


def test_z_scores_are_standardized_over_all_categories():
    whole = study().report()
    code, _, prose, _ = whole.by("topic").table("systems").rows
    assert code["quality_z"] > 1
    assert (code["quality_z"] + prose["quality_z"]) / 2 == approx(
        systems(whole)["<b>x"]["quality_z"]
    )


@pytest.mark.parametrize(
    ("column", "message"),
    [("genre", "no column “genre”. Their own columns are: Topic"), ("remark", "has both")],
)
def test_a_column_that_does_not_describe_the_sources_is_refused(column, message):
    with pytest.raises(InputError, match=message):
        study().report().by(column)


def test_score_prints_the_answer_and_a_row_for_each_system_and_value(
    db, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)
    (file := tmp_path / "r.csv").write_text(HEADER + "".join(LINES))
    call_command("score", str(file), "--questionnaire", "direct-assessment", "--by", "Topic")
    out, err = capsys.readouterr()
    rows = csv.DictReader(io.StringIO(out))
    assert [(row["Topic"], row["rank_high"]) for row in rows] == [
        *(("code", "1"), ("code", "2"), ("prose", "2"), ("prose", "1"))
    ]
    assert err.splitlines()[:3] == [
        study().report().summary,
        "code: <b>x scores highest on “quality”. It is ahead of y.",
        "prose: y scores highest on “quality”. It is ahead of <b>x.",
    ]


def test_a_papers_table_and_plot_have_a_column_or_panel_for_each_category():
    report = study().report()
    assert b"| System | All | code | prose |" in figure(report, "systems", "md", by="topic")
    texts = set(ElementTree.fromstring(figure(report, "systems", "svg", by="topic")).itertext())
    assert {"All: quality", "code: quality", "prose: quality"} <= texts


def test_the_page_offers_the_sources_columns_and_splits_its_downloads(admin_client):
    url = import_ratings(name="r", study=study()).get_absolute_url()
    links = html.fromstring(admin_client.get(url).text).xpath("//a[contains(@href, 'by=')]/@href")
    assert links == ["./?by=Topic#categories"]
    page = html.fromstring(admin_client.get(f"{url}?by=Topic").text)
    assert page.xpath("//*[@id='categories']//td/b/text()") == ["58.500", "83.500", "43.500"]
    assert page.xpath("//a[@href='systems.csv?by=Topic']")
    assert admin_client.get(f"{url}systems.csv?by=Topic").getvalue().count(b"\n") == 5
    assert "no column “genre”" in admin_client.get(f"{url}?by=genre").text


def test_a_report_shows_its_sentence_table_and_plot_with_names_as_text():
    report = study().report()
    shown = html.fromstring(report._repr_html_())
    assert shown.xpath("//p")[0].text_content() == report.summary == repr(report)
    assert [row.xpath("td")[1].text for row in shown.xpath("//tr")[1:]] == ["<b>x", "y"]
    assert len(shown.xpath("//circle")) == 2
    assert len(html.fromstring(report.by("topic")._repr_html_()).xpath("//circle")) == 4


def test_every_table_becomes_a_data_frame_with_numbers_as_numbers(batch):
    own = batch_study(batch)
    report = own.report()
    frames = {name: report.table(name).to_pandas() for name in [*report.tables, "answers"]}
    assert frames["systems"]["validity_low"].dtype == float
    assert frames["comparisons"]["p_holm"].dtype == float
    table = own.table("judgments")
    frame = table.to_pandas()
    assert frame["grammaticality"].between(1, 4).all()
    assert set(frame["new_information"]) <= {"yes", "maybe", "no"}
    assert frame.equals(table.to_pandas())


def test_with_every_judgment_excluded_the_split_says_so_and_its_table_has_its_columns():
    text = HEADER.replace("\n", ",excluded\n") + "".join(LINES).replace("\n", ",1\n")
    split = read(text, questionnaire="direct-assessment").report().by("topic")
    assert split.summary == "There are no judgments to count, since all 32 are excluded."
    frame = split.table("systems").to_pandas()
    assert frame.pivot(index="system", columns="Topic", values="quality").empty
