"""The words that qualify a claim, by kind. Those that reduction needs too are in `hedges`."""

from enum import Enum, auto

from generation import hedges
from generation.english import word_set
from generation.intersection.wordclasses import STATEMENT_VERBS


class Qualifier(Enum):
    DENIED = auto()
    POSSIBLE = auto()
    ALLEGED = auto()
    FUTURE = auto()
    DUE = auto()  # "should", "must"
    CONDITIONAL = auto()  # True only if something else is.
    WISHED = auto()  # Hoped, feared, asked for or supposed.
    UNREAL = auto()  # Planned, aimed at or left open.


NEGATIVES = hedges.FREQUENCY_NEGATIVES | word_set(
    "not never no neither nor nobody nothing none hardly barely scarcely"
)
DENIALS = word_set(
    "deny refuse fail decline reject prevent ban bar prohibit forbid block avoid dispute doubt "
    "unable unlikely false untrue myth failure refusal forget neglect"
)
MODALS = {
    **dict.fromkeys(hedges.POSSIBILITY_MODALS | {"can", "ca"}, Qualifier.POSSIBLE),
    **dict.fromkeys(word_set("will 'll ’ll wo shall would 'd ’d"), Qualifier.FUTURE),
    **dict.fromkeys(word_set("should must ought"), Qualifier.DUE),
}
HEDGES = {
    **dict.fromkeys(hedges.POSSIBILITY_ADVERBS, Qualifier.POSSIBLE),
    **dict.fromkeys(hedges.HEARSAY_ADVERBS, Qualifier.ALLEGED),
    **dict.fromkeys(hedges.APPROXIMATING_ADVERBS, Qualifier.UNREAL),
}
# Verbs, nouns and adjectives, by what they make of the clause that they introduce.
ALLEGATIONS = word_set(
    "allege claim accuse suspect believe think seem appear rumor rumour allegation accusation "
    "suspicion belief charge indict suggest speculate speculation assume presume"
)
ATTITUDES = word_set(
    "hope wish fear worry imagine dream pretend ask wonder demand request propose recommend urge "
    "want threaten consider possible possibility chance risk likely unclear try"
)
PLANS = word_set("expect predict prediction promise vow plan")
PHASES = word_set("manage begin start continue")
IMPLICATIVES = PHASES | word_set(
    "help force cause lead happen prove turn able enough first last only get come remain compel "
    "prompt say report find show know have leave reveal choose decide decision go use"
)
DENYING = NEGATIVES | DENIALS | word_set("without lack")
NEGATING = DENYING | word_set("stop against instead little few yet")
HEDGED_NOUNS = (
    hedges.DOUBTING_ADJECTIVES | {"accused"},
    word_set("former ex onetime"),
    word_set("fake false mock counterfeit bogus toy"),
    word_set("attempted would aspiring"),
    word_set("vice deputy assistant"),
)
DOUBTING = {*ALLEGATIONS, *ATTITUDES, *PLANS, *HEDGES, *HEDGED_NOUNS[0], *hedges.POSSIBILITY_MODALS}
REPORTING = STATEMENT_VERBS | {"accord", "according"}
