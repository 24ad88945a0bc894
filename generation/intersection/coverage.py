"""Coverage by absorption (section 5.3): A ∩ (A ∪ B) should give back A."""

from collections.abc import Sequence

from evalsite.core.errors import InputError
from evalsite.corpora.sentences import check_sentence
from generation.systems import System

DEFAULT_SYSTEMS = ("aligned-words", "beam", "segmented")
COLUMNS = ("system", "bleu", "nist", "sentences", "empty", "signature")
NIST_ORDER = 5
CAVEATS = {"other-sentence": "It copies the sentence to be recovered, so its score is the ceiling."}


def unusable(union: str) -> str:
    """Why a pair with this union is left out, if it is."""
    try:
        check_sentence(union)
    except InputError as error:
        return f"Left out because of its union. {error}"
    return ""


def absorb(system: System, sentence: str, union: str) -> str:
    """The intersection of a sentence with its union. A control gives the union's premise's text."""
    return next(out.text for out in system.generate([sentence, union]) if out.premise != 1)


def coverage(system: str, absorbed: Sequence[tuple[str, str]]) -> dict[str, object]:
    """Corpus BLEU, from 0 to 1, and NIST of outputs, each with the sentence to be recovered."""
    from nltk.translate.nist_score import corpus_nist
    from sacrebleu import BLEU

    outputs, sentences = zip(*absorbed, strict=True)
    bleu = BLEU()
    score = bleu.corpus_score(outputs, [sentences]).score / 100
    found, wanted = ([bleu.tokenizer(t).split() for t in texts] for texts in (outputs, sentences))
    # NLTK divides by the number of n-grams of each order, so there must be some.
    order = min(NIST_ORDER, max(map(len, found)))
    nist = corpus_nist([[words] for words in wanted], found, order) if order else 0.0
    return {
        "system": system,
        "bleu": round(score, 4),
        "nist": round(nist, 2),
        "sentences": len(outputs),
        "empty": sum(not output for output in outputs),
        "signature": str(bleu.get_signature()),
    }
