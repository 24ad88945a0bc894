"""Recognizing a word's other forms, without a parser."""

FUNCTION_WORDS = frozenset(
    word
    for group in (
        "a an the this that these those some any its his her their our my your s t",
        "i you he she it we they him them us who which what there",
        "am is are was were be been being has have had do does did will would",
        "of in on at to for from by with as into over about after and or but",
    )
    for word in group.split()
)


def without_ending(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


def stem(word: str) -> str:
    """Enough of a word to recognize its derivations too, as a headline has them."""
    return without_ending(word)[:5]
