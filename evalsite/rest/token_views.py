"""The admin's page on which tokens are made and revoked."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from evalsite.core.admin_pages import admin_page, admin_view, errors_on, has_role
from evalsite.core.models import Role
from evalsite.core.names import NAME_LENGTH
from evalsite.rest import tokens
from evalsite.rest.models import Token
from evalsite.server.address import admin_url


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, help_text="Where you will use it, such as laptop."
    )


@admin_view(Role.VIEWER)
def token_list(request: Any) -> HttpResponse:
    if "revoke" in request.POST:
        for token in _visible(request):
            if str(token.pk) == request.POST["revoke"]:
                messages.success(request, f"Revoked {token}.")
                token.delete()
        return redirect("rest:tokens")
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        with errors_on(form):
            name = " ".join(form.cleaned_data["name"].split())
            if Token.objects.filter(user=request.user, name=name).exists():  # As after a reload.
                form.add_error("name", "You have a token of this name. Revoke it to get a new one.")
            else:
                secret = tokens.create(user=request.user, project=request.project, name=name)
                form = TokenForm()
    context = {"tokens": _visible(request), "form": form, "secret": secret, "server": admin_url("")}
    return admin_page(request, "rest/tokens.html", "API tokens", **context)


def _visible(request: Any) -> QuerySet[Token]:
    """An owner manages all of the project's tokens, and anybody else their own."""
    every = Token.objects.select_related("user")
    return every if has_role(request, Role.OWNER) else every.filter(user=request.user)
