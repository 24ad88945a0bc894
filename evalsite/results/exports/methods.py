"""A methods paragraph, filled in from what was planned and what happened."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version
from itertools import groupby

import numpy as np

from evalsite.core.wording import amount, listed
from evalsite.corpora.system_settings import describe_settings
from evalsite.protocol.columns import VIEW
from evalsite.protocol.kinds.preference import Preference
from evalsite.protocol.measures import Measure
from evalsite.results.exports import checklist, procedure
from evalsite.results.exports.design import Design, design_of
from evalsite.results.exports.paper_table import resampled
from evalsite.results.statistics.answers import STATISTICS
from evalsite.results.statistics.bootstrap import RESAMPLES
from evalsite.results.statistics.preferences import UNBEATEN
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.system_tables import POOLED
from evalsite.results.study import Study

GROUNDS = {
    "checks": "{} who failed the checks",
    "withdrawal": "{} who withdrew",
    "researcher": "{} by our own decision",
}


def methods_paragraph(study: Study, report: Report) -> str:
    parts = [_collection(study, report), _conduct(study, report), _left_out(study, report)]
    if len(report.ratings):
        parts += [_scores(report), _tests(report), _agreement(report)]
    parts.append(_judges(report))
    sentences = [*report.caveat_sentences, *(sentence for part in parts for sentence in part)]
    if study.scoring.simulated:
        sentences[0] = "These ratings are simulated: no person gave them."
    return " ".join([*sentences, f"The analysis used Evalsite {own_version()}."])


def own_version() -> str:
    try:
        return version("evalsite")
    except PackageNotFoundError:
        return "(a checkout that is not installed)"


def _collection(study: Study, report: Report) -> Iterator[str]:
    counts, who = report.basis.counts, study.scoring.rater
    yield (
        f"In all, {amount(counts['annotators'], who)} gave "
        f"{amount(counts['judgments'], 'judgment')} of {amount(counts['items'], 'item')}, from "
        f"{amount(counts['sources'], 'source')} and "
        f"{amount(len(report.ratings.systems), 'system')}."
    )
    for system, settings in sorted(study.scoring.system_settings.items()):
        if words := describe_settings(settings, system):
            prompted = " by a prompt" if "prompt" in settings else ""
            yield f"The outputs of {system} were made{prompted} with these settings: {words}."
    yield from study.notes
    if design := design_of(study):
        yield from procedure.plan(design)
    yield from procedure.workload(report)
    asked = study.scoring.questionnaire
    if shown := [column for column in asked.shown if column != VIEW]:
        names = listed(f"“{column}”" for column in shown)
        yield f"The screen also showed the column{'s' if shown[1:] else ''} {names}."
    for question in asked.questions:
        start = "One question was" if asked.questions[1:] else "The question was"
        when = f", asked only when {asked.condition(question)}" if question.when else ""
        yield f"{start} “{question.text or question.name}” ({question.summary()}){when}."


def _conduct(study: Study, report: Report) -> Iterator[str]:
    """How people were found and checked. A pool says that, and the plan, for each batch."""
    yield from (sentence for said in checklist.answers(study).values() for sentence in said)
    if design := design_of(study):
        yield from _quality(design, report)
    for part in study.parts:
        if design := design_of(part):
            yield f"The batch “{part.name}” ran as follows."
            yield from procedure.plan(design)
        yield from _conduct(part, report)


def _quality(design: Design, report: Report) -> Iterator[str]:
    rules, checks = design.rules, design.checks
    if checks.qualification:
        failed = "" if design.screened_out is None else f"; {design.screened_out:,} did not"
        yield (
            f"Annotators first had to get {rules.qualification_accuracy:.0%} of "
            f"{amount(checks.qualification, 'test item')} right{failed}."
        )
    fewest, most = design.gold_seen or (0, 0)
    if most:
        seen = f"{'' if fewest == most else f'{fewest} to '}{amount(most, 'gold item')}"
        if most < rules.gold_misses:
            seen += f", too few for the rule that excludes after {rules.gold_misses} misses"
        yield f"Each annotator who counts answered {seen}."
    grounds = {
        f"missed at least {amount(rules.gold_misses, 'gold item')} and got under "
        f"{rules.gold_accuracy:.0%} of them right": most >= rules.gold_misses,
        f"gave most answers in under {rules.min_seconds:g} seconds": rules.exclude_fast,
        "gave one constant answer": rules.exclude_constant,
    }
    if applied := [ground for ground, applies in grounds.items() if applies]:
        did = "marked for exclusion" if report.include_excluded else "excluded"
        yield f"Rules fixed at launch {did} anyone who {', or '.join(applied)}."


def _left_out(study: Study, report: Report) -> Iterator[str]:
    everything, log = report.everything, list(study.exclusions())
    people = [
        everything.annotators[n] for n in np.unique(everything.annotator[everything.excluded])
    ]
    if report.excluded:
        last = {entry["annotator"]: entry["ground"] for entry in log}
        grounds = Counter(last.get(person) for person in people)
        apart = listed(words.format(grounds[g]) for g, words in GROUNDS.items() if grounds[g])
        which = f"{amount(report.excluded, 'judgment')} by {amount(len(people), 'annotator')}"
        did = f"We excluded {which}"
        if report.include_excluded:
            did = f"These figures also count the {which} that had been marked for exclusion"
        yield f"{did}{f': {apart}' if apart else ''}."
    else:
        yield "No judgment was excluded."
    if withdrawn := study.design.get("withdrawn"):
        yield (
            f"{amount(withdrawn, 'person', 'people')} withdrew consent, and none of their "
            "answers is used or shared."
        )
    if decisions := sum(entry["ground"] == "researcher" for entry in log):
        yield f"We made {amount(decisions, 'decision')} on exclusion after launch."
    if surplus := study.design.get("surplus"):
        yield f"Each item's first judgments counted, which left {surplus:,} over."
    if late := study.design.get("late"):
        yield f"We did not count {amount(late, 'judgment')} that came after the batch had closed."


def _scores(report: Report) -> Iterator[str]:
    plan, questionnaire = report.scoring.plan, report.scoring.questionnaire
    views = report.ratings.premise.max(initial=0) > 1
    defined = groupby(questionnaire.all_measures, lambda m: _definition(m, report, views=views))
    for what, measures in defined:
        titles = [f"“{measure.title}”" for measure in measures]
        yield f"A system's {listed(titles)} {'are each' if titles[1:] else 'is'} {what}."
    if questionnaire.ranked:
        yield "Strengths and wins rest on the pairs of outputs whose order a ranking gives."
    yield from report.by_system.fit_notes()
    if POOLED in report.by_system.score_notes():
        yield POOLED
    if ties := len(report.ratings.ties):
        yield f"Equal texts tied with nobody asked, which gave {amount(ties, 'tie')}."
    if plan.drop_outlier:
        yield "The largest outlier of each group of three or more answers was dropped."
    if plan.oracle:
        by = questionnaire.oracle_by or next(iter(report.scores.by_source), "score")
        systems = " and ".join(plan.oracle)
        yield f"The oracle combination takes the output of {systems} that is best in {by}."
    yield from _unrated(report)


def _unrated(report: Report) -> Iterator[str]:
    tables = report.by_system
    for column, heading in tables.left_out.items():
        why = "for lack of judgments" if column == "incomplete" else f"as {heading.lower()}"
        counts = (f"{row[column]} of {s}" for s, row in tables.counts.items() if row.get(column))
        yield f"Outputs left out {why}: {', '.join(counts)}."
    for measure in tables.measures:
        fewer = [
            f"{own} of {row['sources']} for {system}"
            for system, row in tables.counts.items()
            if (own := tables.figures[measure.name, system].counts["sources"]) < row["sources"]
        ]
        if fewer:
            yield f"“{measure.title}” rests on only some of the rated sources: {', '.join(fewer)}."


def _definition(measure: Measure, report: Report, *, views: bool) -> str:
    titles = {each.name: each.title.lower() for each in report.by_system.measures}
    if measure.statistic == "harmonic":
        what = f"the harmonic mean of its {' and its '.join(map(titles.__getitem__, measure.of))}"
    elif measure.statistic == "share":
        [whole] = measure.of
        what = f"its {titles[whole]} divided by {report.by_system.bounds[whole][1]:g}"
    elif measure.statistic == "strength":
        what = "its Bradley-Terry log-strength, centred on 0, with a tie counting half"
    elif measure.statistic == "best_worst":
        what = "the times that it was chosen as best, less those as worst, over the times shown"
    elif measure.answer:
        what = "the mean over sources of the share of their answers that tick that box"
    elif measure.statistic == "wins":
        question = report.scoring.questionnaire.question(measure.question or "")
        graded = isinstance(question, Preference) and question.range
        ties = "with each number counted as a part of one win" if graded else "with ties left out"
        what = f"the mean over its opponents of its share of wins, {ties}"
    else:
        scores = "z-scores, standardized by annotator" if measure.statistic == "z" else "scores"
        mean = report.scoring.plan.mean if measure.views == "planned" else measure.views
        apart = f"the {mean} mean of its premises' mean {scores}"
        weight = f", weighted by {measure.weight.replace('_', ' ')}," if measure.weight else ""
        own = apart if views and mean != "pooled" else f"each source's mean of its {scores}"
        what = f"the mean over sources{weight} of {own}"
    return what


def _tests(report: Report) -> Iterator[str]:
    tables, plan = report.by_system, report.scoring.plan
    if tables.any_interval:
        smoothed = ", with half an imagined source at each end of a score's scale"
        yield (
            f"The 95% intervals come from {RESAMPLES:,} resamples (seed {plan.seed}) of a weighted "
            f"bootstrap over {resampled(report)}{smoothed if tables.any_smoothed else ''}."
        )
    if tables.any_tested:
        shared = (
            "" if report.scoring.questionnaire.comparative else " on the sources that they share,"
        )
        yield (
            f"Systems were compared{shared} by two-sided t tests on the bootstrap's standard "
            "error, with Holm's correction within each measure."
        )
        if UNBEATEN in tables.fit_notes():
            yield "Where one won every meeting with another, a sign test could also decide."
    yield from tables.test_notes()


def _agreement(report: Report) -> Iterator[str]:
    for answers in report.by_answer.answers:
        known = {n: f for n in answers.leading if (f := answers.figures[n]).value is not None}
        if told := [
            f"{_in_a_sentence(STATISTICS[n])} was {f.text(2)} ({answers.basis(f)})"
            for n, f in known.items()
        ]:
            yield f"For {answers.question.name.replace('_', ' ')}, {' and '.join(told)}."
        yield from (caveat for figure in known.values() for caveat in figure.caveats)


def _in_a_sentence(label: str) -> str:
    """In lower case, unless it begins with somebody's name."""
    return label if "'" in label.split()[0] else label[0].lower() + label[1:]


def _judges(report: Report) -> Iterator[str]:
    if not report.judges:
        return
    yield "Models also rated the outputs, and their answers entered none of those figures."
    for name, partial in report.by_judge.partial.items():
        yield from ([f"The judge {name} is {partial}."] if partial else [])
    yield from (each.verdict for each in report.by_judge.comparisons)
