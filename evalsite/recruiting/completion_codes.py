"""Each completion code, with who gets it and what the platform should do with it."""

from dataclasses import dataclass
from typing import Any

from evalsite.core.wording import amount
from evalsite.recruiting.budget import Budget
from evalsite.recruiting.models import Recruitment
from evalsite.studies.assignment.endings import Ending

# For each ending: who gets its code, and the code's type on Prolific.
USES = {
    Ending.FINISHED: ("finished", "COMPLETED"),
    Ending.SCREENED_OUT: ("failed the test", "FIXED_SCREENOUT"),
    Ending.CUT_SHORT: ("could not go on: the batch paused, closed or ran out of work", "OTHER"),
    Ending.NO_CONSENT: ("refused consent", "NO_CONSENT"),
    Ending.NO_WORK: ("found no work", "OTHER"),
}


@dataclass(frozen=True)
class Code:
    """`advice` says in words what `action` tells Prolific's API. An unused code has no action."""

    code: str
    who: str
    type: str
    advice: str
    action: dict[str, Any] | None


def codes(recruitment: Recruitment, budget: Budget) -> list[Code]:
    return [_code(ending, recruitment, budget) for ending in USES]


def _code(ending: Ending, recruitment: Recruitment, budget: Budget) -> Code:
    code, (who, code_type) = recruitment.codes[ending], USES[ending]
    if ending in (Ending.FINISHED, Ending.CUT_SHORT):
        return Code(code, who, code_type, "Manually review", {"action": "MANUALLY_REVIEW"})
    if ending != Ending.SCREENED_OUT:
        action = _request_return("You did not take part in the study.")
        return Code(code, who, code_type, "Request a return", action)
    if not budget.screen_outs:
        return Code(code, who, code_type, "Leave this code out: the batch has no test", None)
    reward = f"{budget.currency}{budget.screen_out_reward}"
    if not recruitment.pays_screen_outs:
        action = _request_return("You did not pass the test. Your time will be paid as a bonus.")
        return Code(code, who, "OTHER", f"Request a return, and pay a bonus of {reward}", action)
    action = {
        "action": "FIXED_SCREEN_OUT_PAYMENT",
        "fixed_screen_out_reward": int(budget.screen_out_reward * 100),
        "slots": budget.screen_outs,
    }
    advice = f"Screen out, with {reward} and {amount(budget.screen_outs, 'slot')}"
    return Code(code, who, code_type, advice, action)


def _request_return(reason: str) -> dict[str, Any]:
    return {"action": "REQUEST_RETURN", "return_reason": reason}
