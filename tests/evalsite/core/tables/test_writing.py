import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from evalsite.core.tables import ByColumn, csv_lines, formulas, read_table, write_table

TEXTS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "'=quoted", "'tis", "-5", 'plain, with "quotes"']
ROWS = [{"id": str(n), "text": text} for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "json"])
def test_what_is_written_reads_back_the_same(tmp_path, suffix):
    write_table(["id", "text"], ROWS, path := tmp_path / f"out.{suffix}")
    assert read_table(path, required=["id", "text"], unescape=True).rows == ROWS


def test_a_file_escapes_formulas_but_not_numbers_and_standard_output_nothing(tmp_path, capsys):
    rows = [{"=a": "=1+1", "b": -0.5, "c": None}]
    write_table(["=a", "b", "c"], rows, path := tmp_path / "out.csv")
    write_table(["=a", "b", "c"], rows)
    assert path.read_text() == "'=a,b,c\n'=1+1,-0.5,\n"
    assert capsys.readouterr().out == "=a,b,c\n=1+1,-0.5,\n"


def test_a_workbook_holds_no_formula(tmp_path):
    write_table(["text"], [*ROWS, {"text": "\x01=1"}], path := tmp_path / "out.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}


def test_a_workbook_shows_each_text_as_it_is(tmp_path):
    texts = ["#N/A", "- a dash", "=1+1", "é †", "x" * 32_767]
    write_table(["text"], [{"text": t} for t in texts], path := tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(path).active["A"][1:]
    assert [(c.value, c.data_type) for c in cells] == [(t, "s") for t in texts]
    assert cells[2].quotePrefix


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 16_384], ids=["letters", "pairs of units"])
def test_a_cell_too_long_for_a_workbook_is_refused_and_not_cut(tmp_path, text):
    with pytest.raises(InputError, match="the article of row 2 has more"):
        write_table(["article"], [{"article": text}], tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


@given(st.text("'=+-@ \t1a."))
def test_the_escape_can_always_be_undone(text):
    assert formulas.unescape(formulas.escape(text)) == text


CELLS = st.text('a,;"\n ') | st.sampled_from([None, 1, 1.0, True, 0.1, 1e-7, ["a", "b"]])


@given(st.lists(st.tuples(CELLS, CELLS)), st.sampled_from(["a", "ab"]), st.sampled_from(",;"))
def test_rows_and_columns_are_written_as_the_csv_module_writes_them(lines, columns, delimiter):
    rows = [dict(zip(columns, line, strict=False)) for line in lines]
    writer = csv.writer(expected := io.StringIO(), delimiter=delimiter, lineterminator="\n")
    writer.writerows([columns, *(row.values() for row in rows)])
    for table in (rows, ByColumn.of(columns, rows)):
        assert "".join(csv_lines(columns, table, delimiter=delimiter)) == expected.getvalue()


def test_a_failure_leaves_the_earlier_file_alone(tmp_path):
    def rows():
        yield {"a": 1}
        raise InputError("No.")

    (path := tmp_path / "out.csv").write_text("precious")
    with pytest.raises(InputError):
        write_table(["a"], rows(), path)
    assert path.read_text() == "precious"


def test_json_lines_get_no_apostrophe(tmp_path):
    write_table(["a"], [{"a": "- a bullet"}], path := tmp_path / "out.jsonl")
    assert path.read_text() == '{"a": "- a bullet"}\n'


def test_a_lone_carriage_return_splits_no_row(tmp_path):
    write_table(["a"], [{"a": "fine\r=1+1"}], path := tmp_path / "out.csv")
    assert path.read_bytes() == b'a\n"fine\r=1+1"\n'


def test_an_ending_that_is_no_table_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write a table as \.png"):
        write_table(["a"], [], tmp_path / "fig.png")
