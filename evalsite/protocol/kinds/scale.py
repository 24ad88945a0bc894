"""One of several answers in an order, each with a score."""

from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.question import number


class Scale(Choice):
    kind: str = "scale"

    level = "ordinal"
    statistics = ("mean",)
    sample = 'text = "How well does it read?"\nanswers = ["Badly", "Passably", "Well"]'

    def score(self, answer: str, output: str = "") -> float | None:
        place = self.place(answer)
        return None if place is None else self.answers[place].score

    @property
    def bounds(self) -> tuple[float, float]:
        scores = [option.score for option in self.answers]
        return min(scores), max(scores)

    def summary(self) -> str:
        if all(number(option.label) == option.score for option in self.answers):
            return f"on the scale {', '.join(option.label for option in self.answers)}"
        return "; ".join(f"{o.label} = {round(o.score, 3):.12g}" for o in self.answers)


KIND = Scale
