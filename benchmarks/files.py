"""A million outputs within 1 GB, and small files that would exhaust memory.

python -m benchmarks.files [--outputs N] [--only import|refusals]
"""

import argparse
import io
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl

EVALSITE = [sys.executable, "-m", "evalsite"]
MEMORY_CAP = 2 * 2**30
# The least that a program can do which holds the file: its rows as dictionaries.
BASELINE = "import csv, sys; rows = list(csv.DictReader(open(sys.argv[1])))"


def measure(command, folder):
    """Its exit status, last message, processor seconds and peak megabytes, under the cap."""
    env = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
    env |= {"EVALSITE_HOME": str(folder / "home"), "PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen(
        command,
        cwd=folder,
        env=env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    ) as process:
        said = process.stderr.read().strip()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    return os.waitstatus_to_exitcode(status), said, seconds, usage.ru_maxrss / 1024


def large_import(folder, count):
    """With one system, every output brings its own source, which takes the most memory."""
    with (folder / "outputs.csv").open("w") as file:
        file.write("id,system,source,output\n")
        file.writelines(
            f"s{n},heron,The ferry number {n} leaves the harbour at six.,Ferry {n} leaves at six.\n"
            for n in range(count)
        )
    print(f"{count:,} outputs, {(folder / 'outputs.csv').stat().st_size / 2**20:.0f} MB")
    _, _, _, least = measure([sys.executable, "-c", BASELINE, "outputs.csv"], folder)
    command = [*EVALSITE, "import_outputs", "outputs.csv", "--corpus", "large"]
    status, said, seconds, peak = measure(command, folder)
    assert status == 0, said
    print(f"  import_outputs: {peak:.0f} MB at its peak, and {seconds:.0f} s of processor time")
    print(f"  the rows in a list: {least:.0f} MB; the import takes {peak / least:.2f} times that")
    assert peak < 1024


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def swollen_workbook(part, before, element):
    book = openpyxl.Workbook()
    book.active.append(["output"])
    book.active.append(["A text."])
    book.save(file := io.BytesIO())
    archive = zipfile.ZipFile(file)
    members = {name: archive.read(name) for name in archive.namelist()}
    return zipped(members | {part: members[part].replace(before, element * 15_000_000 + before, 1)})


def study(instructions="Rate it.", questions=1):
    asked = (f'questions.q{n} = {{ text = "Good?", answers = [1, 2] }}' for n in range(questions))
    lines = ['name = "s"', 'outputs = "one.csv"', "[questionnaire]", *asked]
    return "\n".join([*lines, f"instructions = '''{instructions}'''"]).encode()


def write_hostile_files(folder):
    """Each file's name, with the command that reads it."""
    importing = ["import_outputs", "--corpus", "c"]
    link = f"[a]: https://example.org/{'x' * 50_000}\n\n"
    for name, command, content in [
        ("manifest.zip", ["score"], lambda: zipped({"manifest.json": b"[" + b"{}," * 30_000_000})),
        ("objects.jsonl", importing, lambda: b"{}\n" * 33_000_000),
        ("objects.json", importing, lambda: b"[" + b"{}," * 33_000_000 + b"{}]"),
        (
            "styles.xlsx",
            importing,
            lambda: swollen_workbook("xl/styles.xml", b"</cellXfs>", b"<xf/>"),
        ),
        (
            "cells.xlsx",
            importing,
            lambda: swollen_workbook("xl/worksheets/sheet1.xml", b"</row>", b"<c/>"),
        ),
        ("key.toml", ["launch"], lambda: b"a." * 30_000 + b"a = 1"),
        ("link.toml", ["launch"], lambda: study(link + "[a] " * 10_000)),
        ("brackets.toml", ["launch"], lambda: study("[" * 100_000)),
        ("questions.toml", ["launch"], lambda: study(questions=1200)),
    ]:
        (folder / name).write_bytes(content())
        yield name, command


def refusals(folder):
    _, _, least, _ = measure([*EVALSITE, "import_outputs", "one.csv", "--corpus", "one"], folder)
    print(f"Importing one row takes {least:.1f} s of processor time. Refused:")
    for name, command in list(write_hostile_files(folder)):
        status, said, seconds, _ = measure([*EVALSITE, *command, name], folder)
        assert status == 1, said
        assert "Traceback" not in said, said
        size = (folder / name).stat().st_size / 1024
        print(
            f"  {name}, {size:,.0f} KB: {seconds:.1f} s, {seconds / least:.1f} times that. {said}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outputs", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["import", "refusals"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "one.csv").write_text("output\nA text.\n")
        measure([*EVALSITE, "import_outputs", "one.csv", "--corpus", "migrated"], folder)
        if options.only != "refusals":
            large_import(folder, options.outputs)
        if options.only != "import":
            refusals(folder)


if __name__ == "__main__":
    main()
