"""`rewrite` on one core, beside the same search on transformers at full precision.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/rewriter/speed.py PAIRS [COUNT]

It needs the extra [neural]. Times are processor time, after the models have loaded.
"""

import resource
import sys
import time
from functools import partial

from evalsite.core.tables import read_table
from generation.language.parser import parse
from generation.rewriter import adapter, base, model, prompts, rewrite


class Baseline:
    """The same weights, with the adapter added, behind the same two calls."""

    def __init__(self):
        import torch
        from transformers import AutoTokenizer, T5ForConditionalGeneration

        torch.set_grad_enabled(False)
        self.tokenizer = AutoTokenizer.from_pretrained(base.folder())
        self.model = T5ForConditionalGeneration.from_pretrained(base.folder()).eval()
        changes = adapter.load(adapter.current(adapter.WRITER))
        for name, layer in self.model.named_modules():
            if f"{name}.up" in changes:
                merged = adapter.adapted(name, layer.weight.numpy(), changes)
                layer.weight.copy_(torch.from_numpy(merged))

    def _in_batches(self, asked, answer):
        order, answers = sorted(range(len(asked)), key=lambda at: len(asked[at])), {}
        for first in range(0, len(order), model.BATCH):
            batch = order[first : first + model.BATCH]
            inputs = self.tokenizer([asked[at] for at in batch], padding=True, return_tensors="pt")
            answers.update(zip(batch, answer(inputs), strict=True))
        return [answers[at] for at in range(len(asked))]

    def write(self, asked, beams):
        def answer(inputs):
            made = self.model.generate(
                **inputs,
                num_beams=beams,
                num_return_sequences=beams,
                length_penalty=0.0,
                early_stopping=True,
                max_new_tokens=inputs["input_ids"].shape[1],
                return_dict_in_generate=True,
                output_scores=True,
            )
            texts = self.tokenizer.batch_decode(made.sequences, skip_special_tokens=True)
            scored = list(zip(texts, made.sequences_scores.tolist(), strict=True))
            return [scored[at : at + beams] for at in range(0, len(scored), beams)]

        return self._in_batches(asked, answer)

    def agrees(self, asked):
        def answer(inputs):
            start = inputs["input_ids"][:, :1] * 0
            logits = self.model(**inputs, decoder_input_ids=start).logits[:, 0]
            return logits.softmax(-1)[:, self.tokenizer.encode(prompts.YES)[0]].tolist()

        return self._in_batches(asked, answer)


def timed(writer, pairs, together):
    parse.cache_clear()
    start, texts = time.process_time(), []
    for first in range(0, len(pairs), together):
        batch = pairs[first : first + together]
        made = rewrite.intersect(batch, writer, partial(rewrite.entailment, writer))
        texts += [output.text for (output,) in made]
    return (time.process_time() - start) / len(pairs), texts


def main(path, count="16"):
    rows = read_table(path, required=["sentence1", "sentence2"]).rows
    rows = rows[:: max(len(rows) // int(count), 1)][: int(count)]
    pairs = [(row["sentence1"], row["sentence2"]) for row in rows]
    rewrite.generate(["It rained all day.", "It rained."])
    sizes = {"in one batch": len(pairs), "pair by pair": 1}
    ours = {name: timed(model.writer(), pairs, size) for name, size in sizes.items()}
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    baseline = Baseline()
    print("| pairs | rewrite, s a pair | transformers | ratio | same output |")
    for name, size in sizes.items():
        (fast, texts), (slow, theirs) = ours[name], timed(baseline, pairs, size)
        same = sum(a == b for a, b in zip(texts, theirs, strict=True))
        print(f"| {name} | {fast:.2f} | {slow:.2f} | {slow / fast:.1f} | {same} of {len(pairs)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
