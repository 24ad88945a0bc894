"""Features of a pair of tokens that say how well their neighbours align.

They are computed from the previous pass's probabilities, so each pass sees a little further.
"""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from generation.intersection.alignment.words import Features
from generation.intersection.wordclasses import is_content


@dataclass(frozen=True)
class Neighbours:
    """For each token of a sentence, the index of a related token, or -1."""

    head: np.ndarray
    governor: np.ndarray
    previous_content: np.ndarray
    next_content: np.ndarray

    @classmethod
    def of(cls, doc: Doc) -> "Neighbours":
        content = np.array([-1, *(token.i for token in doc if is_content(token)), -1])
        places = np.arange(len(doc))
        return cls(
            np.array([token.head.i if token.head != token else -1 for token in doc]),
            np.array([next((a.i for a in t.ancestors if is_content(a)), -1) for t in doc]),
            content[np.searchsorted(content[1:-1], places)],
            content[np.searchsorted(content[1:-1], places, side="right") + 1],
        )


def context_features(
    belief: np.ndarray, rows: Neighbours, columns: Neighbours, same_role: np.ndarray
) -> Features:
    return (
        _adjacent(belief)
        | _dependencies(belief, rows, columns, same_role)
        | _rivals(belief)
        | _order(belief)
    )


def _adjacent(belief: np.ndarray) -> Features:
    height, width = belief.shape
    padded = np.pad(belief, 3)

    def at(down: int, right: int) -> np.ndarray:
        return padded[3 + down : 3 + down + height, 3 + right : 3 + right + width]

    def best(*offsets: tuple[int, int]) -> np.ndarray:
        return np.maximum.reduce([at(*offset) for offset in offsets])

    before, after = at(-1, -1), at(1, 1)
    near_before = best((-1, -2), (-2, -1), (-1, -3), (-3, -1))
    near_after = best((1, 2), (2, 1), (1, 3), (3, 1))
    enclosed = np.maximum(before, near_before) * np.maximum(after, near_after)
    return {
        "belief": belief,
        "belief_root": np.sqrt(belief),
        "before": before,
        "after": after,
        "before_and_after": before * after,
        "two_before": at(-2, -2),
        "two_after": at(2, 2),
        "run_before": before * at(-2, -2),
        "run_after": after * at(2, 2),
        "near_before": near_before,
        "near_after": near_after,
        "enclosed": enclosed,
        "swapped": best((-1, 1), (1, -1), (-1, 2), (2, -1), (1, -2), (-2, 1)),
        "extends_left": best((1, 0), (0, 1)),
        "extends_right": best((-1, 0), (0, -1)),
    }


def _dependencies(
    belief: np.ndarray, rows: Neighbours, columns: Neighbours, same_role: np.ndarray
) -> Features:
    padded = np.pad(belief, (0, 1))  # Index -1, for no neighbour, reads and writes the padding.

    def at(down: np.ndarray, right: np.ndarray) -> np.ndarray:
        return padded[down][:, right]

    def gathered(values: np.ndarray, down: np.ndarray, right: np.ndarray) -> np.ndarray:
        total = np.zeros_like(padded)
        np.add.at(total, (down[:, None], right[None, :]), values)
        return np.minimum(total[:-1, :-1], 2)

    own_rows, own_columns = (np.arange(size) for size in belief.shape)
    heads, governors = at(rows.head, columns.head), at(rows.governor, columns.governor)
    children = gathered(belief, rows.head, columns.head)
    dependents = gathered(belief, rows.governor, columns.governor)
    row_found, column_found = padded.max(1)[rows.head, None], padded.max(0)[None, columns.head]
    return {
        "heads": heads,
        "heads_same_role": heads * same_role,
        "governors": governors,
        "children": children,
        "children_same_role": gathered(belief * same_role, rows.head, columns.head),
        "dependents": dependents,
        "governors_and_dependents": governors * dependents,
        "head_and_child": np.maximum(
            gathered(at(rows.governor, own_columns), own_rows, columns.governor),
            gathered(at(own_rows, columns.governor), rows.governor, own_columns),
        ),
        "with_head": np.maximum(at(rows.head, own_columns), at(own_rows, columns.head)),
        "both_heads_aligned": np.minimum(row_found, column_found),
        "one_head_aligned": np.maximum(row_found, column_found),
        "previous_content": at(rows.previous_content, columns.previous_content),
        "next_content": at(rows.next_content, columns.next_content),
    }


def _best_other(belief: np.ndarray) -> np.ndarray:
    """For each cell, the highest of the other cells in its row."""
    top = np.sort(np.pad(belief, ((0, 0), (1, 0))))[:, -2:]
    return np.where(belief == top[:, 1:], top[:, :1], top[:, 1:])


def _rivals(belief: np.ndarray) -> Features:
    in_row, in_column = _best_other(belief), _best_other(belief.T).T
    stronger, weaker = np.maximum(in_row, in_column), np.minimum(in_row, in_column)
    beside = np.pad(belief, 1)
    in_phrase = np.maximum.reduce(
        [beside[:-2, 1:-1], beside[2:, 1:-1], beside[1:-1, :-2], beside[1:-1, 2:]]
    )
    return {
        "stronger_rival": stronger,
        "weaker_rival": weaker,
        "distant_rival": stronger - in_phrase,
        "lead": np.maximum(belief - stronger, 0),
        "beats_rivals": belief > stronger,
        "share_of_belief": belief / (belief + stronger + 0.01),
    }


def _order(belief: np.ndarray) -> Features:
    """How the pair's place agrees with the other links, the nearer ones counting for more."""
    down, right = (np.subtract.outer(np.arange(n), np.arange(n)) for n in belief.shape)
    above, left = (np.where(gap > 0, 0.7 ** abs(gap), 0) for gap in (down, right))
    before, after = above @ belief @ left.T, above.T @ belief @ left
    below, beyond = np.sign(down), np.sign(right)
    total = belief.sum() + 1
    return {
        "links_before": before,
        "links_after": after,
        "links_around": np.sqrt(before * after),
        "links_across": above @ belief @ left + above.T @ belief @ left.T,
        "in_order": below @ belief @ beyond.T / total,
        "share_aligned": np.full(belief.shape, total / (sum(belief.shape) / 2 + 1)),
    }
