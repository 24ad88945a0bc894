from reduction.rules import prolog
from tests.support.reduction_builders import PRESSURE, example


def test_a_case_is_written_as_in_the_paper():
    files = prolog.export([example(PRESSURE, 3, 5)], [])
    assert (
        "reduct(1, t(2,0), [pressure/nnp/np, will/md/vp, rise/vb/vp], "
        "[for/in/pp, congress/nn/np] ---> [], [to/to/vp, enact/vb/vp, a/dt/np, "
    ) in files["reduction.b"].replace("'", "")
    assert files["reduction.f"] == "rule(1).\n"


def test_rules_are_written_with_the_papers_predicates():
    conditions = [("|X|", "2"), ("Xc", "PP*NP"), ("L2.tag", "NN"), ("R1.word", "to")]
    assert prolog.clause(conditions) == (
        "rule(A) :- transfdim(A, n(2,0)), chunk(A, center:x, 'pp'*'np'), "
        "inx(A, left, 2, pos('nn')), inx(A, right, 1, 'to')."
    )


def test_no_word_can_leave_its_quotes():
    # ISO Prolog writes any character as \\x, its code in hexadecimal, and a backslash.
    assert prolog.atom("it's \\ é\n") == r"'it\x27\s \x5c\ \xe9\\xa\'"
