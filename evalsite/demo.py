"""The demo's login, and the batches that other apps give it."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from django.conf import settings
from django.contrib.auth.models import User

from evalsite.core.extensions import DEMOS
from evalsite.projects.members import set_up_administrator
from evalsite.studies.models import Batch

LOGIN = "researcher"


def password() -> str:
    """Kept in the data folder, which only its owner can open, so that each run can print it."""
    kept = settings.HOME / "demo_password"
    if (user := User.objects.filter(username=LOGIN).first()) is None:
        kept.touch(0o600)
        kept.write_text(set_up_administrator(LOGIN))
    elif not (kept.exists() and user.check_password(kept.read_text())):
        return "(the one that you set)"
    return kept.read_text()


# What each link is called, and the function that opens its batch unless that is done already.
Batches = Iterator[tuple[str, Callable[[], Batch]]]


def batches(*, simulate: bool) -> Batches:
    for name in DEMOS:
        yield from resolve_name(name)(simulate=simulate)
