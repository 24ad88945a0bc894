"""Does a paid study fill with the places that its page states, at equal work for equal pay?

    python -m benchmarks.paid

docs/methods/benchmarks/paid.md has the method.
"""

import argparse
import sys
from collections import Counter, defaultdict
from itertools import count
from tempfile import TemporaryDirectory

from benchmarks.paid.crowd import Platform
from benchmarks.paid.researcher import ITEMS_A_PERSON, Researcher
from tests.support.servers import Site

# The shares of the people who leave, and who fail gold.
CROWDS = {"steady": (0, 0), "unsteady": (0.15, 0.1)}
MOST_ADDITIONS, MOST_TICKS = 4, 3000
EXPORT_EVERY = 25


def study(pairs, seed, leaving, failing):
    """The researcher adds places only once they are used up, and as many as the page says."""
    with TemporaryDirectory(prefix="evalsite-paid-") as home, Site(home) as site:
        researcher = Researcher(site, pairs, seed)
        platform = Platform(site, researcher, leaving=leaving, failing=failing, seed=seed)
        stated, added = researcher.places, []
        for tick in count(1):
            platform.tick(researcher.places)
            if tick % EXPORT_EVERY == 0:
                researcher.download(platform.people)
            used_up = platform.count("AWAITING REVIEW") == researcher.places
            if used_up:
                researcher.upload(platform.people)
            if any(person.at_work for person in platform.people):
                continue
            full, more = researcher.advice()
            if full and not used_up:  # What the last statuses say may empty slots again.
                researcher.upload(platform.people)
                full, more = researcher.advice()
            stuck = used_up and (not more or len(added) == MOST_ADDITIONS)
            if full or stuck or tick > MOST_TICKS:
                break
            if used_up:
                researcher.add(more)
                added.append(more)
        found = {"full": full, "places": stated, "added": added, **outcome(researcher, platform)}
        return found | after_approval(researcher, platform)


def after_approval(researcher, platform):
    """Everybody is approved, and then every earlier export is uploaded again, in a random order."""
    for person in platform.people:
        if person.status == "AWAITING REVIEW":
            person.status = "APPROVED"
    researcher.send(researcher.download(platform.people))
    for export in researcher.random.sample(researcher.exports, len(researcher.exports)):
        researcher.send(export)
    true = {f"p{person.number}": person.status for person in platform.people}
    rows = researcher.table("batches/1/payments.csv")
    return {
        "exports": len(researcher.exports),
        "wrong statuses": sum(
            row["platform_status"] != true[row["participant_id"]] for row in rows
        ),
        "to be paid twice": sum(row["action"] == "approve" for row in rows),
    }


def outcome(researcher, platform):
    answers = researcher.table("results/batch/1/answers.csv")
    real = Counter(row["annotator"] for row in answers if row["kind"] == "real")
    payments = researcher.table("batches/1/payments.csv")
    paid = [row for row in payments if row["action"] == "approve"]
    returned = {row["annotator"] for row in payments if row["platform_status"] == "RETURNED"}
    consenting = [person for person in platform.people if person.status != "RETURNED"]
    pairs = {
        frozenset([row["first"], row["second"]])
        for row in researcher.table("results/batch/1/pairs.csv")
        if row["question"] == "new_information" and row["cohen_kappa"]
    }
    raters = defaultdict(list)
    for row in answers:
        if row["status"] == "counted":
            raters[row["item"]].append(row["annotator"])
    in_kappa = [
        any(frozenset([one, other]) in pairs for other in people)
        for people in raters.values()
        for one in people
    ]
    statuses = Counter(row["status"] for row in answers)
    turned_away = sum(person.turned_away for person in platform.people)
    return {
        "paid in full": len(paid),
        "fewest items for full pay": min(real[row["annotator"]] for row in paid),
        "left": platform.count("RETURNED", "TIMED-OUT", "ACTIVE") - turned_away,
        "failed gold": len({row["annotator"] for row in answers if row["ground"] == "checks"}),
        "turned away": turned_away,
        "counted": statuses["counted"],
        "surplus": statuses["surplus"],
        "share in kappa": round(sum(in_kappa) / len(in_kappa), 4),
        "answers lost": sum(person.sent for person in consenting) - len(answers),
        "answers exported after a return": sum(row["annotator"] in returned for row in answers),
    }


def faults(crowd, found):
    steady = crowd == "steady"
    exact = found["paid in full"] == found["places"] and not found["surplus"] + found["turned away"]
    sound = {
        "the batch is not full": found["full"],
        "places had to be added too often": len(found["added"]) <= (0 if steady else 1),
        "the places were not exact": exact or not steady,
        "full pay for too little": found["fewest items for full pay"] >= 0.75 * ITEMS_A_PERSON,
        "kappa rests on under 90%": found["share in kappa"] >= 0.9,
        "answers were lost": not found["answers lost"],
        "withdrawn answers were exported": not found["answers exported after a return"],
        "an old export changed a status": not found["wrong statuses"] + found["to be paid twice"],
    }
    return [f"{crowd}: {fault}" for fault, holds in sound.items() if not holds]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paid", description=__doc__)
    parser.add_argument("--only", choices=CROWDS, help="run one crowd")
    parser.add_argument("--pairs", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options, failed = parser.parse_args(), []
    for crowd in [options.only] if options.only else CROWDS:
        found = study(options.pairs, options.seed, *CROWDS[crowd])
        print(crowd, *(f"  {name}: {value}" for name, value in found.items()), sep="\n", flush=True)
        failed += faults(crowd, found)
    sys.exit("\n".join(failed) or None)


if __name__ == "__main__":
    main()
