import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from generation.intersection.syntax import generate
from tests.generation.intersection.syntax.outputs import outputs, words

CASES = {
    "auxiliaries stay with their verb": (
        "The bridge has been closed since Monday.",
        "The damaged bridge has been closed.",
        "The bridge has been closed.",
    ),
    "a preposition goes with its object": (
        "The choir sang in the cathedral.",
        "The choir sang in Vienna.",
        "The choir sang.",
    ),
    "a conjunction goes with its second conjunct, and the verb agrees": (
        "The mayor and the sheriff are visiting the school.",
        "The mayor and a senator are visiting the school.",
        "The mayor is visiting the school.",
    ),
    "a list closes up": (
        "The shop sells bread, cheese, hammers and wine.",
        "The shop sells bread, newspapers, cheese and wine.",
        "The shop sells bread, cheese and wine.",
    ),
    "the article fits the next word": (
        "The crew rescued an exhausted sailor.",
        "The crew rescued an Irish sailor.",
        "The crew rescued a sailor.",
    ),
    "an aside takes its commas along": (
        "The coach, who is 61, resigned on Monday.",
        "The coach, a keen golfer, resigned on Monday.",
        "The coach resigned on Monday.",
    ),
    "a hyphenated word goes whole": (
        "A 12-year-old girl won the prize.",
        "A 14-year-old girl won the prize.",
        "A girl won the prize.",
    ),
    "a hyphenated word stays whole": (
        "The firm signed a five-year contract on Monday.",
        "The firm signed a five-year contract in Paris.",
        "The firm signed a five-year contract.",
    ),
    "a whole quotation keeps its marks": (
        'The judge called the plan "a disgrace" on Monday.',
        'The angry judge called the plan "a disgrace".',
        'The judge called the plan "a disgrace."',
    ),
    "the broader word comes from either sentence": (
        "The farmer bought a poodle on Monday.",
        "The old farmer bought a dog.",
        "The farmer bought a dog.",
    ),
    "different subjects give a passive": (
        "Anna Berg painted the ceiling.",
        "Carlos Ruiz painted the ceiling.",
        "The ceiling was painted.",
    ),
    "a needed object gets a stand-in": (
        "The crew rescued a nurse.",
        "The crew rescued a farmer.",
        "The crew rescued someone.",
    ),
    "a doubled name stays doubled": (
        "Duran Duran played in Leeds on Monday.",
        "Duran Duran played in Leeds to a full hall.",
        "Duran Duran played in Leeds.",
    ),
    "so does a doubled word": (
        "The team had had a very very long trip to Bora Bora.",
        "The tired team had had a very very long trip to Bora Bora.",
        "The team had had a very very long trip to Bora Bora.",
    ),
    "no word is doubled that was not": (
        "The bombing destroyed a food truck and a fuel truck.",
        "The bombing destroyed a truck.",
        "The bombing destroyed a truck.",
    ),
    "a company keeps its name before a suffix": (
        "Regulators fined Acme Corp. on Monday.",
        "Regulators fined Acme Corp. for fraud.",
        "Regulators fined Acme Corp.",
    ),
    "a short sentence is not taken for a noun phrase": (
        "The old ferry sank.",
        "The ferry sank near Oslo.",
        "The ferry sank.",
    ),
    "a relative clause stands alone": (
        "The fire that destroyed the mill was an accident.",
        "A fire destroyed the old mill on Sunday.",
        "fire destroyed the mill",
    ),
    "a participle gets a tense": (
        "The thief ran downstairs, dropping the necklace.",
        "Guards cheered as the thief jumped, dropping the necklace.",
        "dropp",
    ),
    "a place that loses its name gets an article": (
        "Police stopped the singer at Porto airport.",
        "Police stopped the singer at Lisbon airport.",
        "Police stopped the singer at an airport.",
    ),
    "an adjectival participle keeps its be": (
        "The flood killed ten people, with hundreds missing.",
        "The flood left hundreds missing.",
        "were missing",
    ),
    "a time goes with the word that says which": (
        "A storm hit the camp on Friday, the fair's opening day.",
        "A storm hit the camp on the fair's first day.",
        "A storm hit the camp.",
    ),
    "an indirect question does not stand alone": (
        "When the tired crew landed, Anna knew exactly what she wanted to buy.",
        "After the crew landed, Anna knew exactly what she wanted to buy.",
        "Anna knew exactly what she wanted to buy",
    ),
    "a main clause may follow a when": (
        "When the bell rang, the pupils left the hall.",
        "When the teacher nodded, the pupils left the hall.",
        "The pupils left the hall.",
    ),
    "those needs its clause": (
        "Those who paid the fee received a card.",
        "Those who passed the exam received a card.",
        "A card was received.",
    ),
    "two verbs share an object": (
        "On Monday guards stopped and searched the driver.",
        "Two guards stopped and searched the young driver.",
        "Guards stopped and searched the driver.",
    ),
    "what follows a list stays after it": (
        "The navy seized boats, nets and radios in Porto.",
        "The navy seized boats and radios in Porto on Monday.",
        "The navy seized boats and radios in Porto.",
    ),
    "a reflexive stays": (
        "The cook burned himself on Monday.",
        "The young cook burned himself.",
        "The cook burned himself.",
    ),
    "the first person stays in direct speech": (
        '"We need a new bridge," the mayor said on Monday.',
        'The angry mayor said, "We need a bridge."',
        "We need a bridge",
    ),
    "a report that has lost its source says so": (
        "Video showed the crash, a witness claimed.",
        "Video showed the crash in detail.",
        "Video reportedly showed the crash.",
    ),
    "two shared facts are joined": (
        "The river flooded the valley, so the army closed the road.",
        "The army closed the road on Monday; the river flooded the valley.",
        ", and the ",
    ),
}


