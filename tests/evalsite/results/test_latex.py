import re
import shutil
import subprocess

import pytest

from evalsite.results.exports import latex_text
from evalsite.results.exports.latex import latex
from evalsite.results.exports.paper_table import markdown
from evalsite.results.statistics.daggers import as_letters
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring
from tests.support.questionnaires import INTERSECTION, own
from tests.support.rating_rows import crowd

NAMES = [
    *("ours (λ=0.5)", "Łukasz’s naïve--café", "中文系统", "модель 🙂", r"[x]_1 & $\frac{<b>|$"),
    *("meta-llama/Llama-3.1-70B-Instruct_temperature=0.7_top_p=0.95", "W" * 40, "*"),
]


def odd_names():
    rows = crowd(0, sources=8, systems={name: 1 + n / 3 for n, name in enumerate(NAMES)})
    return Report.of(rows, Scoring(INTERSECTION, simulated=True, sources=9, empty={"*": 1}))


def many_measures_and_systems():
    names = [f"{'incomprehensibility_' * (n % 3)}{n}" for n in range(6)]
    asked = own(**{f"q{name}": {"answers": [-1000, 0, 1000]} for name in names})
    rows = [
        {"id": str(source), "system": f"system {system}", "annotator": str(source % 5)}
        | {
            f"q{name}": str(1000 * (source % 4 + system // 3) // 7000 * 1000 - 1000)
            for name in names
        }
        for source in range(16)
        for system in range(26)
    ]
    return Report.of(rows, Scoring(asked))


def test_a_name_stays_text_and_a_letter_with_no_font_is_spelled_out():
    text = latex(odd_names()).replace(r"\allowbreak{}", "")
    assert all(line.isascii() for line in text.splitlines() if not line.startswith("%"))
    assert "(U+...) in it: 中文系统\n" in text
    assert r"{[}x{]}\_1 \& \$\textbackslash{}frac\{\textless{}b\textgreater{}\textbar{}\$" in text
    assert r"ours ($\lambda$=0.5)" in text
    assert latex_text.escape(NAMES[1]) == r"\L{}ukasz\textquoteright{}s na\"{i}ve-{}-caf\'{e}"
    assert "(U+4E2D)" in text
    assert r"\caption{Simulated. Scores with 95\%" in text


def sixteen_systems():
    names = ("coherence", "consistency", "fluency", "relevance")
    rows = [
        {"id": str(source), "system": f"M{system}", "annotator": str(source)}
        | dict.fromkeys(names, str(1 + source % 2 + system // 4))
        for source in range(20)
        for system in range(16)
    ]
    return Report.of(rows, Scoring(own(**{name: {"answers": [1, 2, 3, 4, 5]} for name in names})))


def test_sixteen_systems_and_four_measures_are_one_table():
    assert latex(sixteen_systems()).count(r"\begin{table*}") == 1


def twins():
    """Eight groups of two equal systems, far apart."""
    rows = [
        {"id": str(n), "system": f"M{k}", "annotator": str(n), "q": str(k // 2 * 10 + (n + k) % 2)}
        for n in range(20)
        for k in range(16)
    ]
    return Report.of(rows, Scoring(own(q={"answers": list(range(72))})))


def test_many_groups_get_letters_for_daggers():
    report = twins()
    assert re.findall(r"mathrm\{(\w+)\}", latex(report)) == list("aabbccddeeffgghh")
    assert "| M0 | 0.500<sup>h</sup> [" in markdown(report)
    assert "share a letter" in markdown(report)
    assert as_letters("† ‖ †† " + "§" * 11) == "aefa2"


def test_a_table_that_is_split_keeps_every_figure():
    report = many_measures_and_systems()
    text = latex(report).replace("$-$", "-")
    assert text.count(r"\begin{table*}") > 2
    assert len(re.findall(r"\\scriptsize \[", text)) == 6 * 26
    assert all(figure.interval in text for figure in report.by_system.figures.values())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH.")
@pytest.mark.parametrize("options", ["10pt", "11pt", "12pt,twocolumn"])
def test_pdflatex_sets_any_table_within_the_page(tmp_path, options):
    letters = (chr(n) for n in (*range(0x21, 0x400), *range(0x1E00, 0x2300)))
    reports = odd_names, sixteen_systems, twins, many_measures_and_systems
    document = [
        rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}\begin{{document}}",
        *(latex(report()) + r"\clearpage" for report in reports),
        r"\raggedright",
        *(latex_text.escape(letter) for letter in letters if latex_text.spelled(letter)),
        r"\end{document}",
    ]
    (tmp_path / "paper.tex").write_text("\n".join(document))
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=batchmode", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert re.findall(r"^!.*|Overfull.*|Float too large.*|Missing character.*", log, re.M) == []
    assert done.returncode == 0
