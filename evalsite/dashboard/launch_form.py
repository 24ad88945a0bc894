"""The one form that decides a batch."""

import json
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.utils.text import capfirst

from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import NamedBytes
from evalsite.core.validation import Fault, within
from evalsite.core.wording import amount
from evalsite.corpora.files import SENTENCE_COLUMNS
from evalsite.corpora.models import Corpus
from evalsite.corpora.outputs import systems_of
from evalsite.dashboard.reviewers import StatementsForm
from evalsite.jobs import uploads
from evalsite.protocol.library import usual_name
from evalsite.protocol.people import Statements
from evalsite.protocol.plan import INTERVALS, MEANS
from evalsite.protocol.questionnaire import MAX_RATERS
from evalsite.protocol.rules import Rules
from evalsite.protocol.study_file import Analysis, Recruiting, StudyFile, gold_table, to_toml
from evalsite.recruiting import study_files
from evalsite.recruiting.models import Recruitment
from evalsite.studies import questionnaires
from evalsite.studies.annotation import languages
from evalsite.studies.annotation.translations import TEMPLATE, parse_words
from evalsite.studies.launch import gold
from evalsite.studies.models import Batch

SECTIONS = {
    "What is rated": "name systems sample questionnaire own_questionnaire show baseline language "
    "raters items_a_person experts pilot",
    "Recruitment and pay": "way participant_parameter submission_parameter return_url "
    "seconds_an_item currency hourly_pay reservation consent",
    "Quality rules": "practice qualification_items qualification_accuracy screen_outs gold_every "
    "gold_misses gold_accuracy checks min_seconds "
    "exclude_fast exclude_constant reoffers",
    "Buttons and notices": "words",
    "Earlier batches": "follows keep_out",
    "What reviewers ask": "ethics recruited reward about",
    "Analysis plan": "mean drop_outlier oracle intervals earlier_pilot seed",
}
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
)
# The choice of the questionnaire that an uploaded study file spells out. No name has a space.
FROM_THE_FILE = "from the study file"
ABOUT = """when = "after"

[questions.native]
text = "Is English your first language?"
answers = ["Yes", "No"]"""
PARAMETER = r"^[A-Za-z][\w-]{0,49}$"


def _count(label: str, low: int, high: int, hint: str = "", **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=low, max_value=high, help_text=hint, **options)


def _share(label: str) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0, max_value=1, help_text="From 0 to 1.")


def _flag(label: str, hint: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=hint)


def _valid(parse: Callable[[str], Any], text: str) -> Any:
    try:
        return parse(text)
    except InputError as error:
        raise forms.ValidationError(str(error)) from error


