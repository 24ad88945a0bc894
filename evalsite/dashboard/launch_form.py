"""The form that decides a batch: which of its fields apply, and the study file that they make."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from django import forms
from django.utils.text import capfirst

from evalsite.core.errors import InputError
from evalsite.core.tables import NamedBytes, column_key
from evalsite.core.validation import Fault, parse_toml, within
from evalsite.core.wording import amount
from evalsite.corpora.files import SENTENCE_COLUMNS
from evalsite.corpora.models import Corpus
from evalsite.corpora.outputs import systems_of
from evalsite.dashboard.launch_choices import FORMAT_LABELS, CorpusSample, Offer
from evalsite.dashboard.launch_fields import LaunchFields
from evalsite.jobs import uploads
from evalsite.protocol.columns import VIEW
from evalsite.protocol.library import usual_name
from evalsite.protocol.people import Statements
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.protocol.rules import Rules
from evalsite.protocol.study_file import (
    Analysis,
    Recruiting,
    StudyFile,
    gold_table,
    to_toml,
)
from evalsite.recruiting import study_files
from evalsite.studies import questionnaires
from evalsite.studies.annotation import languages
from evalsite.studies.annotation.translations import TEMPLATE, parse_words
from evalsite.studies.launch import gold
from evalsite.studies.models import Batch

SECTIONS = {
    "What is rated": "name systems questionnaire own_questionnaire baseline ranked best_worst show "
    "formats document language",
    "How much": "sample judgments total_pay raters items_a_person experts pilot",
    "Recruitment and pay": "way participant_parameter submission_parameter return_url "
    "seconds_an_item currency hourly_pay reservation consent",
    "Quality rules": "practice qualification_items qualification_accuracy screen_outs gold_every "
    "gold_misses gold_accuracy checks min_seconds "
    "exclude_fast exclude_constant reoffers",
    "Buttons and notices": "words",
    "Earlier batches": "follows keep_out",
    "What reviewers ask": "ethics recruited reward about",
    "Analysis plan": "measure mean drop_outlier oracle intervals earlier_pilot seed",
}
UNFOLDED_SECTIONS = 3
# The study file's keys that are fields here, by the table in which they stand.
KEYS = {
    "rules": list(asdict(Rules())),
    "recruitment": list(Recruiting.model_fields),
    "plan": list(Analysis.model_fields),
    "statements": list(Statements.model_fields),
}
TOP_KEYS = (
    *("name", "systems", "baseline", "sample", "raters", "items_a_person", "seed", "pilot"),
    *("language", "consent", "words", "experts", "follows", "keep_out", "about"),
    *("show", "document", "judgments", "total_pay"),
)
# The choice of the questionnaire that an uploaded study file spells out. No name has a space.
FROM_THE_FILE = "from the study file"
# The built-in questionnaire whose question, of the same name, these fields change.
RANKING, RANKING_FIELDS = "ranking", ("ranked", "best_worst")


class Group(NamedTuple):
    """The fields that one name in SECTIONS stands for."""

    name: str
    fields: list[forms.BoundField]
    hidden: bool


class Section(NamedTuple):
    title: str
    groups: list[Group]
    hidden: bool
    unfolded: bool


def _pairs(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def _format_field(column: str) -> str:
    return f"format_{column_key(column)}"


def _valid(parse: Callable[[str], Any], text: str) -> Any:
    try:
        return parse(text)
    except InputError as error:
        raise forms.ValidationError(str(error)) from error


class LaunchForm(LaunchFields):
    def __init__(self, corpus: Corpus, data: Any = None, files: Any = None) -> None:
        self.corpus, systems = corpus, systems_of(corpus)
        initial = values_of(StudyFile(name=corpus.name, systems=tuple(systems)), corpus)
        pilots = Batch.objects.filter(pilot=True, simulated=False)
        initial["earlier_pilot"] = pilots.filter(wording__name=initial["questionnaire"]).first()
        self.checks_read = ""
        super().__init__(data, files, initial=initial)
        if not self.is_bound:  # It then only gives the defaults, and is never shown.
            return
        self._sample = CorpusSample(corpus)
        self._asked = self._chosen_questionnaire()
        self._formats = self._sample.formats(self._asked) if self._asked else {}
        self._set_choices(systems)
        self._add_format_fields()
        if self._asked:
            self.fields["raters"].help_text = (
                "Empty lets the budget decide, so that it covers as many items as it can."
                if self["judgments"].value() or self["total_pay"].value()
                else f"Empty for the questionnaire's {self._asked.raters}."
            )

    def _chosen_questionnaire(self) -> Questionnaire | None:
        """Other fields depend on it, so it is needed before the form is validated."""
        try:
            study = StudyFile.read(self._screen_keys())
            asked = study_files.questionnaire_of(study, self.corpus.sentences)
        except InputError:
            return None
        return self._sample.fit(asked)

    def _screen_keys(self) -> dict[str, Any]:
        keys = {"name": "", "corpus": self.corpus.name, "show": self["show"].value() or ()}
        return keys | {"questionnaire": self._questionnaire()}

    def _questionnaire(self) -> Any:
        """One of the admin's is spelled out, so that the study file works anywhere."""
        name = self["questionnaire"].value() or usual_name(self.corpus.sentences)
        if name == FROM_THE_FILE:
            with within("The study file's questionnaire"):
                return parse_toml(self["own_questionnaire"].value() or "")
        if name in questionnaires.own_names():
            return questionnaires.written(name)
        keys: dict[str, Any] = {"best_worst": True} if self["best_worst"].value() else {}
        if str(size := self["ranked"].value()) in ("3", "5", "6"):
            keys["outputs"] = int(size)
        if name == RANKING and keys:
            return {"based_on": name, "questions": {RANKING: keys}}
        return name

    def _set_choices(self, systems: dict[str, int]) -> None:
        names = questionnaires.questionnaire_names()
        names += [FROM_THE_FILE] if self["own_questionnaire"].value() else []
        earlier = _pairs(Batch.objects.values_list("name", flat=True))
        measures = {m.name: m.title for m in self._asked.all_measures} if self._asked else {}
        if (chosen := self["measure"].value()) and chosen not in measures:
            measures[chosen] = chosen  # The draft says why it does not fit.
        choices = {
            "follows": [("", "No earlier batch"), *earlier],
            "keep_out": earlier,
            "show": _pairs([*SENTENCE_COLUMNS[self.corpus.sentences], *self.corpus.columns]),
            "document": [("", "None"), *_pairs(self._sample.source_columns)],
            "systems": [(name, f"{name} ({amount(n, 'source')})") for name, n in systems.items()],
            "oracle": _pairs(systems),
            "baseline": [("", "None"), *_pairs(systems)],
            "questionnaire": _pairs(names),
            "measure": [("", "The questionnaire's first"), *measures.items()],
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]

    def _add_format_fields(self) -> None:
        for column, usual in self._formats.items():
            seems = self._asked and usual != self._asked.format_of(column)
            first = FORMAT_LABELS[usual] + (", as the texts seem to be" if seems else "")
            others = [(key, label) for key, label in FORMAT_LABELS.items() if key != usual]
            field = forms.ChoiceField(label=f"Show {column} as", required=False)
            own = usual if self.data.get(_format_field(column)) == usual else ""
            field.choices = [(own, first), *others]
            self.fields[_format_field(column)] = field

    def offers(self) -> dict[str, Any]:
        """The questionnaires to choose from. The chosen one is listed even if it does not fit."""
        offers = list(self._sample.offers())
        if self["own_questionnaire"].value():
            offers.append(Offer(FROM_THE_FILE, "As the study file spells it out."))
        chosen = self["questionnaire"].value()
        fitting = [offer for offer in offers if offer.fits or offer.name == chosen]
        return {"fitting": fitting, "unfit": [o.name for o in offers if o not in fitting]}

    def sections(self) -> Iterator[Section]:
        idle = self._idle_fields()
        for place, (title, names) in enumerate(SECTIONS.items()):
            groups = [self._group(name, name in idle) for name in names.split()]
            errors = any(field.errors for group in groups for field in group.fields)
            hidden = all(group.hidden for group in groups)
            yield Section(title, groups, hidden, place < UNFOLDED_SECTIONS or errors)

    def _group(self, name: str, idle: bool) -> Group:
        """What does not apply is hidden, unless it has an error or a value that would count."""
        if name == "formats":
            fields = [self[_format_field(column)] for column in self._formats]
            return Group(name, fields, not fields)
        field = self[name]
        counts = idle and name not in RANKING_FIELDS
        changed = counts and field.field.has_changed(field.initial, field.data)
        return Group(name, [field], idle and not changed and not field.errors)

    def _idle_fields(self) -> set[str]:
        """Those that the other choices leave without effect."""

        def said(*names: str) -> bool:
            return any(self[name].value() not in (None, "", False, "0", []) for name in names)

        asked, way = self._asked, self["way"].value()
        earlier = len(self.fields["keep_out"].choices) > 0  # type: ignore[attr-defined]
        applies = {
            "baseline": asked and asked.pairwise,
            " ".join(RANKING_FIELDS): self["questionnaire"].value() == RANKING
            and RANKING not in questionnaires.own_names(),
            "show": self.corpus.columns,
            "document": self._sample.source_columns and not (asked and asked.views),
            "sample": not said("judgments", "total_pay"),
            "judgments": not said("sample", "total_pay", "experts"),
            "total_pay": not said("sample", "judgments", "experts"),
            "experts": not said("judgments", "total_pay", "items_a_person"),
            "items_a_person way reservation": not said("experts"),
            "participant_parameter submission_parameter return_url": way == "platform",
            "qualification_accuracy screen_outs": said("qualification_items", "checks"),
            "gold_misses gold_accuracy": said("gold_every"),
            "reoffers": said("gold_every", "exclude_fast", "exclude_constant"),
            "follows": earlier,
            "keep_out": earlier and (way != "open" or said("experts")),
            "measure": asked and len(asked.all_measures) > 1,
            "mean": asked and asked.compares_views,
            "drop_outlier": not (asked and asked.comparative),
            "oracle": not (asked and asked.comparative) and self._sample.systems > 1,
            "earlier_pilot": Batch.objects.filter(pilot=True).exists(),
        }
        return {name for names, does in applies.items() if not does for name in names.split()}

    def clean_language(self) -> str:
        return _valid(languages.clean, self.cleaned_data["language"] or "en")

    def clean_words(self) -> dict[str, str]:
        return _valid(parse_words, self.cleaned_data["words"])

    def clean_about(self) -> dict[str, Any]:
        def parse(text: str) -> dict[str, Any]:
            with within("This"):
                return parse_toml(text)

        return _valid(parse, self.cleaned_data["about"])

    def clean_consent(self) -> str:
        return self.cleaned_data["consent"].replace("\r\n", "\n")

    def clean(self) -> None:
        """Leaves in `study` all that the form says."""
        data = self.cleaned_data
        try:
            written = self._screen_keys() | {"formats": self._chosen_formats()}
            written["gold"] = self._gold(StudyFile.read(written))
            if not self.errors:
                tables = {table: {key: data[key] for key in keys} for table, keys in KEYS.items()}
                self.study = StudyFile.read(written | tables | {key: data[key] for key in TOP_KEYS})
                study_files.recruitment_of(self.study)
        except InputError as error:
            self.refuse(error)

    def refuse(self, error: InputError) -> None:
        """Beside the field that is at fault, where there is one."""
        path = error.path if isinstance(error, Fault) else []
        path = path[1:] if len(path) == 2 and path[0] in KEYS else path
        if isinstance(error, Fault) and len(path) == 1 and path[0] in self.fields:
            # An error of `show` begins with a column's name.
            self.add_error(path[0], error.cause if path == ["show"] else capfirst(error.cause))
        else:
            self.add_error(None, str(error))

    def _chosen_formats(self) -> dict[str, str]:
        """Those that differ from the questionnaire's."""
        chosen = {c: self.cleaned_data.get(_format_field(c)) or f for c, f in self._formats.items()}
        return {c: f for c, f in chosen.items() if self._asked and f != self._asked.format_of(c)}

    def _gold(self, study: StudyFile) -> list[Any]:
        if not (file := self.cleaned_data.get("checks")):
            return []
        questionnaire = study_files.questionnaire_of(study, self.corpus.sentences)
        try:
            table = gold_table(file)
            checks = gold.read_checks(table, questionnaire)
        except InputError as error:
            self.add_error("checks", str(error))
            return []
        counts = ", ".join(f"{len(examples)} for {use}" for use, examples in checks.items())
        items = amount(len(table.rows), "item")
        self.checks_read = f"Read {items} from {table.name}: {counts}."
        return table.rows


