"""The words that weaken a claim. A text that keeps the claim and drops them says more than before.

The paper's intersection systems and the reduction systems both protect these words.
"""

from generation.english import word_set

CONDITIONS = word_set("if unless provided providing assuming barring pending lest")

POSSIBILITY_MODALS = word_set("may might could")
DOUBTFUL_MODALS = POSSIBILITY_MODALS | word_set("would should")

POSSIBILITY_ADVERBS = word_set(
    "possibly perhaps maybe probably potentially likely conceivably arguably"
)
HEARSAY_ADVERBS = word_set(
    "allegedly reportedly supposedly purportedly apparently seemingly presumably"
)
# "The ferry almost sank" means that it did not.
APPROXIMATING_ADVERBS = word_set("almost nearly virtually")
FREQUENCY_NEGATIVES = word_set("rarely seldom")
DOUBTING_ADJECTIVES = word_set(
    "possible probable potential likely alleged suspected supposed purported apparent presumed"
)

HEDGES = (
    POSSIBILITY_ADVERBS
    | HEARSAY_ADVERBS
    | APPROXIMATING_ADVERBS
    | FREQUENCY_NEGATIVES
    | DOUBTING_ADJECTIVES
    | word_set("unlikely falsely wrongly")
)
