"""The intersection systems, by name. Nothing here loads a model."""

from generation.interface import System

# What runs unless another system is named, by the number of sentences in a source.
DEFAULT = {1: "trim", 2: "rewrite"}
DEFAULT_WITH_RULES = "guarded"

SYSTEMS: tuple[System, ...] = (
    System(
        "rewrite",
        "A small learned model writes what both sentences say, and checks that each entails it.",
        "generation.rewriter.rewrite:generate",
        batch="generation.rewriter.rewrite:generate_all",
    ),
    System(
        "syntax",
        "Trims either sentence to the words that both vouch for, and vetoes what claims too much.",
        "generation.intersection.syntax:generate",
    ),
    System(
        "verified",
        "The candidates of rewrite, checked by a separate entailment model that you can choose.",
        "generation.rewriter.verified:generate",
        requires=("torch", "transformers"),
        install='pip install ".[neural]" (in the project\'s folder)',
        batch="generation.rewriter.verified:generate_all",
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