@pytest.mark.parametrize(("first", "second", "expected"), CASES.values(), ids=CASES)
def test_the_output_is_a_sentence(first, second, expected):
    for output in outputs(first, second):
        assert output == expected if expected.endswith((".", '"')) else expected in output, output


@pytest.mark.parametrize("subject", ["Rose Okafor", "Victor Hall", "Venetian divers", "Okafor"])
def test_a_name_that_opened_a_sentence_keeps_its_capital(subject):
    pair = f"{subject} found the wreck in Oban.", f"The wreck was found by {subject} in Oban."
    for output in outputs(*pair):
        assert subject in output


@pytest.mark.parametrize("sentence", ["", "word " * 201])
def test_an_empty_or_overlong_sentence_is_refused(sentence):
    with pytest.raises(InputError):
        generate(["The choir sang.", sentence])


PIECES = (
    "the a no all police said that who not and or if he she it 's firm union sued was by in of to "
    'Monday five $ 3 more than former , . " ( ) - ? old-time running there is without may'
)
SALADS = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=14)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(SALADS, SALADS, SALADS)
def test_any_words_give_one_output_with_balanced_marks(shared, ending, opening):
    (output,) = generate([" ".join(shared + ending), " ".join(opening + shared)])
    assert output.text.count('"') % 2 == 0
    assert output.text.count("(") == output.text.count(")")


@pytest.mark.parametrize("second", ["one and wounded killed", "claimed one and", ". ,", "one"])
def test_fragments_raise_no_error_and_give_no_word_of_their_own(second):
    for output in outputs("claimed one", second):
        assert words(output) <= words(f"claimed one {second} was")


def test_a_sentence_among_fragments_is_found():
    found = outputs("The blast killed one.", "The blast killed one and wounded")
    assert found == ["The blast killed one."] * 2


@pytest.mark.parametrize("repeated", ["the son of ", "the man said that ", "the cats, "])
def test_the_deepest_trees_within_the_limit_get_an_output(repeated):
    sentence = repeated * 48 + "the king died."
    assert generate([sentence, sentence.replace("the", "a", 30)])[0].text


@pytest.mark.parametrize("sentence", ["Hello.", "Did the mayor, who is 61, resign or not?"])
def test_a_sentence_is_its_own_intersection(sentence):
    assert generate([sentence, sentence])[0].text == sentence


@pytest.mark.parametrize("amount", ["£20m", "$3.5m", "£20 million"])
def test_an_amount_is_spelled_as_in_the_sentences(amount):
    shared = f"The club paid {amount} for the striker"
    assert generate([f"{shared} in January.", f"{shared}."])[0].text == f"{shared}."
