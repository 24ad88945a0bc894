"""Each rule of strictness, on several pairs and in both orders."""

import pytest

from tests.generation.intersection.syntax.outputs import outputs, words


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "The council did not approve the budget, angering teachers.",
            "After a long debate, the council did not approve the budget.",
            "The council did not approve the budget.",
        ),
        (
            "The old ferry never reached the island.",
            "The crowded ferry never reached the island.",
            "The ferry never reached the island.",
        ),
        (
            "The bank may close its rural branches.",
            "The bank will close its rural branches next year.",
            "The bank may close its rural branches.",
        ),
        (
            "The storm could damage the harbour.",
            "The violent storm damaged the harbour.",
            "The storm could damage the harbour.",
        ),
        (
            "If the river rises, the army will evacuate the small village.",
            "The army will evacuate the village by boat if the river rises.",
            "if the river rises",
        ),
        (
            "The union will strike unless the company raises wages.",
            "The angry union will strike unless the company raises wages.",
            "The union will strike unless the company raises wages.",
        ),
        (
            "Police arrested the alleged thief on Monday.",
            "Police arrested the thief at the station.",
            "Police arrested the alleged thief.",
        ),
        (
            "The clerk allegedly forged the signature in May.",
            "The young clerk forged the signature.",
            "The clerk allegedly forged the signature.",
        ),
        (
            "The former mayor opened the library on Monday.",
            "The former mayor opened the new library.",
            "The former mayor opened the library.",
        ),
        (
            "Police said the driver fled the scene on foot.",
            "Police said the tired driver fled the scene.",
            "Police said that the driver fled the scene.",
        ),
        (
            "The driver fled the scene, a witness claimed.",
            "The driver fled the scene on foot.",
            "It is reported that the driver fled the scene.",
        ),
        (
            "According to the ministry, the dam collapsed overnight.",
            "Farmers said the old dam collapsed.",
            "It is reported that the dam collapsed.",
        ),
        (
            "All students who paid the fee received a card on Monday.",
            "All students who paid the fee received a blue card.",
            "All students who paid the fee received a card.",
        ),
        (
            "All students who paid the fee received a card.",
            "All students who passed an exam received a card.",
            "Some students received a card.",
        ),
        (
            "No students in the class passed the exam.",
            "No students passed the exam.",
            "No students in the class passed the exam.",
        ),
        (
            "The mill will cut jobs if sales fall.",
            "The mill will cut jobs.",
            "The mill will cut jobs if sales fall.",
        ),
    ],
)
def test_what_limits_a_claim_survives(first, second, expected):
    for output in outputs(first, second):
        assert expected.lower() in output.lower()


@pytest.mark.parametrize(
    ("first", "second", "forbidden"),
    [
        ("The council approved the budget.", "The council did not approve the budget.", "approv"),
        ("Nobody repaired the bridge.", "Workers repaired the bridge.", "repair"),
        ("No doctor signed the letter.", "A doctor signed the letter.", "sign"),
        ("The pilot did not land in Oslo.", "The pilot did not land in Bergen.", "land"),
        ("She did not buy a red car.", "She did not buy a blue car.", "buy"),
        ("The firm did not sell trucks.", "The firm did not sell vehicles.", "vehicles"),
        (
            "If it snows, the school will close.",
            "If teachers strike, the school will close.",
            "close",
        ),
        ("The club will fold if the owner leaves.", "The owner leaves today.", "leave"),
        ("The former mayor opened the library.", "The mayor opened the library.", "mayor"),
        ("The minister denied that he took bribes.", "The minister took bribes.", "took"),
        ("The firm plans to build a factory.", "The firm built a factory.", "built"),
        ("Fans believe the singer left the band.", "The singer left the band.", "left"),
        ("The boy almost drowned in the lake.", "The boy drowned in the lake.", "drown"),
        ("No shops in the centre opened today.", "No shops near the airport opened today.", "open"),
        ("No foreign ships entered the port.", "No military ships entered the port.", "enter"),
        (
            "Only members with tickets entered the hall.",
            "Only members from Leeds entered the hall.",
            "only",
        ),
        (
            "Every child under five got a vaccine.",
            "Every child in the town got a vaccine.",
            "every",
        ),
        ("Few people came to the fair in Rome.", "Few people came to the fair in Paris.", "few"),
        ("North Korea tested a missile.", "South Korea tested a missile.", "Korea"),
        (
            "Former officials opened the new library.",
            "Officials opened the new library.",
            "officials",
        ),
        ("President Clinton visited Haiti.", "Bill Clinton visited Haiti.", "Bill"),
        ("It is the largest port in Spain.", "It is the largest port in Europe.", "largest"),
        ("She will visit Rome or Milan.", "She will visit Rome.", "Rome."),
        (
            "He left the shop without paying the bill.",
            "He left the shop after paying the bill.",
            "pay",
        ),
    ],
)
def test_removing_words_never_strengthens_a_claim(first, second, forbidden):
    for output in outputs(first, second):
        assert forbidden.lower() not in output.lower()


