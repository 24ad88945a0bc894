"""Making API tokens, and finding out whose a request's token is."""

import secrets
from hashlib import sha256
from typing import Any, NamedTuple

from evalsite.core.errors import InputError
from evalsite.core.models import Project, Role
from evalsite.core.names import clean_name
from evalsite.core.scoping import within
from evalsite.projects.members import roles_of
from evalsite.rest.models import Token

# It lets people and secret scanners recognize a token.
PREFIX = "evalsite_"


class Caller(NamedTuple):
    user: Any
    project: Project
    role: Role


def create(*, user: Any, project: Project, name: str = "") -> str:
    """Returns the secret, which cannot be read again."""
    if project not in roles_of(user):
        raise InputError(f"{user} has no role in the project “{project}”, or is switched off.")
    secret, name = PREFIX + secrets.token_hex(24), name and clean_name(name)
    Token.objects.create(project=project, user=user, name=name, digest=_digest(secret))
    return secret


def authenticate(secret: str) -> Caller | None:
    """A token has the role that its login has now, and is worthless while that has none."""
    with within(None):
        token = (
            Token.objects.select_related("user", "project").filter(digest=_digest(secret)).first()
        )
        if token and (role := roles_of(token.user).get(token.project)):
            return Caller(token.user, token.project, role)
    return None


def is_live(authorization: str) -> bool:
    """Whether this value of the header Authorization holds a token that works."""
    scheme, _, secret = authorization.partition(" ")
    return scheme.lower() == "bearer" and authenticate(secret) is not None


def _digest(secret: str) -> str:
    """A secret is long and random, so it needs neither a salt nor a slow hash."""
    return sha256(secret.encode(errors="replace")).hexdigest()
