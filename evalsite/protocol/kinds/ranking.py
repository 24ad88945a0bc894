"""Three to six outputs on one screen, put in order, or only their best and worst."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Annotated, Any

from pydantic import StrictBool

from evalsite.core.validation import whole
from evalsite.protocol.columns import LETTERS
from evalsite.protocol.measures import Measure, Statistic
from evalsite.protocol.question import Question, ReplyFormat, Texts

LABELS = {"strength": "strength", "wins": "expected wins", "best_worst": "best minus worst"}


class Ranking(Question):
    """An answer has the screen's letters from best to worst, as in "b>a=d>c". With `best_worst`,
    the order of those in the middle is unknown. A screen may have fewer than `outputs`."""

    kind: str = "ranking"
    outputs: Annotated[int, whole(3, len(LETTERS))] = 4
    best_worst: StrictBool = False
    ties: StrictBool = True

    level = "ordinal"
    sample = 'text = "Rank the texts from best to worst."\noutputs = 3'
    script = "ranking.js"
    widget = """
<div class="ranking" dir="{{ translations.direction|default:'ltr' }}"
  {{ distinct|yesno:"data-distinct," }}>
  <input type="hidden" name="{{ question.name }}">
  <p class="help" data-say>{% phrase help %}</p>{% for row in rows %}
  <div role="radiogroup" aria-labelledby="{{ prefix }}{{ row.field }}">
    <strong id="{{ prefix }}{{ row.field }}">{% if row.column %}{{ headings|get:row.column }}
      {% else %}{% phrase row.phrase %}{% endif %}</strong>
    <div class="options">{% for value, column in row.choices %}
      <label><input type="radio" name="{{ row.field }}" value="{{ value }}"
        aria-keyshortcuts="{{ value }}"{{ question.required|yesno:" required," }}
        {% if value == row.chosen %}checked{% endif %}>
        <span>{% if column %}{{ headings|get:column }}{% else %}{{ value }}{% endif %}</span>
      </label>{% endfor %}
    </div>
  </div>{% endfor %}{% if not question.required %}
  <button type="button" class="link" hidden>{% phrase "clear" %}</button>{% endif %}
