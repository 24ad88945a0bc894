"""Section D of the ACL's Responsible NLP checklist, as sentences and as files of the bundle."""

from collections.abc import Iterator

from evalsite.core.wording import amount, listed
from evalsite.protocol.people import About
from evalsite.protocol.questionnaire import Example, Questionnaire
from evalsite.results.exports.design import Design, People, Totals, design_of
from evalsite.results.study import Study

WAYS = {
    "open": "came by a link that was open to anybody who had it",
    "invitations": "were invited personally",
    "prolific": "were recruited on Prolific",
    "platform": "were recruited on a crowdsourcing platform",
}
OUTDATED = (
    "The totals of the platform's export describe people who no longer count. Upload it again."
)
UNKNOWN = {
    "D1": "The instructions are not recorded.",
    "D2": "What annotators were paid is not recorded.",
    "D3": "Consent is not recorded.",
    "D4": "No approval or exemption by an ethics board is recorded.",
    "D5": "Nothing is recorded about who the annotators were.",
}
TOPICS = {
    "D1": "Instructions",
    "D2": "Recruitment and payment",
    "D3": "Consent",
    "D4": "Ethics approval",
    "D5": "Who the annotators were",
}


def answers(study: Study) -> dict[str, list[str]]:
    """By item of the checklist, what a batch of real people has on record."""
    design = design_of(study)
    if not design or not design.people or study.scoring.simulated:
        return {}
    people = design.people
    return {
        "D1": [_instructions(study.scoring.questionnaire, design)],
        "D2": [*_recruitment(people), *_pay(people)],
        "D3": ["Nobody saw an item until they had agreed to a consent text."],
        "D4": [_sentence(people.ethics)] if people.ethics.strip() else [],
        "D5": list(characteristics(people)),
    }


def items(study: Study) -> list[tuple[str, str, str]]:
    """Each item's heading, its answer, and a sentence on what the answer lacks."""
    found, design = answers(study), design_of(study)
    if not (found and design and design.people):
        return []
    lacking = {key: "" if said else UNKNOWN[key] for key, said in found.items()}
    lacking["D2"] = UNKNOWN["D2"] if design.people.reward is None else ""
    if design.people.from_platform_outdated:
        lacking["D5"] = OUTDATED
    return [(f"{key}. {TOPICS[key]}", " ".join(said), lacking[key]) for key, said in found.items()]


def files(study: Study) -> Iterator[tuple[str, str]]:
    """The names in the bundle, and their texts."""
    found, design = items(study), design_of(study)
    if not (found and design):
        return
    sections = (f"## {head}\n\n{f'{said} {lack}'.strip()}" for head, said, lack in found)
    intro = (
        f"# Responsible NLP checklist, section D: {study.name}\n\nThe full texts are in "
        "instructions.md and consent.md."
    )
    yield "checklist.md", "\n\n".join([intro, *sections]) + "\n"
    full_text = _full_text(study.scoring.questionnaire, About.read(design.about))
    yield "instructions.md", "\n\n".join(filter(None, full_text)) + "\n"
    yield "consent.md", design.consent + "\n"


def characteristics(people: People) -> Iterator[str]:
    origins = {"their own answers": people.asked, "the platform's records": people.from_platform}
    for origin, some in origins.items():
        if some and some[0].people:
            who = amount(some[0].people, "annotator")
            topics = "; ".join(f"“{each.topic}”: {_groups(each)}" for each in some)
            yield f"Of {who} whose judgments counted, by {origin}: {topics}."
    if any(each.people for each in (*people.asked, *people.from_platform)):
        yield "No group of fewer than five people is reported."


def _groups(totals: Totals) -> str:
    groups = (f"{g.value} ({'at least ' if g.at_least else ''}{g.people:,})" for g in totals.groups)
    return ", ".join(groups) or "too few to report"


def _instructions(asked: Questionnaire, design: Design) -> str:
    parts = ["written instructions"] if asked.instructions.strip() else []
    if asked.examples:
        parts.append(amount(len(asked.examples), "worked example"))
    if design.checks.practice:
        parts.append(f"{amount(design.checks.practice, 'practice item')} with feedback")
    if not parts:
        return "The task had no instructions but the questions."
    return f"The task began with {listed(parts)}."


def _recruitment(people: People) -> Iterator[str]:
    came = {way: count for way, count in people.came.items() if count}
    if len(came) == 1:
        yield f"Annotators {WAYS[next(iter(came))]}."
    elif came:
        ways = (
            f"{count:,} {WAYS[way].replace('were', 'was') if count == 1 else WAYS[way]}"
            for way, count in came.items()
        )
        yield f"Of the annotators, {listed(ways)}."
    if people.recruited.strip():
        yield _sentence(people.recruited)
    if people.kept_out and came and "open" not in came:
        earlier = listed(f"“{name}”" for name in people.kept_out)
        yield f"People who were known to have taken part in {earlier} were not admitted."


def _pay(people: People) -> Iterator[str]:
    reward, seconds, sign = people.reward, people.median_seconds, people.currency
    if reward == 0:
        yield "Annotators were not paid for this task."
    elif reward and people.finished:
        did = "was paid" if people.reward_stated else "was offered"
        yield f"Whoever finished {did} {sign}{reward:,.2f}, whether or not their answers counted."
    elif reward:
        yield f"The reward for finishing was {sign}{reward:,.2f}, and nobody finished."
    if seconds:
        span = (
            "from consent to the last answer"
            if people.whole_session
            else "on the items, with no page counted as over ten minutes"
        )
        hourly = f", which makes {sign}{reward * 3600 / seconds:,.2f} an hour" if reward else ""
        yield (
            f"The {people.finished:,} who finished took a median of {seconds / 60:,.1f} minutes "
            f"{span}{hourly}."
        )


def _sentence(text: str) -> str:
    text = " ".join(text.split())
    return text if text[-1] in ".!?。" else f"{text}."


def _full_text(asked: Questionnaire, about: About) -> Iterator[str]:
    yield from (f"# {asked.title}", asked.instructions, "## Questions")
    for question in asked.questions:
        yield f"**{question.text}** ({question.summary()})"
        yield "\n".join(f"- {each.label}: {each.hint}" for each in question.buttons if each.hint)
    for number, example in enumerate(asked.examples, 1):
        yield f"## Example {number}"
        yield from _example(example, asked)
    if about.questions:
        yield f"## Optional questions about the annotator, {about.when} rating"
        yield from (f"**{each.text}** ({each.summary()})" for each in about.questions)


def _example(example: Example, asked: Questionnaire) -> Iterator[str]:
    texts = sorted(example.texts.items(), key=lambda text: text[0] in asked.output_columns)
    yield from (f"{asked.heading(column)}: {text}" for column, text in texts)
    for name, right in asked.expected_of(example).items():
        question, output = asked.question(name), example.texts.get("output", "")
        said = " / ".join(question.describe_expected(each, output) or "Nothing" for each in right)
        yield f"{question.text} **{said}**"
    yield example.explanation
