import csv
import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from tests.support.servers import Rater

SOURCES, CLIENTS = 25, 20


def test_twenty_clients_who_all_submit_twice_fill_each_slot_exactly_once(site, tmp_path):
    rows = [f"{n},{s},{s} {n},one {n},two {n}" for n in range(SOURCES) for s in "abc"]
    outputs = tmp_path / "outputs.csv"
    outputs.write_text("\n".join(["id,system,output,sentence1,sentence2", *rows]))
    site.serve("--no-worker")
    link = site.run(
        "launch", outputs, "--name", "crowd", "--no-checks", "--items-a-person", 27
    ).strip()

    def work(_):
        answered = 0
        with suppress(LookupError), ThreadPoolExecutor(2) as clicks:
            rater = Rater(link)
            while rater.step is not None:
                for click in [clicks.submit(rater.submit) for _ in range(2)]:
                    click.result()
                answered += 1
                rater.load()
        return answered

    with ThreadPoolExecutor(CLIENTS) as pool:
        answered = list(pool.map(work, range(CLIENTS)))
    exported = list(
        csv.DictReader(io.StringIO(site.run("export", "crowd", "--table", "judgments")))
    )
    assert sum(answered) == len(exported) == SOURCES * 3 * 2 * 3
    assert set(Counter(row["item"] for row in exported).values()) == {3}
    assert len({(row["item"], row["annotator"]) for row in exported}) == len(exported)
    views = {(row["id"], row["annotator"], row["premise"]) for row in exported}
    assert len(views) == len({view[:2] for view in views}) == SOURCES * 6