class LaunchForm(StatementsForm):
    name = forms.CharField(max_length=NAME_LENGTH)
    systems = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one. Only systems with outputs are listed."},
    )
    sample = _count("Sources to sample", 1, 10**7, "Empty for all.", required=False)
    questionnaire = forms.ChoiceField(help_text="Write your own under Questionnaires.")
    own_questionnaire = forms.CharField(required=False, widget=forms.HiddenInput)
    show = forms.MultipleChoiceField(
        label="Columns to show above the output",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, the questionnaire decides.",
    )
    baseline = forms.ChoiceField(
        required=False, help_text="For a preference: the other systems then meet only this one."
    )
    language = forms.CharField(
        required=False,
        help_text="The texts' language, such as en, ar or zh-Hant. It sets the pages' direction.",
    )
    raters = _count("Judgments per item", 1, MAX_RATERS)
    items_a_person = _count(
        "Items per person, at most",
        1,
        10**7,
        "Empty for no limit. With one, everybody gets an equal packet. For a paid crowd, about 60 "
        "make a session of 20 minutes.",
        required=False,
    )
    experts = _flag(
        "Named experts each rate everything",
        "As many people as judgments per item, by personal invitation. They see both sentences of "
        "a pair, far apart, and can come back to change their answers.",
    )
    pilot = _flag("This is a pilot", "It then helps to choose the size of a later batch.")

    way = forms.ChoiceField(
        label="Annotators come by", choices=Recruitment.Way.choices, widget=forms.RadioSelect
    )
    participant_parameter = forms.RegexField(
        PARAMETER, label="URL parameter with the participant's id", required=False
    )
    submission_parameter = forms.RegexField(
        PARAMETER,
        label="URL parameter with the submission's id",
        required=False,
        help_text="If the platform has one. It lets people resume on another device.",
    )
    return_url = forms.CharField(
        label="Address to return to",
        max_length=500,
        required=False,
        validators=[URLValidator(["http", "https"])],
        help_text="If the platform has one. Write {code} where the completion code goes.",
    )
    seconds_an_item = _count("Seconds per item", 1, 3600, "Your estimate, or a pilot's pace.")
    currency = forms.ChoiceField(choices=[(sign, sign) for sign in "£$€"])
    hourly_pay = forms.DecimalField(label="Hourly pay", min_value=0, max_digits=6, decimal_places=2)
    reservation = _count(
        "Minutes of silence until work goes to the next person",
        1,
        10**5,
        "A batch with packets ignores this, and waits 10 minutes. On a platform, the wait is at "
        "least the time that Prolific would allow for the whole study.",
    )
    consent = forms.CharField(
        label="Consent text",
        widget=forms.Textarea({"rows": 6}),
        help_text="In Markdown. Add whom to contact, and whatever your ethics board asks for.",
    )

    practice = _flag("Start with practice and feedback")
    qualification_items = _count(
        "Items in a qualification test", 0, 30, "0 for no test, unless your file below holds one."
    )
    qualification_accuracy = _share("Share of the test needed to pass")
    screen_outs = _count(
        "Budget for so many people failing the test",
        1,
        10**7,
        "They are paid for the time of the test. Empty for a quarter of the places.",
        required=False,
    )
    gold_every = _count("One gold item in every … pages", 0, 1000, "0 for no gold items.")
    gold_misses = _count("Exclude after so many missed gold items", 1, 1000)
    gold_accuracy = _share("… if the share of right ones is also below")
    checks = uploads.UploadField(
        label="Your own gold, qualification or practice items",
        required=False,
        help_text="The columns that the screen shows, such as sentence and output, and the right "
        "answer under a question's name (1|2 accepts both); optionally use and explanation. "
        "Without a file, the built-in questionnaires make their own.",
    )
    min_seconds = forms.FloatField(
        label="Flag people who mostly take fewer seconds than", min_value=0, max_value=3600
    )
    exclude_fast = _flag("Exclude those who are flagged as too fast")
    exclude_constant = _flag("Exclude those who always give the same answer")
    reoffers = _count("Times that excluded work is offered again", 0, 20, "This caps the cost.")

    words = forms.CharField(
        label="The words on the annotator's pages",
        required=False,
        widget=forms.Textarea({"rows": 24, "spellcheck": "false"}),
        help_text="Translate or change any of them. A line that you leave out stays as it is.",
    )

    follows = forms.ChoiceField(
        label="Rate the sources of",
        required=False,
        help_text="A larger sample begins with that batch's sources, and adds others.",
    )
    keep_out = forms.MultipleChoiceField(
        label="Turn away whoever took part in",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="People are known by their platform's id or their invitation's label.",
    )
    about = forms.CharField(
        label="Questions about the annotators, in TOML",
        required=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "placeholder": ABOUT}),
        help_text="They are reported only as totals, with no group under five.",
    )

    mean = forms.ChoiceField(label="Mean over the two premises", choices=[(m, m) for m in MEANS])
    drop_outlier = _flag("Drop each group's largest outlier")
    oracle = forms.MultipleChoiceField(
        label="Oracle combination of", required=False, widget=forms.CheckboxSelectMultiple
    )
    intervals = forms.TypedChoiceField(
        choices=[(method, method) for method in INTERVALS],
        required=False,
        empty_value=INTERVALS[0],
        help_text="Plain percentiles are too narrow near the end of a scale.",
    )
    earlier_pilot = forms.ModelChoiceField(
        Batch.objects.filter(pilot=True),
        label="Take the variance from the pilot",
        required=False,
        empty_label="None",
    )
    seed = _count("Seed", 0, 2**31 - 1, "For the sample, the order and the bootstrap.")

    def __init__(self, corpus: Corpus, data: Any = None, files: Any = None) -> None:
        self.corpus, systems = corpus, systems_of(corpus)
        initial = values_of(StudyFile(name=corpus.name, systems=tuple(systems)), corpus)
        pilots = Batch.objects.filter(pilot=True, simulated=False)
        initial["earlier_pilot"] = pilots.filter(wording__name=initial["questionnaire"]).first()
        self.checks_read = ""
        super().__init__(data, files, initial=initial)
        names = questionnaires.questionnaire_names() + (
            [FROM_THE_FILE] if self["own_questionnaire"].data else []
        )
        columns = [*SENTENCE_COLUMNS[corpus.sentences], *corpus.columns]
        earlier = [(name, name) for name in Batch.objects.values_list("name", flat=True)]
        choices = {
            "follows": [("", "No earlier batch"), *earlier],
            "keep_out": earlier,
            "show": [(column, column) for column in columns],
            "systems": [(name, f"{name} ({amount(n, 'source')})") for name, n in systems.items()],
            "oracle": [(name, name) for name in systems],
            "baseline": [("", "None"), *((name, name) for name in systems)],
            "questionnaire": [(name, name) for name in names],
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]
        if not earlier:
            self.fields["keep_out"].widget = forms.MultipleHiddenInput()
        if not corpus.columns:
            self.fields["show"].widget = forms.MultipleHiddenInput()

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        return ((title, [self[n] for n in names.split()]) for title, names in SECTIONS.items())

    def clean_language(self) -> str:
        return _valid(languages.clean, self.cleaned_data["language"] or "en")

    def clean_words(self) -> dict[str, str]:
        return _valid(parse_words, self.cleaned_data["words"])

    def clean_about(self) -> dict[str, Any]:
        def parse(text: str) -> dict[str, Any]:
            with within("This"):
                return tomllib.loads(text)

        return _valid(parse, self.cleaned_data["about"])

    def clean_consent(self) -> str:
        return self.cleaned_data["consent"].replace("\r\n", "\n")

    def clean(self) -> None:
        """Leaves in `study` all that the form says."""
        data = self.cleaned_data
        try:
            written: dict[str, Any] = {
                "name": "",
                "corpus": self.corpus.name,
                "questionnaire": questionnaires.showing(
                    self._questionnaire(), data.get("show", ())
                ),
            }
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
            self.add_error(path[0], capfirst(error.cause))
        else:
            self.add_error(None, str(error))

    def _questionnaire(self) -> Any:
        """One of the admin's is spelled out, so that the study file works anywhere."""
        name = self.cleaned_data.get("questionnaire", usual_name(self.corpus.sentences))
        if name == FROM_THE_FILE:
            with within("The study file's questionnaire"):
                return tomllib.loads(self.cleaned_data.get("own_questionnaire", ""))
        return questionnaires.written(name) if name in questionnaires.own_names() else name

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


def values_of(study: StudyFile, corpus: Corpus) -> dict[str, Any]:
    """The form's values that say what a study file says."""
    values = {key: getattr(study, key) for key in TOP_KEYS}
    values |= asdict(study.rules) | dict(study.recruitment) | dict(study.plan)
    values |= {
        "systems": list(study.systems or systems_of(corpus)),
        "oracle": list(study.plan.oracle),
        "keep_out": list(study.keep_out),
        "about": to_toml(study.about),
        **dict(study.statements),
        "raters": study.raters or study_files.questionnaire_of(study, corpus.sentences).raters,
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