def filled_in(study: StudyFile, corpus: Corpus) -> dict[str, Any]:
    """As `values_of`, with formats: a study file's are as it says, and none is proposed."""
    formats = study_files.questionnaire_of(study, corpus.sentences).formats
    columns = ["output", VIEW, *SENTENCE_COLUMNS[corpus.sentences], *corpus.columns]
    chosen = dict.fromkeys(columns, "text") | formats
    return values_of(study, corpus) | {_format_field(c): form for c, form in chosen.items()}


def values_of(study: StudyFile, corpus: Corpus) -> dict[str, Any]:
    """The form's values that say what a study file says."""
    spelled = {column_key(c): c for c in (*SENTENCE_COLUMNS[corpus.sentences], *corpus.columns)}
    values = {key: getattr(study, key) for key in TOP_KEYS}
    values |= asdict(study.rules) | dict(study.recruitment) | dict(study.plan)
    values |= {
        "systems": list(study.systems or systems_of(corpus)),
        "oracle": list(study.plan.oracle),
        "keep_out": list(study.keep_out),
        "about": to_toml(study.about),
        **dict(study.statements),
        "show": [spelled.get(column_key(column), column) for column in study.show],
        "document": spelled.get(column_key(study.document), study.document),
        "words": to_toml(study.words) if study.words else TEMPLATE,
        "questionnaire": study.questionnaire or usual_name(corpus.sentences),
    }
    if isinstance(study.questionnaire, dict):
        values |= {
            "questionnaire": FROM_THE_FILE,
            "own_questionnaire": to_toml(study.questionnaire),
        }
    if study.gold:
        lines = "".join(json.dumps(row) + "\n" for row in study.gold)
        stored = uploads.store(NamedBytes("the study file's gold items", lines.encode()))
        values[uploads.stored_field("checks")] = stored.key
    return values
