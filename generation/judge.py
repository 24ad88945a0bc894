"""The built-in judge: the rewriter's checker, for the question about new information."""

from collections.abc import Iterator, Sequence

from evalsite.core.errors import InputError
from evalsite.corpora.files import Settings
from evalsite.corpora.sentences import check_sentence
from evalsite.judges.prompted import Answers, Screen
from evalsite.llm.chat import Ask, Request
from evalsite.protocol.columns import VIEW
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.statistics.judges import score_column

NAME, QUESTION = "entailment", "new_information"
ENTAILED, NOT_ENTAILED = "no", "yes"


class EntailmentJudge:
    """It answers yes or no. Its score lies between theirs, by the probability of entailment."""

    description = (
        "The built-in entailment model. It needs no key, answers only the question about "
        "new information, and is partial to rewrite, whose outputs the same model checks."
    )

    @property
    def settings(self) -> Settings:
        return {"built_in": NAME, "partial_to": "rewrite"}

    @staticmethod
    def fits(questionnaire: Questionnaire) -> bool:
        asked = (q for q in questionnaire.questions if q.name == QUESTION and q.statistics)
        answers = {button.value for question in asked for button in question.buttons}
        return VIEW in questionnaire.shown and {ENTAILED, NOT_ENTAILED} <= answers

    def check(self, questionnaire: Questionnaire) -> None:
        if not self.fits(questionnaire):
            raise InputError(
                f"The built-in judge answers only {QUESTION}, as intersection asks it. "
                f"For the questionnaire {questionnaire.name}, name a language model."
            )

    def requests(self, questionnaire: Questionnaire, shown: Sequence[Screen]) -> list[Request]:
        return []

    def answer(
        self, questionnaire: Questionnaire, shown: Sequence[Screen], ask: Ask
    ) -> Iterator[Answers | InputError]:
        from generation.rewriter import checker  # Web processes load no model.

        claims = [(screen[VIEW], screen["output"]) for screen in shown]
        errors = list(map(_error, claims))
        valid = [claim for claim, error in zip(claims, errors, strict=True) if not error]
        chances = iter(checker.entailment(valid))
        question = questionnaire.question(QUESTION)
        low, high = (question.score(answer) or 0 for answer in (NOT_ENTAILED, ENTAILED))
        for error in errors:
            chance = 0 if error else next(chances)
            yield error or {
                QUESTION: ENTAILED if chance >= 0.5 else NOT_ENTAILED,
                score_column(question): round(low + chance * (high - low), 4),
            }


def _error(claim: tuple[str, str]) -> InputError | None:
    try:
        for sentence in claim:
            check_sentence(sentence)
    except InputError as error:
        return error
    return None
