"""The intersection systems, by name. Nothing here loads a model."""

from generation.interface import System

MAX_SENTENCES = 6

# What runs unless another system is named, by the number of sentences in a source.
DEFAULT = {1: "trim", **dict.fromkeys(range(2, MAX_SENTENCES + 1), "rewrite")}
DEFAULT_WITH_RULES = "guarded"

# Stored jobs may still name these.
REMOVED = ("syntax", "verified")

SYSTEMS: tuple[System, ...] = (
    System(
        "rewrite",
        "A small learned model writes what all the sentences say, and another checks that each "
        "entails it.",
        "generation.rewriter.rewrite:generate",
        batch="generation.rewriter.rewrite:generate_all",
        max_sentences=MAX_SENTENCES,
    ),
    System(
        "segmented",
        "The paper's integer program: the most locally fluent path through every link.",
        "generation.intersection.pipeline:segmented",
    ),
    System(
        "beam",
        "The paper's beam search for the most fluent sentence in the lattice.",
        "generation.intersection.pipeline:beam",
    ),
    System(
        "hybrid",
        "Runs beam and segmented, and picks the better of their two sentences.",
        "generation.intersection.pipeline:hybrid",
    ),
    System(
        "aligned-words",
        "Control: each premise's own aligned words. Nearly always valid, often not fluent.",
        "generation.intersection.pipeline:aligned_words",
    ),
    System(
        "other-sentence",
        "Control: the sentence that is not the premise. Fluent, and seldom valid.",
        "generation.intersection.pipeline:other_sentence",
    ),
)
