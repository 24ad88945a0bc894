from xml.etree import ElementTree

import pytest

from evalsite.core.errors import InputError
from evalsite.results.exports import plot_labels
from evalsite.results.exports.formats import figure
from evalsite.results.exports.plot_labels import Lettering
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import INTERSECTION, own
from tests.support.rating_rows import crowd

ODD = r"[x]_1 & $\frac{<b>|$"
REPORT = Report.of(crowd(0, systems={ODD: 2, "plain": 2}), Scoring(INTERSECTION, simulated=True))


def test_a_name_stays_text_in_markdown():
    text = figure(REPORT, "systems", "md").decode()
    assert r"| \[x\]\_1 \& \$\\frac{\<b\>\|\$ | 0." in text
    assert "\nSimulated." in text


@pytest.mark.parametrize("table", ["systems", "distributions"])
def test_a_plot_has_the_names_as_text_and_says_that_it_is_simulated(table):
    texts = set(ElementTree.fromstring(figure(REPORT, table, "svg")).itertext())
    assert {ODD, "plain", "Simulated."} <= texts
    assert "judgments" not in " ".join(texts)  # The caption is for the paper to set.


@pytest.mark.parametrize("table", ["systems", "distributions"])
def test_a_plot_cuts_no_name_and_no_legend(table):
    names = [f"meta-llama/Llama-3.1-70B-Instruct at temperature 0.{n}" for n in (1, 2)]
    label = "_It has so many errors " + "and more " * 9 + "that it is no use"
    asked = own(
        grammaticality={"answers": [{"value": n, "label": f"{label} {n}"} for n in range(1, 5)]}
    )
    report = Report.of(crowd(0, systems=dict.fromkeys(names, 2)), Scoring(asked))
    svg = ElementTree.fromstring(figure(report, table, "svg"))
    shown = "".join("".join(svg.itertext()).split())
    for text in [*names, *[f"{label} 4"] * (table == "distributions")]:
        assert text.replace(" ", "") in shown


def test_each_bar_counts_its_own_answers():
    rows = [
        {"id": str(n), "system": "a", "annotator": "p", "often": "1", "seldom": "2" * (n < 2)}
        for n in range(20)
    ]
    asked = own(often={"answers": [1, 2]}, seldom={"answers": [1, 2]})
    svg = figure(Report.of(rows, Scoring(asked)), "distributions", "svg")
    assert {"n=20", "n=2"} <= set(ElementTree.fromstring(svg).itertext())


def test_names_too_long_to_show_whole_still_differ():
    names = [f"{'x' * 200}{n}{'x' * 200}" for n in (1, 2)]
    assert len(set(Lettering(embedded=True).names(names, 30))) == 2


def test_wide_letters_make_shorter_lines():
    lines = Lettering(embedded=False).lines
    assert [lines(letter * 20, 26).count("\n") for letter in "eW中"] == [0, 1, 1]


def test_a_letter_gets_a_font_that_has_it_or_else_is_spelled_out(monkeypatch):
    monkeypatch.setattr(
        plot_labels, "_installed", lambda: ["STIXGeneral"]
    )  # Comes with matplotlib.
    found = Lettering(embedded=True)
    assert found.lines("ℊ 中", 30) == "ℊ (U+4E2D)"
    assert [found.outlines(text) for text in ("ℊ", "λ\né")] == [True, False]
    assert found.fonts == ["DejaVu Sans", "STIXGeneral"]
    assert Lettering(embedded=False).lines("中", 30) == "中"


def test_a_pdf_has_fonts_that_publishers_accept():
    pdf = figure(REPORT, "systems", "pdf")
    assert pdf.startswith(b"%PDF")
    assert b"/Type3" not in pdf


def test_a_png_is_a_picture():
    assert figure(REPORT, "systems", "png").startswith(b"\x89PNG")


def test_other_tables_have_no_plot():
    with pytest.raises(InputError, match=r"does not come as \.svg"):
        figure(REPORT, "items", "svg")
