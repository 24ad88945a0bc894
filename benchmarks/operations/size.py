"""Ten times the corpus, files past the limits, and the admin at a million judgments.

python -m benchmarks.operations.size [--set-up NAME]
"""

import argparse
import resource
import subprocess
import time
import zipfile
from statistics import median

from benchmarks.operations.installation import SET_UPS, Installation
from tests.support.servers import EVALSITE

MEMORY_CAP = 2 * 2**30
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


def refusals(it):
    header = b"sentence1,sentence2\n"
    files = {
        "large.csv": header + b"a" * 2**28,
        "rows.csv": header + b"ab,cd\n" * 15_000_000,
        "cell.csv": header + b"a," + b"b" * 90_000_000,
        "columns.csv": header + b"a," * 45_000_000,
        "rows.jsonl": b'{"sentence1":"a","sentence2":"b"}\n' * 2_000_000,
    }
    for name, content in files.items():
        (it.folder / name).write_bytes(content)
    with (
        zipfile.ZipFile(it.folder / "expands.xlsx", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        member.writelines(bytes(2**20) for _ in range(1500))
    for name in [*files, "expands.xlsx"]:
        started = time.monotonic()
        done = subprocess.run(
            [*EVALSITE, "upload", it.folder / name],
            env=it.site.env,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        )
        assert done.returncode == 1 and "limit" in done.stderr, done.stderr
        print(f"refused in {time.monotonic() - started:.1f} s: {done.stderr.strip()}")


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
    for part in (growth, refusals, lists):
        with Installation(set_up) as it:
            part(it)


if __name__ == "__main__":
    main()
