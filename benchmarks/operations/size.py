"""Ten times the corpus, and the admin at a million judgments.

python -m benchmarks.operations.size [--set-up NAME]
"""

import argparse
import time
from statistics import median

from benchmarks.operations.installation import SET_UPS, Installation

LISTS = ["", "studies/batch/", "studies/annotator/", "studies/judgment/"]
LISTS += ["studies/judgment/?status__exact=report", "studies/judgment/?batch__id__exact=1"]
LISTS += ["corpora/corpus/", "corpora/output/", "studies/batch/1/change/"]
# A first pass on one pair pays for the imports, which would hide the growth.
PATH = """
import time
from django.core.management import call_command
for file, name in [({0!r}, "warm-up {2}"), ({1!r}, "timed {2}")]:
    started = time.process_time()
    call_command("import_outputs", file, "--corpus", name)
    call_command("generate", name, "--system", "other-sentence")
    call_command("launch", file, "--name", name)
print(time.process_time() - started)
"""


def timed(action, *arguments):
    started = time.monotonic()
    action(*arguments)
    return time.monotonic() - started


def growth(it):
    def seconds(sources):
        small = it.outputs_file(1).rename(it.folder / "small.csv")
        return float(
            it.python(PATH.format(str(small), str(it.outputs_file(sources)), sources)).split()[-1]
        )

    usual, tenfold = seconds(1000), seconds(10_000)
    print(
        f"import, generate, launch: 1,000 pairs {usual:.1f} s, 10,000 pairs {tenfold:.1f} s of CPU"
    )
    print(f"  ratio: {tenfold / usual:.1f} (wanted: about 10)")


def lists(it):
    file = it.outputs_file(10_000, "abcde")
    it.site.run("import_outputs", file, "--corpus", "large")
    it.site.run("launch", file, "--name", "large", "--raters", 10, "--no-checks")
    it.site.serve("--no-worker")
    http = it.researcher()

    def seconds(page):
        return median(timed(lambda: http.get(page).raise_for_status()) for _ in range(5))

    empty = [seconds(page) for page in LISTS]
    it.fill()
    print(f"{it.query('SELECT COUNT(*) FROM studies_judgment')[0][0]:,} judgments:")
    for page, before in zip(LISTS, empty, strict=True):
        after = seconds(page)
        print(f"  /admin/{page}: {after:.2f} s, {after / before:.1f} times that with none")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-up", choices=SET_UPS, default=SET_UPS[0])
    set_up = parser.parse_args().set_up
    for part in (growth, lists):
        with Installation(set_up) as it:
            part(it)


if __name__ == "__main__":
    main()
