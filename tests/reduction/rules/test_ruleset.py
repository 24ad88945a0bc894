import json

import pytest

from evalsite.core.errors import InputError
from reduction.mining.sentence import parse
from reduction.rules import prolog
from reduction.rules.application import Reducer
from reduction.rules.catalogue import SYSTEMS
from reduction.rules.rule import Rule
from reduction.rules.ruleset import RuleSet
from reduction.rules.spans import Tree, optional_spans
from reduction.rules.tree_literals import can_hold, describe
from tests.support.mutations import mutated, survives
from tests.support.uploads import upload

# Files like this one are in users' hands, so it must stay readable as it is.
VERSION_1 = """{"format": "evalsite-rules", "version": 1, "confidence": 0.7,
"funnel": [["cases", 6]],
"rules": [{"conditions": [["L1.tag", "DT"], ["X1.word", "très"], ["Rc", "NP"]], "support": 6,
  "kept": 2, "sizes": [[1, 6]], "examples": [["a", "très", "chic hat"]]}],
"guarded": [{"conditions": [["|X| ≥ 3", "false"]], "support": 1, "kept": 3, "weight": -0.5}],
"cases": [{"words": ["a", "très", "chic"], "count": 6}]}"""


def load(text):
    return RuleSet.load(upload(text, "rules.json"))


def test_version_1_is_read_and_written_back():
    rule_set = load(VERSION_1)
    assert rule_set.cases == {("a", "très", "chic"): 6}
    assert str(rule_set.rules[0]) == "L1 = DT ∧ X1 = “très” ∧ Rc = NP"
    assert rule_set.guarded == (Rule((("|X| ≥ 3", "false"),), 1, 3, weight=-0.5),)
    assert load(rule_set.dumps()) == load(VERSION_1.replace("è", "e\u0300")) == rule_set


def test_all_that_can_be_learned_can_be_read():
    tree = Tree(next(parse(["On Monday, the old ferry, which Ann said was slow, left at dawn."])))
    learned = {literal for span in optional_spans(tree) for literal in describe(tree, span)}
    assert len(learned) > 100
    assert all(map(can_hold, learned))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,sentence", "not JSON"),
        ("[1]", "not a rule set"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "version: 2 is for a newer"),
        (VERSION_1.replace('"support": 6,', ""), "rules.1.support: it is missing"),
        (VERSION_1.replace('"kept": 2', '"kept": "2"'), "rules.1.kept: it must be a whole number"),
        (VERSION_1.replace("-0.5", "NaN"), "guarded.1.weight: it must be a finite"),
        (VERSION_1.replace('"L1.tag"', '"colour"'), "colour"),
        (json.dumps({**json.loads(VERSION_1), "rules": 3}), "rules: it must be a list"),
        (VERSION_1.replace("[[1, 6]]", "[[0, 6]]"), "rules.1.sizes.1.1: it must be greater"),
        (VERSION_1.replace("|X| ≥ 3", "|X| ≥ 4"), "guarded.1.conditions: .* cannot have .X. ≥ 4"),
        (VERSION_1.replace('"false"', '"no"'), "guarded.1.conditions: .* cannot have"),
    ],
    ids=range(11),
)
def test_a_bad_file_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def test_a_mutated_file_gives_reductions_or_one_message():
    sentence = next(parse(["On Monday, Ann bought a très chic hat for the party."]))

    def use(content):
        rule_set = load(load(content).dumps())
        reducer = Reducer(rule_set)
        for system in SYSTEMS:
            reducer.apply(sentence, system).runs()
        reducer.apply(sentence, "guarded", 0.5)
        prolog.export((), rule_set.rules)
        assert all(str(rule) and rule.precision <= 1 for rule in rule_set.rules + rule_set.guarded)

    fitting = VERSION_1.replace(', ["Rc", "NP"]', "").replace('"false"', '"true"')
    documents = [json.loads(VERSION_1), json.loads(fitting)]
    survives(use, mutated(documents, lambda data: json.dumps(data).encode()), 300)
