"""Seeded damage to a file of one of our formats. MUTANTS=20 tries twenty times as much."""

import os
import traceback
import warnings
from copy import deepcopy
from random import Random

import pytest

from evalsite.core.errors import InputError

ODD = [
    *(None, True, False, 0, 1, -1, 2, 3, 10**6, 2**31 - 1, 2**63, 10**400),
    *(0.5, 5e-324, 1e15, -1e15, 1e308, -1e308, float("nan"), float("inf")),
    *("", " ", "x", "1", "λ", "{}", "{n}", "{{ x }}", "%s", "(", "a\nb", "\0", "\ud800", "x" * 300),
    *([], [[]], [0], ["x"], ["x", "x"], [1, 2, 3], [{}], {}, {"x": 1}, {"x": {}}),
]


def survives(use, mutants, count):
    """Each of so many mutants gives a result or an InputError, and some give each."""
    faults, outcomes = {}, set()
    for seed in range(count * int(os.environ.get("MUTANTS", 1))):
        change, mutant = mutants(Random(seed))
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                use(mutant)
            outcomes.add("used")
        except InputError as error:
            assert str(error).encode(), change
            outcomes.add("refused")
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1][:2]
            trace = "".join(traceback.format_exception(error, limit=-5, chain=False))
            faults.setdefault(place, f"Seed {seed}: {change!a:.300}\n{trace}")
    if faults:
        pytest.fail("\n".join(faults.values()), pytrace=False)
    assert outcomes == {"used", "refused"}


def mutated(documents, write):
    """Makes mutants of what `write` saves as bytes: most in one value, and some in a few bytes."""

    def mutant(random):
        data = random.choice(documents)
        if random.random() < 0.1:
            return damaged(write(data), random)
        while True:
            change, found = edited(data, random)
            try:
                return change, write(found)
            except (TypeError, UnicodeError):  # TOML has no null, and no half of a surrogate pair.
                continue

    return mutant


def edited(data, random):
    data, shapes = deepcopy(data), {}
    # A key that stands in many of a list's entries is no likelier than one that stands once.
    for path, parent in (places := list(_places(data))):
        shapes.setdefault(tuple(k for k in path if isinstance(k, str)), []).append((path, parent))
    path, parent = random.choice(random.choice(list(shapes.values())))
    key, how = path[-1], random.choice(["odd", "odd", "like", "like", "borrow", "drop", "copy"])
    # Most values of another type are refused at once, and so never reach the code behind.
    pool = [*ODD, *(each[at[-1]] for at, each in places if at[-1] == key)]
    if how == "borrow":
        pool = [value for at, each in places for value in (at[-1], each[at[-1]])]
    if how in ("like", "borrow"):
        pool = [value for value in pool if _kind(value) is _kind(parent[key])]
    if how == "drop":
        del parent[key]
        return f"{path} dropped", data
    if how != "copy":
        parent[key] = deepcopy(random.choice(pool))
        return f"{path} = {parent[key]!a}", data
    if isinstance(parent, list):
        parent.append(deepcopy(parent[key]))
        return f"{path} repeated", data
    name = random.choice([*(v for v in ODD if isinstance(v, str)), key.upper(), "id", "system"])
    parent[name] = parent.pop(key) if random.random() < 0.5 else deepcopy(parent[key])
    return f"{path} as {name!a}", data


def damaged(content, random, start=0):
    at = random.randrange(start, len(content))
    new = random.randbytes(random.choice([0, 1, 1, 2]))
    end = random.choice([at + len(new)] * 3 + [at + 1, len(content)])
    return f"bytes {at} to {end} = {new!a}", content[:at] + new + content[end:]


def _kind(value):
    return float if type(value) is int else type(value)


def _places(data, path=()):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield (*path, key), data
        if isinstance(data[key], dict | list):
            yield from _places(data[key], (*path, key))
