"""How two words of one sentence are connected, in its tree and on the page."""

from dataclasses import dataclass

from generation.intersection.syntax.roles import referents
from generation.intersection.syntax.tree import Node


@dataclass(frozen=True)
class Path:
    """The content words passed from a head up to a common ancestor, and down to a dependent."""

    direction: str
    rising: list[Node]
    falling: list[Node]

    @property
    def between(self) -> list[Node]:
        return self.rising + self.falling

    @property
    def shape(self) -> str:
        between = self.between
        if verbs := sum(node.is_verb for node in between):
            return f"{self.direction}, {'a verb' if verbs == 1 else 'verbs'} between"
        return f"{self.direction}, {('nothing', 'a noun', 'nouns')[min(len(between), 2)]} between"


def path(head: Node, dependent: Node) -> Path:
    """Words that name the same thing as either end, or are listed with it, are not passed."""
    if head is dependent:
        return Path("itself", [], [])
    up, down = [head, *head.ancestors()], [dependent, *dependent.ancestors()]
    top = next((node for node in up if node in down), None)
    same = {head, dependent, *earlier_conjuncts(dependent)}
    if not head.is_verb:
        same |= {*referents(head), head.first_conjunct}
    elif not dependent.is_verb:
        # Two verbs share what precedes the first or follows the second: "shot and killed him".
        same |= {v for v in head.first_conjunct.conjuncts() if abs(v.index - head.index) == 2}
    rising, falling = (up[: up.index(top) + 1], down[: down.index(top)]) if top else (up, down)
    direction = "below" if top in same - {dependent} else "above" if top is dependent else "beside"
    passed = ([n for n in nodes if n.is_content and n not in same] for nodes in (rising, falling))
    return Path(direction, *passed)


def earlier_conjuncts(node: Node) -> list[Node]:
    joined = node.head and node.dep in ("conj", "appos")
    return [node.head, *earlier_conjuncts(node.head)] if node.head and joined else []


def governor(node: Node) -> Node | None:
    """The content word that this one, or the list that it is in, depends on."""
    return next((above for above in node.first_conjunct.ancestors() if above.is_content), None)


def governed(node: Node) -> list[Node]:
    """The content words that depend on this one, directly or through a preposition."""
    return [
        found
        for child in node.children
        for found in ([child] if child.is_content else governed(child))
        if child.dep != "conj"
    ]


def same_run(head: Node, dependent: Node, their_head: Node, their_dependent: Node) -> bool:
    """Both sentences have the same words from one to the other, however they were parsed."""
    if dependent.index - head.index != their_dependent.index - their_head.index:
        return False
    ours, theirs = (
        a.sentence[min(a.index, b.index) : max(a.index, b.index) + 1]
        for a, b in ((head, dependent), (their_head, their_dependent))
    )
    return all(a.word == b.word for a, b in zip(ours[1:-1], theirs[1:-1], strict=True))
