"""Section D of the ACL's Responsible NLP checklist, as sentences and as files of the bundle."""

from collections.abc import Iterator, Mapping
from typing import Any

from evalsite.core.wording import amount, listed
from evalsite.protocol.questionnaire import Example, Questionnaire
from evalsite.results.study import Study

Facts = Mapping[str, Any]

WAYS = {
    "open": "Annotators came by a link that was open to anybody who had it.",
    "invitations": "Annotators were invited personally.",
    "prolific": "Annotators were recruited on Prolific.",
    "platform": "Annotators were recruited on a crowdsourcing platform.",
}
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
    facts = study.design.get("people")
    if not facts or study.scoring.simulated:
        return {}
    return {
        "D1": list(_instructions(study)),
        "D2": [*_recruitment(facts), *_pay(facts)],
        "D3": ["Everybody agreed to a consent text before they saw any item."],
        "D4": [_sentence(facts["ethics"])] if facts["ethics"].strip() else [],
        "D5": list(characteristics(facts["asked"], facts["from_platform"])),
    }


def items(study: Study) -> list[tuple[str, str, str]]:
    """Each item's heading, its answer, and a sentence on what the answer lacks."""
    found = answers(study)
    unpaid = bool(found) and study.design["people"]["reward"] is None
    return [
        (f"{key}. {TOPICS[key]}", " ".join(said), UNKNOWN[key] if lacking else "")
        for key, said in found.items()
        for lacking in [not said or (key == "D2" and unpaid)]
    ]


def files(study: Study) -> Iterator[tuple[str, str]]:
    """The paths in the bundle, and their texts. Each batch of a pool has a folder."""
    for number, part in enumerate(study.parts, 1):
        own = [*files(part), *([("study.toml", part.study_file)] if part.study_file else [])]
        yield from ((f"batches/{number}/{path}", text) for path, text in own)
    if found := items(study):
        sections = (f"## {head}\n\n{f'{said} {lack}'.strip()}" for head, said, lack in found)
        intro = (
            f"# Responsible NLP checklist, section D: {study.name}\n\nThe full texts are in "
            "instructions.md and consent.md."
        )
        yield "checklist.md", "\n\n".join([intro, *sections]) + "\n"
        yield "instructions.md", "\n\n".join(filter(None, _full_text(study))) + "\n"
        yield "consent.md", study.design["consent"] + "\n"


def characteristics(asked: list[Facts], from_platform: list[Facts]) -> Iterator[str]:
    for origin, some in (("their own answers", asked), ("the platform's records", from_platform)):
        if some and some[0]["people"]:
            people = amount(some[0]["people"], "annotator")
            topics = "; ".join(f"“{each['topic']}”: {_groups(each)}" for each in some)
            yield f"Of {people} whose judgments counted, by {origin}: {topics}."
    if any(each["people"] for each in (*asked, *from_platform)):
        yield "No group of fewer than five people is reported."


def _groups(totals: Facts) -> str:
    groups = (
        f"{group['value']} ({'at least ' if group['at_least'] else ''}{group['people']:,})"
        for group in totals["groups"]
    )
    return ", ".join(groups) or "too few to report"


def _instructions(study: Study) -> Iterator[str]:
    asked, practice = study.scoring.questionnaire, study.design["checks"]["practice"]
    read = ["written instructions"] if asked.instructions.strip() else []
    read += [amount(len(asked.examples), "worked example")] if asked.examples else []
    read += [f"{amount(practice, 'practice item')} with feedback"] if practice else []
    yield (
        f"Annotators began with {listed(read)}."
        if read
        else "Annotators had no instructions but the questions."
    )


def _recruitment(facts: Facts) -> Iterator[str]:
    yield WAYS[facts["way"]]
    if facts["invited"] and facts["way"] != "invitations":
        yield f"Besides, {amount(facts['invited'], 'annotator')} came by personal invitation."
    if facts["recruited"].strip():
        yield _sentence(facts["recruited"])
    if facts["kept_out"] and facts["way"] != "open":
        earlier = listed(f"“{name}”" for name in facts["kept_out"])
        yield f"People who were known to have taken part in {earlier} were turned away."


def _pay(facts: Facts) -> Iterator[str]:
    reward, seconds, sign = facts["reward"], facts["median_seconds"], facts["currency"]
    if reward == 0:
        yield "They were not paid for this task."
    elif reward:
        did = "was paid" if facts["reward_stated"] else "was offered"
        yield f"Whoever finished {did} {sign}{reward:,.2f}, whether or not their answers counted."
    if seconds:
        span = (
            "from consent to the last answer"
            if facts["whole_session"]
            else "on the items, with no page counted as over ten minutes"
        )
        hourly = f", which makes {sign}{reward * 3600 / seconds:,.2f} an hour" if reward else ""
        yield (
            f"The {facts['finished']:,} who finished took a median of {seconds / 60:,.1f} minutes "
            f"{span}{hourly}."
        )


def _sentence(text: str) -> str:
    text = " ".join(text.split())
    return text if text[-1] in ".!?。" else f"{text}."


def _full_text(study: Study) -> Iterator[str]:
    asked = study.scoring.questionnaire
    yield from (f"# {asked.title}", asked.instructions, "## Questions")
    for question in asked.questions:
        yield f"**{question.text}** ({question.summary()})"
        yield "\n".join(f"- {each.label}: {each.hint}" for each in question.buttons if each.hint)
    for number, example in enumerate(asked.examples, 1):
        yield f"## Example {number}"
        yield from _example(example, asked)
    if about := study.design["about"]:
        yield f"## Optional questions about the annotator, {about['when']} rating"
        for each in about["questions"]:
            yield f"**{each['text']}** ({'; '.join(o['label'] for o in each['answers'])})"


def _example(example: Example, asked: Questionnaire) -> Iterator[str]:
    texts = sorted(example.texts.items(), key=lambda text: text[0] in asked.output_columns)
    yield from (f"{asked.heading(column)}: {text}" for column, text in texts)
    for name, right in asked.expected_of(example).items():
        question, output = asked.question(name), example.texts.get("output", "")
        said = " / ".join(question.describe_expected(each, output) or "Nothing" for each in right)
        yield f"{question.text} **{said}**"
    yield example.explanation
