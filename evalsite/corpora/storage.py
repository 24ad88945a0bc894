"""Storing corpora, and outputs made elsewhere. Each function stores everything or nothing."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.namesakes import namesakes
from evalsite.core.wording import amount, listed
from evalsite.corpora import files, runs
from evalsite.corpora.joining import Join, OutputFile
from evalsite.corpora.models import Corpus, Output, Run, Source
from evalsite.corpora.records import OWN_CELLS, OutputRecord, SourceRecord
from evalsite.corpora.sentences import MAX_SENTENCES

SYSTEMS_NAMED = 10
EXAMPLES = 3


@dataclass(frozen=True)
class Imported:
    """Of the files' outputs, those that were `added`, and those that the corpus `had`."""

    corpus: Corpus
    added: int
    had: int
    details: str = ""

    def __str__(self) -> str:
        where = f"the corpus “{self.corpus}”"
        if not self.added:
            return f"Nothing was added: {where} already has every one of these outputs."
        rest = f", which already had the other {self.had:,}" if self.had else ""
        return f"Imported {amount(self.added, 'output')} into {where}{rest}. {self.details}".strip()


def find_corpus(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    names = ", ".join(Corpus.objects.values_list("name", flat=True)[:20]) or "none yet"
    raise InputError(f"There is no corpus named “{name}”. Corpora: {names}.")


def create_corpus(*, name: str, sources: Sequence[SourceRecord]) -> Corpus:
    corpus = Corpus(
        name=clean_name(name),
        sentences=files.sentence_count(sources),
        columns=list(sources[0].extra),
    )
    bulk.check_free(Corpus, corpus.name)
    with bulk.staged([corpus], parts=len(sources)):
        bulk.write(Source, (_new_source(corpus, source) for source in sources))
    return corpus


def import_files(
    *, name: str, paths: Sequence[files.File], options: files.OutputOptions
) -> Imported:
    """Add outputs to the corpus of this name, which is made from the files if it is new."""
    return OutputImport(name, files.open_outputs(paths, options)).store()


def _new_source(corpus: Corpus, source: SourceRecord) -> Source:
    return Source(corpus=corpus, key=source.key, sentences=source.sentences, extra=source.extra)


class OutputImport:
    """An import that is checked, and not yet stored. It holds no texts, and reads them again."""

    def __init__(self, name: str, outputs: Sequence[OutputFile]) -> None:
        stored = Corpus.objects.filter(name=clean_name(name)).first()
        self.is_new, self.corpus = stored is None, stored or Corpus(name=clean_name(name))
        self._source_ids = array("q")
        self.join = Join(outputs, (stored.name, self._stored_sources()) if stored else None)
        self._current = set(stored.runs.filter(current=True)) if stored else set()
        self._runs: dict[str, Run] = {}
        self._examples: dict[int, list[OutputRecord]] = {}
        self.added = Counter[str]()
        self._is_added = bytearray(self._check())
        self._earlier = [
            None if self.is_new else runs.for_import(self.corpus, run.name, run.settings)
            for run in self._runs.values()
        ]

    @property
    def had(self) -> int:
        return len(self._is_added) - self.added.total()

    def describe(self) -> str:
        """Which systems gain outputs, and how those found their sources."""
        names = [f"“{name}”" for name in islice(self.added, SYSTEMS_NAMED)]
        if (more := len(self.added) - SYSTEMS_NAMED) > 0:
            names.append(f"{more:,} more")
        said = f"The {'system is' if len(names) == 1 else 'systems are'} {listed(names)}."
        ways = listed(dict.fromkeys(filter(None, self.join.joined_by)))
        said += f" Outputs are joined to their sources by {ways}." if ways else ""
        stored = {run.name for run in self._current}
        known = set(namesakes(stored))
        doubts = [doubt for doubt in namesakes(stored | set(self.added)) if doubt not in known]
        return " ".join([said, *doubts[:SYSTEMS_NAMED]])

    def examples(self) -> list[tuple[SourceRecord, list[OutputRecord]]]:
        """The sources of the first outputs, each with its outputs in these files."""
        found = self._examples
        if self.is_new:
            sources = dict(enumerate(islice(self.join.new_sources(), EXAMPLES)))
        else:
            sources = {at: Source.objects.get(pk=self._source_ids[at]).record for at in found}
        return [(sources[place], records) for place, records in found.items()]

    def store(self) -> Imported:
        if self.is_new:
            self._create()
        elif self.added:
            self._extend()
        return Imported(self.corpus, self.added.total(), self.had, self.describe())

    def _stored_sources(self) -> Iterator[SourceRecord]:
        rows = self.corpus.sources.values_list("pk", "key", "sentences", "extra")
        for pk, key, sentences, extra in rows.iterator():
            self._source_ids.append(pk)
            yield SourceRecord(key, tuple(sentences), extra)

    def _check(self) -> Iterator[bool]:
        """For each output, whether the corpus lacks it."""
        had = {
            run.name: _text_hashes(run) for run in self._current if run.name in self.join.systems
        }
        self._columns = dict(self.join.columns)
        for file, place, record in self.join.outputs():
            if place in self._examples or len(self._examples) < EXAMPLES:
                self._examples.setdefault(place, []).append(record)
            system, made = record.system, record.generated
            where = f"{file}, row {record.row}"
            premise, sentences = made.premise or Output.BOTH, self.join.sentence_counts[place]
            if premise > sentences:
                raise InputError(
                    f"{where}: premise is {premise}, but the source has no such sentence."
                )
            if texts := had.get(system):
                source = self._source_ids[place]
                if texts.get(_slot(source, premise)) == hash(made.text):
                    yield False
                    continue
                rivals = (Output.BOTH, premise) if premise else range(MAX_SENTENCES + 1)
                if any(_slot(source, rival) in texts for rival in rivals):
                    raise InputError(
                        f"{where}: the corpus “{self.corpus}” already has a different output of "
                        f"“{system}” for its source “{self.join.keys[place]}”. Give the system "
                        "another name."
                    )
            if system not in self._runs:
                settings = dict(record.settings)
                self._runs[system] = Run(corpus=self.corpus, name=system, settings=settings)
            self._columns |= dict.fromkeys(made.details.get(OWN_CELLS, ()))
            self.added[system] += 1
            yield True

    def _new_outputs(self) -> Iterator[Output]:
        for is_added, (_, place, record) in zip(self._is_added, self.join.outputs(), strict=True):
            if is_added:
                yield Output(
                    source_id=self._source_ids[place],
                    run_id=self._runs[record.system].pk,
                    premise=record.generated.premise or Output.BOTH,
                    text=record.generated.text,
                    details=record.generated.details,
                )

    def _create(self) -> None:
        corpus = self.corpus
        corpus.sentences, corpus.columns = max(self.join.sentence_counts), list(self._columns)
        parts = len(self.join.keys) + self.added.total()
        with bulk.staged([corpus, *self._runs.values()], parts=parts):
            bulk.write(Source, (_new_source(corpus, s) for s in self.join.new_sources()))
            written = Source._base_manager.filter(corpus=corpus).order_by("pk")
            self._source_ids.extend(written.values_list("pk", flat=True).iterator())
            bulk.write(Output, self._new_outputs())

    def _extend(self) -> None:
        """A system that gains outputs gets a new run with its earlier ones too, so that they all
        appear at once."""
        corpus, new = self.corpus, list(self._runs.values())
        earlier = [run if run in self._current else None for run in self._earlier]
        copied = [(run, before) for run, before in zip(new, earlier, strict=True) if before]

        def take_over() -> None:
            for run, before in zip(new, earlier, strict=True):
                runs.replace_earlier(run, before)
            if (now := Corpus.objects.filter(pk=corpus.pk).first()) is None:
                raise InputError(f"The corpus “{corpus}” has been deleted meanwhile.")
            corpus.columns = list(dict.fromkeys([*now.columns, *self._columns]))
            corpus.save(update_fields=["columns"])

        parts = self.added.total() + sum(before.outputs.count() for _, before in copied)
        with bulk.staged(new, parts=parts, on_publish=take_over):
            bulk.write(Output, chain(*(_copies(*pair) for pair in copied), self._new_outputs()))


def _slot(source: int, premise: int) -> int:
    """One number for both, which takes a third of a tuple's memory."""
    return source * (MAX_SENTENCES + 1) + premise


def _text_hashes(run: Run) -> dict[int, int]:
    rows = Output._base_manager.filter(run=run).values_list("source_id", "premise", "text")
    return {_slot(source, premise): hash(text) for source, premise, text in rows.iterator()}


def _copies(run: Run, earlier: Run) -> Iterator[Output]:
    """Read in pages, since SQLite cannot write beside a query that is still open."""
    rows = Output._base_manager.filter(run=earlier).order_by("pk")
    keys = array("q", rows.values_list("pk", flat=True))
    for start in range(0, len(keys), 500):
        page = Output._base_manager.filter(pk__in=list(keys[start : start + 500]))
        for values in page.values("source_id", "premise", "text", "details"):
            yield Output(run_id=run.pk, **values)
