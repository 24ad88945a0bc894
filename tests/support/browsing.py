"""What an annotator does in a browser."""

from tests.support.batches import GOOD

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}


def entrance(batch):
    return f"/join/{batch.recruitment.key}/"


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def choose(page, **changes):
    for name, value in (GOOD | changes).items():
        page.locator(f"[name={name}][value='{value}']").check()


def answer(page, **changes):
    choose(page, **changes)
    press(page, "Next")
