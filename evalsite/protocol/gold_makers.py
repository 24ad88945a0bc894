"""Ways to make an item whose right answer is known. A questionnaire's `checks` name them."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from evalsite.protocol.columns import LETTERS

ADDED_FACTS = (
    "and a violinist from Peru later wrote a song about it",
    "and nine zookeepers resigned in protest the next morning",
    "and the price of cinnamon doubled as a result",
    "and a lighthouse keeper was fined for telling his cousin",
    "and a chess club in Iceland held a parade to mark it",
    "and twelve beekeepers went on strike because of it",
)
FILLERS = ("As it happens", "In point of fact", "By the way", "Needless to say")

Texts = dict[str, str]


@dataclass(frozen=True)
class Maker:
    """Makes an item's texts from an English sentence outside the batch, or with `from_output` from
    a real item's outputs. The key `marked` may give what it spoiled, in the form of an answer.

    `outputs` is how many the item has, and 3 stands for any ranking.
    """

    make: Callable[..., Texts]
    from_output: bool = False
    outputs: int = 1


def _with_fact(sentence: str, fact: str) -> str:
    return f"{sentence.rstrip('.!? ')}, {fact}."


def _jumble(words: list[str], random: Random) -> str:
    # A plain shuffle can leave phrases whole; this parts the neighbours.
    even, odd = words[::2], words[1::2]
    return " ".join(random.sample(odd, len(odd)) + random.sample(even, len(even)))


def _same(random: Random, sentence: str) -> Texts:
    return {"sentence": sentence, "output": sentence}


def _added_fact(random: Random, sentence: str) -> Texts:
    return {"sentence": sentence, "output": _with_fact(sentence, random.choice(ADDED_FACTS))}


def _scrambled(random: Random, sentence: str) -> Texts:
    return {"sentence": sentence, "output": f"{_jumble(sentence.rstrip('.!? ').split(), random)}."}


def _filler_removed(random: Random, sentence: str) -> Texts:
    first = sentence.split()[0]
    rest = sentence[0].lower() + sentence[1:] if first in ("A", "An", "The") else sentence
    return {"sentence": f"{random.choice(FILLERS)}, {rest}", "output": sentence}


def _gutted(random: Random, sentence: str) -> Texts:
    return {"sentence": sentence, "output": f"{' '.join(sentence.split()[1:-1:3])}."}


def _all_shared(random: Random, sentence: str) -> Texts:
    """With six sentences, of which a batch takes as many as its sources have."""
    facts = enumerate(random.sample(ADDED_FACTS, len(ADDED_FACTS)), 1)
    return {f"sentence{n}": _with_fact(sentence, fact) for n, fact in facts} | {"output": sentence}


def _little_shared(random: Random, sentence: str) -> Texts:
    return _all_shared(random, sentence) | {"output": "Something happened."}


def _jumbled(random: Random, output: str, *_: str) -> Texts:
    return {"output": _jumble(output.split(), random)}


def _jumbled_a(random: Random, output: str, *_: str) -> Texts:
    return {"output_a": _jumble(output.split(), random), "output_b": output}


def _jumbled_b(random: Random, output: str, *_: str) -> Texts:
    return {"output_a": output, "output_b": _jumble(output.split(), random)}


def _jumbled_one(random: Random, output: str, *others: str) -> Texts:
    place, texts = random.randint(0, len(others)), list(others)
    texts.insert(place, _jumble(output.split(), random))
    letters = LETTERS[: len(texts)]
    marked = f"{'='.join(letters.replace(letters[place], ''))}>{letters[place]}"
    return {f"output_{c}": text for c, text in zip(letters, texts, strict=True)} | {
        "marked": marked
    }


def _jumbled_passage(random: Random, output: str, *_: str) -> Texts:
    words = output.split(" ")
    place = random.randrange(1, max(len(words), 2))
    before = " ".join(words[:place]) + " "
    junk = " ".join(random.sample(output.split(), 5))
    marked = f"{len(before)}-{len(before) + len(junk)}"
    return {"output": f"{before}{junk} {' '.join(words[place:])}", "marked": marked}


MAKERS = {
    "same": Maker(_same),
    "added-fact": Maker(_added_fact),
    "scrambled": Maker(_scrambled),
    "filler-removed": Maker(_filler_removed),
    "gutted": Maker(_gutted),
    "all-shared": Maker(_all_shared),
    "little-shared": Maker(_little_shared),
    "jumbled": Maker(_jumbled, from_output=True),
    "jumbled-a": Maker(_jumbled_a, from_output=True, outputs=2),
    "jumbled-b": Maker(_jumbled_b, from_output=True, outputs=2),
    "jumbled-one": Maker(_jumbled_one, from_output=True, outputs=3),
    "jumbled-passage": Maker(_jumbled_passage, from_output=True),
}
