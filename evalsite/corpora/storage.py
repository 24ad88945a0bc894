"""Storing corpora, and outputs made elsewhere. Each function stores everything or nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.wording import amount
from evalsite.corpora import runs
from evalsite.corpora.files import OWN_CELLS, own_cells
from evalsite.corpora.models import Corpus, Output, Run, Source
from evalsite.corpora.records import OutputRecord, SourceRecord


@dataclass(frozen=True)
class Imported:
    """Of a file's outputs, those that were `added`, and those that the corpus `had`."""

    corpus: Corpus
    added: int
    had: int

    def __str__(self) -> str:
        where = f"the corpus “{self.corpus}”"
        if not self.added:
            return f"Nothing was added: {where} already has every output of this file."
        rest = f", which already had the other {self.had:,}" if self.had else ""
        return f"Imported {amount(self.added, 'output')} into {where}{rest}."


def find_corpus(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    names = ", ".join(Corpus.objects.values_list("name", flat=True)[:20]) or "none yet"
    raise InputError(f"There is no corpus named “{name}”. Corpora: {names}.")


def create_corpus(*, name: str, sources: Sequence[SourceRecord]) -> Corpus:
    corpus = _new_corpus(name, sources[0])
    bulk.check_free(Corpus, corpus.name)
    with bulk.staged([corpus], parts=len(sources)):
        bulk.write(Source, (_new_source(corpus, source) for source in sources))
    return corpus


def import_outputs(*, name: str, records: Sequence[OutputRecord]) -> Corpus:
    return add_outputs(name=name, records=records).corpus


def add_outputs(*, name: str, records: Sequence[OutputRecord]) -> Imported:
    """Add outputs to the corpus of this name, which is made from the records if it is new."""
    brought = list(own_cells(records[0].source, records[0].generated))
    if corpus := Corpus.objects.filter(name=clean_name(name)).first():
        return Imported(corpus, added := _extend(corpus, records, brought), len(records) - added)
    corpus = _new_corpus(name, records[0].source)
    corpus.columns = brought
    sources = [_new_source(corpus, s) for s in {r.source.key: r.source for r in records}.values()]
    named, outputs = _new_outputs(corpus, records, sources, had=())
    with bulk.staged([corpus, *named], parts=len(sources) + len(outputs)):
        bulk.write(Source, sources)
        bulk.write(Output, outputs)
    return Imported(corpus, len(outputs), len(records) - len(outputs))


def _new_corpus(name: str, first: SourceRecord) -> Corpus:
    return Corpus(name=clean_name(name), sentences=len(first.sentences), columns=list(first.extra))


def _new_source(corpus: Corpus, source: SourceRecord) -> Source:
    return Source(corpus=corpus, key=source.key, sentences=source.sentences, extra=source.extra)


def _extend(corpus: Corpus, records: Sequence[OutputRecord], columns: list[str]) -> int:
    """A system that gains outputs gets a new run with its earlier ones too, so that they all
    appear at once."""
    seen = set(corpus.runs.filter(current=True))
    had = Output.objects.filter(run__in=seen)
    texts = had.values_list("source__key", "run__name", "premise", "text").iterator()
    named, outputs = _new_outputs(corpus, records, corpus.sources.iterator(), texts)
    if not outputs:
        return 0
    earlier = [runs.for_import(corpus, run.name, run.settings) for run in named]
    copies = [
        Output(run=run, **values)
        for run, before in zip(named, earlier, strict=True)
        if before in seen
        for values in had.filter(run=before).values("source_id", "premise", "text", "details")
    ]

    def take_over() -> None:
        for run, before in zip(named, earlier, strict=True):
            runs.replace_earlier(run, before if before in seen else None)
        if (now := Corpus.objects.filter(pk=corpus.pk).first()) is None:
            raise InputError(f"The corpus “{corpus}” has been deleted meanwhile.")
        corpus.columns = list(dict.fromkeys([*now.columns, *columns]))
        corpus.save(update_fields=["columns"])

    with bulk.staged(named, parts=len(copies) + len(outputs), on_publish=take_over):
        bulk.write(Output, [*copies, *outputs])
    return len(outputs)


def _new_outputs(
    corpus: Corpus,
    records: Sequence[OutputRecord],
    sources: Iterable[Source],
    had: Iterable[tuple[str, str, int, str]],
) -> tuple[list[Run], list[Output]]:
    """Those that the corpus lacks, with a run for each of their systems. Nothing is stored yet."""
    stored = _Sources(sources)
    texts: dict[tuple[str, str], dict[int, str]] = {}
    for key, system, premise, text in had:
        texts.setdefault((key, system), {})[premise] = text

    outputs: list[Output] = []
    named: dict[str, Run] = {}
    for record in records:
        source, made = record.source, record.generated
        where = f"Row {record.row}: the corpus “{corpus}”"
        target = stored.find(record, where)
        if (premise := made.premise or Output.BOTH) > corpus.sentences:
            raise InputError(f"{where} has no pairs of sentences, so no premise {premise}.")
        if corpus.sentences and "\n\n" not in made.text:  # As if the file had had the sentences.
            made = replace(made, text=" ".join(made.text.split()))
        earlier = texts.setdefault((target.key, record.system), {})
        if earlier.get(premise) == made.text:
            continue
        if earlier and (premise in earlier or Output.BOTH in (premise, *earlier)):
            raise InputError(
                f"{where} already has a different output of “{record.system}” for "
                f"its source “{target.key}”. Give the system another name."
            )
        earlier[premise] = made.text
        own = {c: v for c, v in own_cells(source, made).items() if v != target.extra.get(c)}
        if record.system not in named:
            named[record.system] = Run(
                corpus=corpus, name=record.system, settings=dict(record.settings)
            )
        outputs.append(
            Output(
                source=target,
                run=named[record.system],
                premise=premise,
                text=made.text,
                details={**made.details, OWN_CELLS: own} if own else made.details,
            )
        )
    return list(named.values()), outputs


class _Sources:
    """Finds an output's source by its id, or else by its texts, or else by its row's place."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.by_key = {source.key: source for source in sources}

    @cached_property
    def by_texts(self) -> dict[tuple[str, ...], list[Source]]:
        found = defaultdict(list)
        for source in self.by_key.values():
            for texts in {_spaced(source.sentences), _spaced([source.extra.get("source", "")])}:
                found[texts].append(source)
        return {texts: sources for texts, sources in found.items() if any(texts)}

    def find(self, record: OutputRecord, where: str) -> Source:
        source, target = record.source, self.by_key.get(record.source.key)
        texts = _spaced(source.sentences or [source.extra.get("source", "")])
        if not record.numbered:
            if target is None:
                raise InputError(f"{where} has no source with the id “{source.key}”.")
            if source.sentences and texts != _spaced(target.sentences):
                raise InputError(f"{where} has other sentences under the id “{source.key}”.")
            return target
        alike = self.by_texts.get(texts, [])
        if len(alike) == 1:
            return alike[0]
        if target and (target in alike or not any(texts) or not self.by_texts):
            return target
        if alike:
            cause = f"has this row's text under the ids “{alike[0].key}” and “{alike[1].key}”"
        elif any(texts):
            cause = "has no source with this row's text"
        else:
            cause = "needs an id or a source's text to know where this row belongs"
        raise InputError(f"{where} {cause}. Give the row its source's id, in a column id.")


def _spaced(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(" ".join(text.split()) for text in texts)
