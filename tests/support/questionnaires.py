from evalsite.protocol.library import builtin, read_questionnaire

INTERSECTION, REDUCTION, PREFERENCE = map(builtin, ("intersection", "reduction", "preference"))


def own(**questions):
    return read_questionnaire(
        {"questions": {n: {"text": "How so?"} | keys for n, keys in questions.items()}}
    )


def question(**keys):
    return own(q=keys).questions[0]


def options(lines):
    """From lines of "label" or "value | label"."""
    parts = [line.rpartition("|") for line in lines.splitlines()]
    return [
        {"value": value.strip() or place, "label": label.strip()}
        for place, (value, _, label) in enumerate(parts, 1)
    ]
