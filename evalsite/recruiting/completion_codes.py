"""Each completion code, with who gets it and what the platform should do with it."""

from dataclasses import dataclass
from typing import Any

from evalsite.core.wording import amount
from evalsite.recruiting.budget import Budget
from evalsite.recruiting.models import Recruitment
from evalsite.studies.assignment.endings import Ending

REVIEW = "Manually review", {"action": "MANUALLY_REVIEW"}
# Who gets the code, and its type on Prolific.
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
    """Endings that share a code, as in a batch from before they had their own, share an entry."""
    sharing: dict[str, list[Ending]] = {}
    for ending in USES:
        sharing.setdefault(recruitment.codes[ending], []).append(ending)
    return [
        Code(
            code,
            ", or ".join(USES[ending][0] for ending in (first, *others)),
            USES[first][1],
            *_action(first, budget),
        )
        for code, (first, *others) in sharing.items()
    ]


def _action(ending: Ending, budget: Budget) -> tuple[str, dict[str, Any] | None]:
    if ending in (Ending.FINISHED, Ending.CUT_SHORT):
        return REVIEW
    if ending != Ending.SCREENED_OUT:
        reason = "You did not take part in the study."
        return "Request a return", {"action": "REQUEST_RETURN", "return_reason": reason}
    if not budget.screen_outs:
        return "Leave this code out: the batch has no test", None
    reward, slots = budget.screen_out_reward, amount(budget.screen_outs, "slot")
    return f"Screen out, with {budget.currency}{reward} and {slots}", {
        "action": "FIXED_SCREEN_OUT_PAYMENT",
        "fixed_screen_out_reward": int(reward * 100),
        "slots": budget.screen_outs,
    }
