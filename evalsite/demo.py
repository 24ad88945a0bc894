"""The demo's login, and the links that other apps give it."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from django.conf import settings
from django.contrib.auth.models import User

from evalsite.core.extensions import DEMOS
from evalsite.projects.members import set_up_administrator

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


# Each link's label, and the function that prepares its page, if need be, and gives its address.
Links = Iterator[tuple[str, Callable[[], str]]]


def links(*, simulate: bool) -> Links:
    for name in DEMOS:
        yield from resolve_name(name)(simulate=simulate)