</div>"""

    @property
    def statistics(self) -> tuple[Statistic, ...]:  # type: ignore[override]
        return ("best_worst", "strength", "wins") if self.best_worst else ("strength", "wins")

    def parse(self, typed: str, output: str | None = None) -> str:
        groups = _groups(typed)
        letters = sorted(letter for group in groups for letter in group)
        if not 2 <= len(letters) <= self.outputs or letters != list(LETTERS[: len(letters)]):
            raise self.refusal(typed, "each letter of the screen once, best first, as in b>a=c")
        sizes = [len(group) for group in groups]
        if self.best_worst and (len(sizes) not in (2, 3) or sizes[0] > 1 or sizes[-1] > 1):
            raise self.refusal(typed, "one best, the others, and one worst, as in b>a=d>c")
        if not self.best_worst and not self.ties and max(sizes) > 1:
            raise self.refusal(typed, "a ranking without ties")
        return _written(groups)

    def groups(self, answer: str) -> list[list[int]]:
        """The outputs' places on the screen, counted from 0, in groups from best to worst."""
        return [[LETTERS.index(letter) for letter in group] for group in _groups(answer)]

    def pairs(self, answer: str) -> list[tuple[int, int, float]]:
        """For each two places whose order is known, the first one's share of the win."""
        rank = {place: n for n, group in enumerate(self.groups(answer)) for place in group}
        return [
            (i, j, 0.5 if rank[i] == rank[j] else float(rank[i] < rank[j]))
            for i, j in combinations(sorted(rank), 2)
            if rank[i] != rank[j] or not self.best_worst
        ]

    def from_ranks(self, ranks: Sequence[float]) -> str:
        """The answer that gives each place on the screen this rank. The lowest rank is the best."""
        if len(ranks) > self.outputs:
            raise self.refusal(str(list(ranks)), f"at most {self.outputs} ranks")
        return self.parse(_by_rank(dict(zip(LETTERS, ranks, strict=False))))

    def from_best_worst(self, best: int, worst: int, count: int) -> str:
        """From two places on a screen with `count` outputs."""
        return self.parse(_best_and_worst(LETTERS[best], LETTERS[worst], LETTERS[:count]))

    def typed(self, form: Mapping[str, Any], texts: Texts) -> str:
        """The screen has a row of buttons for each output, or for the best and for the worst."""
        rows = ("best", "worst") if self.best_worst else _letters(texts)
        given = {row: str(value) for row in rows if (value := form.get(f"{self.name}.{row}"))}
        if not given:
            return super().typed(form, texts)
        if self.best_worst:
            return _best_and_worst(given.get("best", ""), given.get("worst", ""), _letters(texts))
        return _by_rank(given)

    def from_screen(self, typed: str, texts: Texts) -> str:
        answer = self.parse(typed)
        if sum(map(len, _groups(answer))) != len(_letters(texts)):
            raise self.refusal(typed, f"a ranking of {', '.join(_letters(texts))}")
        return answer

    def widget_context(self, chosen: str, texts: Texts) -> dict[str, Any]:
        letters, groups = _letters(texts), _groups(chosen)
        rows: list[dict[str, Any]]
        if self.best_worst:
            choices = [(letter, f"output_{letter}") for letter in letters]
            rows = [
                {"row": end, "phrase": f"ranking_{end}", "chosen": group[0]}
                for end, group in (("best", groups[0]), ("worst", groups[-1]))
            ]
        else:
            choices = [(str(rank), "") for rank in range(1, len(letters) + 1)]
            ranks = {letter: str(n) for n, group in enumerate(groups, 1) for letter in group}
            rows = [{"row": x, "column": f"output_{x}", "chosen": ranks.get(x)} for x in letters]
        way = "ends" if self.best_worst else "ties" if self.ties else "no_ties"
        return {
            "rows": [r | {"field": f"{self.name}.{r['row']}", "choices": choices} for r in rows],
            "help": f"ranking_{way}",
            "distinct": way != "ties",
        }

    def describe(self, answer: str, output: str = "") -> str:
        return answer.upper().replace(">", " > ").replace("=", ", " if self.best_worst else " = ")

    def describe_expected(self, expected: str, output: str = "") -> str:
        return expected.upper().replace(">", " > ").replace("=", ", ")

    def summary(self) -> str:
        if self.best_worst:
            return f"by choosing the best and the worst of up to {self.outputs} outputs"
        return f"by ranking up to {self.outputs} outputs, {'with' if self.ties else 'without'} ties"

    def expectations(self, cell: str, output: str | None = None) -> list[str]:
        """Only the ">" signs are tested, so "a=b>c" means that c is worse than both. So does
        "worst:c", and "best:c" is the reverse."""
        found = []
        for part in filter(str.strip, cell.split("|")):
            end, _, letter = "".join(part.lower().split()).partition(":")
            others = [x for x in LETTERS[: self.outputs] if x != letter]
            ends = {"best": [[letter], others], "worst": [others, [letter]]}
            groups = ends.get(end) or _groups(part)
            letters = [letter for group in groups for letter in group]
            if len(groups) < 2 or len(set(letters) & set(LETTERS[: self.outputs])) < len(letters):
                raise self.refusal(part, "letters of the screen, the better first, as in a=b>c")
            found.append(_written(groups))
        return found

    def meets(self, answer: str, expected: str) -> bool:
        known = {(i, j): share for i, j, share in self.pairs(answer)}
        wanted = ((i, j, share) for i, j, share in self.pairs(expected) if share != 0.5)
        return all(known.get((i, j), share) == share for i, j, share in wanted)

    def measures(self) -> list[Measure]:
        """Their labels name the question, unless it is simply called "ranking"."""

        def label(words: str) -> str:
            own = f"{self.name.replace('_', ' ')}: {words}"
            return words.capitalize() if self.name == self.kind else own

        return [m.changed(label=label(LABELS[m.statistic])) for m in super().measures()]

    def reply_format(self) -> ReplyFormat:
        if self.best_worst:
            how = 'the letter of the best text, ">", and the letter of the worst, as in "B>C"'
        elif self.ties:
            how = 'the letters of all texts from best to worst, with "=" for a tie, as in "B>A=C"'
        else:
            how = 'the letters of all texts from best to worst, with no ties, as in "B>A>C"'
        return [f"{how}. The first text is A"], {"type": "string"}

    def from_reply(self, value: Any, texts: Texts) -> str:
        typed, groups = str(value), _groups(str(value))
        if self.best_worst and len(groups[0]) == len(groups[-1]) == 1:
            typed = _best_and_worst(groups[0][0], groups[-1][0], _letters(texts))
        return self.from_screen(typed, texts)


def _letters(texts: Texts) -> list[str]:
    return [letter for letter in LETTERS if f"output_{letter}" in texts]


def _groups(typed: str) -> list[list[str]]:
    return [group.split("=") for group in "".join(typed.lower().split()).split(">")]


def _written(groups: Sequence[Sequence[str]]) -> str:
    return ">".join("=".join(sorted(group)) for group in groups if group)


def _by_rank(ranks: Mapping[str, Any]) -> str:
    return _written([[x for x in ranks if ranks[x] == n] for n in sorted(set(ranks.values()))])


def _best_and_worst(best: str, worst: str, letters: Sequence[str]) -> str:
    return _written([[best], [x for x in letters if x not in (best, worst)], [worst]])


KIND = Ranking
