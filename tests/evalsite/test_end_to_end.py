"""A whole study as people do it: in Chromium, against `evalsite serve` and its workers."""

import csv
import re
from statistics import harmonic_mean, mean

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from tests.support.servers import Rater

PLACES = ["harbour", "library", "stadium", "museum", "airport", "hospital"]
PAIRS = [
    (
        f"00{n}",
        f"The mayor opened the new {place} on Monday after a long delay.",
        f"The mayor opened the {place} in front of a cheering crowd.",
    )
    for n, place in enumerate(PLACES)
]
VALIDITY = {"no": 1, "maybe": 0.5, "yes": 0}


def opinion(person, premise, hypothesis):
    """Answers that vary with the person and the texts, and that the test can work out again."""
    mood = len(premise) + len(hypothesis) + (person // 2) * (len(hypothesis) % 2)
    return {
        "new_information": ["no", "no", "maybe", "yes"][mood % 4],
        "grammaticality": str(mood % 3 + 2),
    }


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def download(page, selector):
    with page.expect_download() as event:
        page.locator(selector).first.click()
    with event.value.path().open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def rate_in_the_browser(page, link, given):
    page.goto(link)
    press(page, "I agree")
    press(page, "Start")
    while page.locator("#premise").count():
        texts = page.inner_text("#premise"), page.inner_text("#hypothesis")
        given[0][texts] = opinion(0, *texts)
        for name, value in given[0][texts].items():
            page.check(f"[name={name}][value='{value}']")
        press(page, "Next")
    expect(page.get_by_text("Your completion code")).to_be_visible()


def rate_by_forms(person, link, given):
    rater = Rater(link)
    while rater.step is not None:
        texts = tuple(re.findall(r'<div class="sentence[^>]*>(.*?)</div>', rater.page))
        given[person][texts] = opinion(person, *texts)
        rater.submit(**given[person][texts])
        rater.load()


def test_pairs_go_in_and_the_scores_that_arithmetic_gives_come_out(site, browser, tmp_path):
    site.serve()
    password = site.run("researcher", "pi").strip()
    page = browser.new_context(base_url=site.url).new_page()
    page.set_default_timeout(900_000)  # A new machine's worker first gets the language data.
    page.goto("/")
    page.fill("[name=username]", "pi")
    page.fill("[name=password]", password)
    press(page, "Log in")

    press(page, "Upload a corpus", "link")
    pairs = write(tmp_path / "news.csv", ["id", "sentence1", "sentence2"], PAIRS)
    page.set_input_files("[name=file]", pairs)
    press(page, "Upload")
    expect(page.get_by_role("heading", level=1)).to_have_text("news")

    press(page, "Generate outputs", "link")
    page.uncheck("[value=rewrite]")
    page.check("[value=segmented]")
    page.check("[value=aligned-words]")
    press(page, "Generate")
    page.locator(".badge.done").wait_for()  # With no reload: the page follows the job.
    page.set_default_timeout(60_000)
    press(page, "See the outputs", "link")

    press(page, "Import outputs", "link")
    ours = [
        (key, "ours", f"Something about a {p}.") for (key, *_), p in zip(PAIRS, PLACES, strict=True)
    ]
    page.set_input_files(
        "[name=file]", write(tmp_path / "ours.csv", ["id", "system", "output"], ours)
    )
    press(page, "Preview")
    expect(page.locator("#preview")).to_contain_text("adds 6 outputs to the existing corpus")
    press(page, "Import")
    outputs = download(page, "text=Download outputs")
    assert len(outputs) == len(PAIRS) * 4
    for output in outputs:
        assert PLACES[int(output["id"])] in output["output"]
        assert output["system"] != "segmented" or not re.search("Monday|crowd", output["output"])

    press(page, "Launch a batch", "link")
    page.get_by_text("Quality rules").click()
    page.uncheck("[name=practice]")
    page.fill("[name=gold_every]", "0")
    press(page, "Launch")
    link, given = page.input_value("#link"), [{} for _ in range(6)]
    rate_in_the_browser(browser.new_context().new_page(), link, given)
    for person in range(1, 6):
        rate_by_forms(person, link, given)
    expect(page.get_by_text("Every item has its 3 judgments")).to_be_visible(timeout=30_000)

    press(page, "Results", "link")
    page.locator("#downloads > summary").click()
    page.get_by_text("Tables of data").click()
    scores = {row["system"]: row for row in download(page, 'a[href="systems.csv"]')}
    assert set(scores) == {"segmented", "aligned-words", "ours"}
    for system, row in scores.items():
        validity, fluency = expected_scores([o for o in outputs if o["system"] == system], given)
        assert float(row["validity"]) == pytest.approx(validity, abs=1e-4)
        assert float(row["fluency"]) == pytest.approx(fluency, abs=1e-4)
        assert float(row["harmonic_mean"]) == pytest.approx(
            harmonic_mean([validity, fluency]), abs=1e-4
        )
    agreement = {
        (r["question"], r["statistic"]): r["value"]
        for r in download(page, 'a[href="agreement.csv"]')
    }
    assert float(agreement["new_information", "cohen_kappa"]) == pytest.approx(
        expected_kappa(given), abs=1e-4
    )
    assert len(download(page, 'a[href="judgments.csv"]')) == len(PAIRS) * 3 * 2 * 3


def expected_scores(outputs, given):
    validities, fluencies = [], []
    for key, *sentences in PAIRS:
        groups = [
            [answers[texts] for answers in given if (texts := (sentence, o["output"])) in answers]
            for premise, sentence in enumerate(sentences, 1)
            for o in outputs
            if o["id"] == key and o["premise"] in ("", str(premise))
        ]
        assert [len(group) for group in groups] == [3, 3]
        means = [mean(VALIDITY[answer["new_information"]] for answer in g) for g in groups]
        validities.append(harmonic_mean(means))
        fluencies.append(mean((int(a["grammaticality"]) - 1) / 3 for g in groups for a in g))
    return mean(validities), mean(fluencies)


def expected_kappa(given):
    weighted = []
    for place, first in enumerate(given):
        for second in given[:place]:
            if len(both := first.keys() & second.keys()) >= 10:
                columns = (
                    [one[texts]["new_information"] for texts in both] for one in (first, second)
                )
                weighted += [cohen_kappa_score(*columns)] * len(both)
    return mean(weighted)
