"""The columns that files have for Evalsite's own use, beside which a question's name stands."""

# The text of whichever view a screen has, or the one sentence of a source.
VIEW = "sentence"
MAX_VIEWS = 6
# The places of outputs that stand side by side.
LETTERS = "abcdef"
OUTPUT_COLUMNS = ("output", *(f"output_{letter}" for letter in LETTERS))
# Shown above the output where a questionnaire does not say what to show.
SHOWN_UNASKED = ("source", "prompt", "instruction", "messages")
RESERVED = (
    *("id", "system", "premise", "item", "premise_text", "output", "annotator", "excluded"),
    *("seconds", "words_removed", "rules_matched", "scoring", "caveats"),
    *("sources", "incomplete", "empty", "judgments", "annotators", "disagreement"),
    *("premise_count", "rank_low", "rank_high"),
)
# The results have columns such as `fluency_low`, after the name of a question or a measure.
ENDINGS = (
    *("low", "high", "daggers", "sources", "judgments", "annotators", "note"),
    *("mean", "estimate", "confidence"),
)
PAIR_COLUMNS = ("system_a", "system_b", "output_a", "output_b", "repeat")
# Besides the texts, in a file of gold items.
CHECK_COLUMNS = ("use", "explanation")
# Beside the answers, in the annotator's form.
FORM_FIELDS = ("step", "action", "report")
