"""The fields of the launch form, with their labels and help texts."""

from typing import Any

from django import forms
from django.core.validators import URLValidator

from evalsite.core.names import NAME_LENGTH
from evalsite.dashboard.reviewers import StatementsForm
from evalsite.jobs import uploads
from evalsite.protocol.plan import INTERVALS, MEANS
from evalsite.protocol.questionnaire import MAX_RATERS
from evalsite.protocol.study_file import (
    MAX_JUDGMENTS,
)
from evalsite.recruiting.budget import CENT
from evalsite.recruiting.models import Recruitment
from evalsite.studies.models import Batch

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


class LaunchFields(StatementsForm):
    name = forms.CharField(max_length=NAME_LENGTH)
    systems = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one. Only systems with outputs are listed."},
    )
    questionnaire = forms.ChoiceField()
    own_questionnaire = forms.CharField(required=False, widget=forms.HiddenInput)
    show = forms.MultipleChoiceField(
        label="Columns to show above the output",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, the questionnaire decides.",
    )
    baseline = forms.ChoiceField(
        required=False, help_text="With one, the other systems meet only this one."
    )
    ranked = forms.TypedChoiceField(
        label="Outputs on one screen",
        choices=[("", "Up to 4"), *((n, f"Up to {n}") for n in (3, 5, 6))],
        coerce=int,
        required=False,
    )
    best_worst = _flag("Ask only for the best and the worst")
    document = forms.ChoiceField(
        label="Column that names each source's document",
        required=False,
        help_text="One person then rates a system's segments of a document in their order, and "
        "sees the neighbouring ones.",
    )
    language = forms.CharField(
        required=False,
        help_text="The annotators' language, such as en, de or ar. It sets the pages' direction, "
        "and translates Evalsite's own words where it has them.",
    )
    sample = _count(
        "Sources to sample",
        1,
        10**7,
        "Every output of those is rated. With this and the budgets empty, all sources are.",
        required=False,
    )
    judgments = _count(
        "A budget in judgments",
        1,
        MAX_JUDGMENTS,
        "They are spread over as many sources as possible, which gives narrower intervals than a "
        "sample of the same cost.",
        required=False,
    )
    total_pay = forms.DecimalField(
        label="A budget in money",
        min_value=CENT,
        max_digits=9,
        decimal_places=2,
        required=False,
        help_text="It buys as many judgments as it can, at the hourly pay below. A platform's fee, "
        "and pay for work that replaces an excluded person's, come on top.",
    )
    raters = _count("Judgments per item", 1, MAX_RATERS, required=False)
    items_a_person = _count(
        "Items in a packet, at most",
        1,
        10**7,
        "A packet is one person's sitting. Empty for about 15 minutes of work.",
        required=False,
    )
    experts = _flag(
        "Named experts each rate everything",
        "As many people as judgments per item, by personal invitation. They can come back "
        "to change their answers.",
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
        "On a platform, the wait is at least the time that Prolific would allow for the whole "
        "study.",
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
        "They are paid for the time of the test. Empty for one a place, and at least 10.",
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

    mean = forms.ChoiceField(label="Mean over a source's views", choices=[(m, m) for m in MEANS])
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
    measure = forms.ChoiceField(label="The measure that ranks the systems", required=False)
    earlier_pilot = forms.ModelChoiceField(
        Batch.objects.filter(pilot=True),
        label="Take the variance from the pilot",
        required=False,
        empty_label="None",
    )
    seed = _count("Seed", 0, 2**31 - 1, "For the sample, the order and the bootstrap.")
