"""Tokens for the HTTP API, and clients that send them."""

from django.contrib.auth.models import User
from django.test import Client

from evalsite.rest import tokens
from tests.support.roles import main, member

ROWS = [
    {"id": n, "source": f"Satz {n}.", "topic": "ab"[n % 2], "system": s, "output": f"{s} says {n}."}
    for n in range(4)
    for s in ("heron", "stork")
]
STUDY = {"name": "birds", "questionnaire": "direct-assessment", "raters": 1, "checks": False}


def token(role, project=None, name=None):
    name = name or f"{role.name.lower()} with a token"
    member(role, project, name)
    return tokens.create(user=User.objects.get(username=name), project=project or main())


class Api(Client):
    """Its paths start after /api/v1/. `send` has JSON as its body."""

    def __init__(self, secret):
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})

    def generic(self, method, path, *args, **options):
        return super().generic(method, f"/api/v1/{path}", *args, **options)

    def send(self, path, body, method="post"):
        return getattr(self, method)(path, body, content_type="application/json")