@pytest.mark.parametrize(
    ("first", "second", "parties"),
    [
        ("The firm sued the union.", "The union sued the firm.", "firm union"),
        (
            "The firm sued the union in March.",
            "The firm was sued by the union in March.",
            "firm union",
        ),
        ("John gave Mary a book.", "Mary gave John a book.", "john mary"),
        ("Spain beat Italy in the final.", "Italy beat Spain in the final.", "spain italy"),
        ("The lawyer of the firm sued the union.", "The firm sued the union.", "firm"),
        ("The dog bit the farmer's son.", "The dog bit the farmer.", "farmer"),
        ("The fire destroyed the roof of the school.", "The fire destroyed the school.", "school"),
        ("He bought a car and sold a bike.", "He bought a bike and sold a car.", "car bike"),
        (
            "The storm killed five and injured three.",
            "The storm killed three and injured five.",
            "five",
        ),
        ("The mayor of Paris met the bishop.", "The mayor met the bishop of Paris.", "paris"),
        ("The queen came on Monday.", "The queen came, and the king spoke on Monday.", "monday"),
        ("The bus ran from Lyon to Paris.", "The bus ran from Paris to Lyon.", "lyon paris"),
        (
            "The film was praised by critics and hated by viewers.",
            "The film was hated by critics and praised by viewers.",
            "critics viewers",
        ),
        ("A red car hit a blue truck.", "A blue car hit a red truck.", "red blue"),
        (
            "The queen arrived on Monday and left on Friday.",
            "The queen arrived on Friday and left on Monday.",
            "monday friday",
        ),
    ],
)
def test_the_same_words_in_other_roles_are_not_a_shared_fact(first, second, parties):
    for output in outputs(first, second):
        assert words(output).isdisjoint(parties.split())


@pytest.mark.parametrize(
    ("first", "second", "links"),
    [
        ("Police came before the crash.", "Police came after the crash.", "before after"),
        ("Prices rose by 5 percent in March.", "Prices rose to 5 percent in March.", "by to"),
        ("Police found a gun in the car.", "Police found a gun near the car.", "in near"),
        ("The council voted for the plan.", "The council voted against the plan.", "for against"),
        ("He quit because of the scandal.", "He quit despite the scandal.", "because despite"),
        ("The union called off the strike.", "The union called for the strike.", "strike"),
    ],
)
def test_two_different_connectives_give_neither(first, second, links):
    for output in outputs(first, second):
        assert words(output).isdisjoint(links.split())


def test_the_same_roles_in_another_voice_are_a_shared_fact():
    found = outputs("The firm sued the union in March.", "The union was sued by the firm.")
    assert set(found) <= {"The firm sued the union.", "The union was sued by the firm."}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "The blast killed five people.",
            "The blast killed three people.",
            "The blast killed people.",
        ),
        ("The blast killed five.", "The blast killed three.", "The blast killed at least three."),
        (
            "The flood killed at least 20 people.",
            "The sudden flood killed twenty people.",
            "The flood killed at least",
        ),
        (
            "The club paid nearly $5 million.",
            "The club paid $5 million on Monday.",
            "The club paid about $5 million.",
        ),
        ("The talks ended on Tuesday.", "The talks ended on Friday.", "The talks ended."),
        ("The mine closed in 1998.", "The mine closed in 2004.", "The mine closed."),
        ("The jury met last week.", "The jury met this week.", "The jury met."),
    ],
)
def test_different_numbers_and_dates_give_the_weaker_claim(first, second, expected):
    for output in outputs(first, second):
        assert output.startswith(expected)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Maria Lopez won the race on Sunday.", "She won the race easily.", "She won the race."),
        ("The judge fined Tom Baker.", "The judge fined him on Monday.", "The judge fined him."),
        (
            "They signed the contract.",
            "The Beatles signed the contract.",
            "They signed the contract.",
        ),
        (
            "Thieves stole Peter's bicycle.",
            "Thieves stole his bicycle.",
            "Thieves stole his bicycle.",
        ),
    ],
)
def test_a_pronoun_against_a_name_gives_the_pronoun(first, second, expected):
    assert outputs(first, second) == [expected, expected]
