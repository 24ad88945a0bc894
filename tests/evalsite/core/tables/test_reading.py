import io
import json
import zipfile

import openpyxl
import pytest

from evalsite.core.errors import InputError
from evalsite.core.tables import formats, read_table, whole_number
from evalsite.core.validation import parse_toml
from tests.support.uploads import upload

CLEAN = 'id,sentence1,sentence2\n007,"Café “Zoë”, he said",NA\n8,"She said ""no""\nand left",b; c\n'
SEPARATED = (
    'id|sentence1|sentence2\n007|Café “Zoë”, he said|NA\n8|"She said ""no""\nand left"|"b; c"'
)
ROWS = [
    {"id": "007", "sentence1": "Café “Zoë”, he said", "sentence2": "NA"},
    {"id": "8", "sentence1": 'She said "no"\nand left', "sentence2": "b; c"},
]


def read(content, name="file.csv", **options):
    file = upload(content, name)
    return read_table(file, required=["sentence1", "sentence2"], optional=["id"], **options)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    sheet["A3"].number_format = "000"
    book.save(file := io.BytesIO())
    return file.getvalue()


SHEET = [["Pairs"], list(ROWS[0]), *([int(r["id"]), r["sentence1"], r["sentence2"]] for r in ROWS)]
SAVED = {
    **{code: CLEAN.encode(code) for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": SEPARATED.replace("|", ";"),
    "tabs": SEPARATED.replace("|", "\t"),
    "title": f"Pairs, final,,\n\n{CLEAN}",
    "empty rows": CLEAN.replace("NA\n", "NA\n\n,,\n ,,\n") + ",,\n",
    "headers": CLEAN.replace("id,sentence1,sentence2", " ID , Sentence 1,SENTENCE_2,,"),
    "spaces after commas": CLEAN.replace(",s", ", s").replace(',"', ', "').replace(",NA", ", NA"),
    "joined": CLEAN.replace("NA\n", "NA\n\ufeffid,sentence1,sentence2\n"),
    "json lines": "\n\n".join(
        json.dumps({**row, "id": 8} if n else row) for n, row in enumerate(ROWS)
    ),
    "json array": json.dumps([ROWS[0], {**ROWS[1], "id": 8}], indent=1),
    "json lists": json.dumps([{**row, "sentence1": [row["sentence1"]]} for row in ROWS]),
    **{
        names: CLEAN.replace("sentence1,sentence2", names)
        for names in ("sentence_A,sentence_B", "#1 String,#2 String", "premise,hypothesis")
    },
    "xlsx": workbook([["Notes"]], SHEET),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(form):
    assert read(SAVED[form]).rows == ROWS


def test_tab_separated_text_may_have_no_quoting():
    table = read('sentence1\tsentence2\n"Go," he said\tHe said "go"\n')
    assert table.rows == [{"sentence1": '"Go," he said', "sentence2": 'He said "go"'}]


@pytest.mark.parametrize(("name", "header"), [("a.txt", ""), ("a.csv", "Sentence\n")])
def test_a_lone_column_keeps_its_commas(name, header):
    file = upload(f'{header}A life sentence, no; less.\n\n"Four," he said.\n', name)
    rows = read_table(file, required=["sentence"], lines_as="sentence").rows
    assert [row["sentence"] for row in rows] == ["A life sentence, no; less.", '"Four," he said.']


def test_a_quotation_may_open_in_one_tab_separated_cell_and_close_in_the_next():
    rows = read('sentence1\tsentence2\tlabel\n"Go.\tNow."\t1\n').rows
    assert rows == [{"sentence1": '"Go.', "sentence2": 'Now."', "label": "1"}]
    rows = read('sentence1\tsentence2\tlabel\n"Go.\tNow."\t1\t\n').rows
    assert rows == [{"sentence1": "Go.\tNow.", "sentence2": "1", "label": ""}]


@pytest.mark.parametrize(
    "lines",
    [
        [
            "It began.",
            "He fought the verdict, sentence, and costs.",
            "He paid, in the end, in May.",
        ],
        ["Verdict, sentence, costs", "Judge retires"],
        ["It began.", "Sentence", "It ended."],
        ["It began.", "  A storm\tclosed  the bridge. "],
    ],
)
def test_each_line_of_plain_text_is_one_sentence(lines):
    file = upload("\n\n".join(lines), "a.txt")
    rows = read_table(file, required=["sentence"], lines_as="sentence").rows
    assert [row["sentence"] for row in rows] == lines


@pytest.mark.parametrize("other", ["a\tb", '"Go," he said\tb', '"x ""y"""\tb'])
def test_whether_a_tab_separated_cell_keeps_its_quotes_depends_on_no_other_row(other):
    rows = read(f'sentence1\tsentence2\n"Stop."\tb\n"He said ""no""."\tb\n{other}\n').rows
    assert [row["sentence1"] for row in rows[:2]] == ['"Stop."', 'He said "no".']


def test_a_quoted_header_says_that_every_text_is_quoted():
    rows = read('"sentence1"\t"sentence2"\n"Stop."\t"b"\n').rows
    assert rows == [{"sentence1": "Stop.", "sentence2": "b"}]


def test_texts_stay_as_given_and_ids_are_trimmed():
    [row] = read("id,sentence1,sentence2\n e\u0301 , e\u0301  a ,'=1\n").rows
    assert row == {"id": "é", "sentence1": " e\u0301  a ", "sentence2": "'=1"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Burmistrz zamknął żłobek przy głównej ulicy w Łęczycy.", "cp1250"),
        ("The café’s baker said “never”.", "mac-roman"),
        ("Паром ушёл. Шторм закрыл мост.", "cp1251"),
        ("嵐で橋が閉鎖されました。", "cp932"),
        ("A terminal's \x1b[31mred\x1b[0m text.", "ascii"),
    ],
)
def test_the_encoding_is_detected(text, encoding):
    assert read(f"sentence1,sentence2\n{text},b\n".encode(encoding)).rows[0]["sentence1"] == text


def test_a_named_encoding_comes_first():
    with formats.read_as("cp437"):
        assert read(b"sentence1,sentence2\ncaf\x82,b").rows[0]["sentence1"] == "café"
    with pytest.raises(InputError, match="no encoding “rot13”"), formats.read_as("rot13"):
        pass


def test_a_path_leads_into_json_whose_numbers_stay_numbers():
    line = '{"id": 1.10, "doc": {"text": "a", "at": [4, 0.5]}, "sentence2": [["b"]]}'
    [row] = read(line, columns={"sentence1": "doc.text"}).rows
    assert (row["id"], row["sentence1"], row["sentence2"]) == ("1.10", "a", "b")
    assert json.loads(row["doc"])["at"] == [4, 0.5]
    with pytest.raises(InputError, match=r"no row has anything at the path doc\.txt"):
        read(line, columns={"sentence1": "doc.txt"})


def test_a_repeated_title_is_numbered():
    table = read("sentence1,sentence2,Clear?,Clear?\na,b,1,2")
    assert table.columns[2:] == ("Clear? 1", "Clear? 2")


@pytest.mark.parametrize("key", ["a." * 30_000 + "a = 1", "[" + '"a" . ' * 30 + "a]"])
def test_a_toml_key_of_too_many_parts_is_refused(key):
    with pytest.raises(InputError, match="line 2: a key is past the limit of 20 parts"):
        parse_toml(f"a = 1\n{key}")


def test_a_txt_file_may_still_be_a_table():
    file = upload('My data\nid, sentence\n7,"Go, now."\n', "a.txt")
    rows = read_table(file, required=["sentence"], lines_as="sentence").rows
    assert rows == [{"id": "7", "sentence": "Go, now."}]


def test_named_columns_take_the_place_of_ours():
    named = {"sentence1": "Left", "sentence2": "sentence1", "id": ""}
    rows = read("id,left,sentence1,sentence2\n1,a,b,c", columns=named).rows
    assert rows == [{"source_id": "1", "sentence1": "a", "sentence2": "b", "source_sentence2": "c"}]


def test_only_the_command_line_is_told_of_the_flag():
    with pytest.raises(InputError) as raised:
        read("left,sentence2\na,b", columns={})
    assert "--" not in str(raised.value)
    assert raised.value.__notes__ == ["Name yours with --column sentence1=NAME."]


@pytest.mark.parametrize("mark", ",;\t")
def test_a_header_is_found_with_no_name_to_go_by(mark):
    text = "Ratings\nwho|text|score\n" + 'p|"a, b, c; d; e; f, g"|1\n' * 3
    table = read_table(upload(text.replace("|", mark)), required=())
    assert (table.columns, len(table.rows)) == (("who", "text", "score"), 3)


def test_utf_8_is_never_taken_for_another_encoding():
    text = "sentence1,sentence2\nThe mayor did \u200bnot close the bridge.,The mayor closed it."
    assert formats.decode("a.csv", text.encode()) == text


@pytest.mark.parametrize("cell", ["12", "12.0", "12,00", "12.000000", "1.2E+01"])
def test_a_count_may_have_any_form_that_a_spreadsheet_gives_it(cell):
    assert whole_number("n", cell) == 12


@pytest.mark.parametrize("cell", ["1,000", "1.5", "1.25e1", "-1", "1e99", "inf"])
def test_what_may_be_no_count_is_refused(cell):
    with pytest.raises(InputError, match="n must be a whole number"):
        whole_number("n", cell)


def test_nan_in_json_is_an_empty_cell():
    assert read('{"sentence1": "a", "sentence2": NaN}').rows[0]["sentence2"] == ""


def wide():
    return ",".join(["sentence1", "sentence2", *map(str, range(991))]) + "\na,b" * 10_100


def swollen(part, before, element):
    source = zipfile.ZipFile(io.BytesIO(workbook(SHEET)))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            more = element * 400_000 if name == part else b""
            archive.writestr(name, source.read(name).replace(before, more + before, 1))
    return file.getvalue()


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(formats.MAX_BYTES + 1))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("sentence1,sentence2\n", "a header but no rows"),
        ("Title\nid,sentence1,other\n1,a,b", "row 2: the header has no column sentence2"),
        ("sentence1,sentence2\n\na,b,c", "row 3: it has 3 cells, but the header has 2"),
        ('sentence1,sentence2\na,b\n"c,d\ne,f', "row 3: a quotation mark is not closed"),
        ("sentence1,Sentence 1,sentence2\na,b,c", "“sentence1” 2 times"),
        ('{"sentence1": "a", "sentence2": "b"}\n{"sentence1"', "row 2: this is not one JSON"),
        ('{"sentence1": "\\ud800", "sentence2": "b"}', "row 1: it holds a null character or half"),
        ('sentence1\tsentence2\na\t"Go.\nb\tNow."', "row 2: a quotation mark opens here"),
        ('{"sentence1": "a", "sentence2": "b", "id": 1, "_id": 2}', "row 1: two keys differ"),
        ("sentence1,sentence2\na\0,b", "line 2: it holds a null character"),
        (b"\x89PNG\0\0\x81\x8d", "not text in UTF-8"),
        (lambda: "[\n" + "{},\n" * 1_000_200, "1,000,000 rows"),
        (
            lambda: '[{"a": [' + "{}," * 4_000_000 + "{}]}]",
            "past the limit of 5,000,000 characters",
        ),
        (lambda: "sentence1,sentence2\n" + "ab," * 2_000_000, "row 2: past the limit of 5,000,000"),
        (lambda: swollen("xl/styles.xml", b"</cellXfs>", b"<xf/>"), "300,000 styles"),
        (
            lambda: swollen("xl/worksheets/sheet2.xml", b"</row>", b"<c/>"),
            "a row is past the limit",
        ),
        ('[{"sentence1": "a", "sentence2": "b"}', "a comma or ] is missing"),
        ('{"sentence1": "a", "sentence2": "b", "c\\u0000": 1}', "row 1: a key holds a null"),
        ('{"sentence1": "a", "sentence2": "b", "c\\ud800": 1}', "row 1: a key holds a null"),
        ('[{"sentence1": ["a", "b"], "sentence2": "b"}]', "row 1: sentence1 must be one text"),
        ("premise,hypothesis,text1,text2\na,b,c,d", "no column sentence1 or sentence2"),
        (lambda: workbook([["sentence1", "sentence2"], ["a", "=b"]]), "row 2: the cell B2 is a f"),
        (wide, "993 columns and 10,071 rows or more, which is past the limit"),
        (b"PK\3\4 cut short", "not a readable XLSX"),
        (lambda: workbook(SHEET, SHEET), "all hold a table"),
        (bomb, "expands past the limit"),
        (lambda: bytes(formats.MAX_BYTES + 1), "larger than the limit"),
        (lambda: "sentence1,sentence2\na," + "b" * 500_001, "row 2: a cell is past the limit"),
        (lambda: "sentence1,sentence2" + "\n" * 1_000_200 + "a,b", "1,000,000 rows"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content() if callable(content) else content)
