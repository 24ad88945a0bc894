from evalsite.corpora.records import Generated, OutputRecord, SourceRecord
from evalsite.protocol.library import builtins
from evalsite.studies.launch.column_check import find_warnings


def warnings(**columns):
    source = SourceRecord("1", ("The ferry sank.", "A ferry sank."), columns)
    records = [OutputRecord(source, "ours", Generated("A ferry sank."))]
    return list(find_warnings(builtins()["intersection"], records))


def test_the_article_that_a_grouped_sentence_comes_from_is_not_missed_on_the_screen():
    assert warnings(outlet1="Herald", article1="Ferry sinks") == []
    [warning] = warnings(article1="Ferry sinks")
    assert "will not see the column article1" in warning
