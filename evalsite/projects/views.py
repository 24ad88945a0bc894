"""The pages for a project's members, and for the projects themselves."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import ProtectedError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.errors import InputError
from evalsite.core.models import Project, Role, first_project
from evalsite.jobs.models import Job
from evalsite.projects import members
from evalsite.projects.models import Member
from evalsite.studies.models import secret_for

ABILITIES = {
    Role.VIEWER: "sees batches and results, with annotators under pseudonyms",
    Role.RESEARCHER: "also uploads, generates, launches, invites and excludes",
    Role.OWNER: "also manages members, sees who annotators are, and gets the payment lists",
}


class MemberForm(forms.Form):
    name = forms.CharField(
        label="Login", help_text="A name that has no login yet gets one, with a password."
    )
    role = forms.TypedChoiceField(
        coerce=lambda value: Role(int(value)),
        initial=Role.RESEARCHER,
        widget=forms.RadioSelect,
        choices=[(role, f"{role.label}: {does}") for role, does in ABILITIES.items()],
    )


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name"]


@admin_view(Role.OWNER)
def member_list(request: Any) -> HttpResponse:
    form, added, password = MemberForm(request.POST or None), None, ""
    existing = None
    if form.is_valid():
        with errors_on(form):
            # The same form, sent twice, shows the same password and not "has a login already".
            password = secret_for(request.user.pk, sorted(request.POST.lists()))[:16]
            given = {"password": password, "confirmed": request.POST.get("confirmed", "")}
            try:
                added = members.add(project=request.project.pk, **given, **form.cleaned_data)
            except members.LoginExists as error:
                existing = error.user
            else:
                form = MemberForm()
                password = password if added.user.check_password(password) else ""
    return admin_page(
        request,
        "projects/members.html",
        f"Members of {request.project}" if len(request.roles) > 1 else "Members",
        members=Member.objects.select_related("user"),
        choices=Role.choices,
        form=form,
        added=added,
        existing=existing,
        password=password,
    )


@admin_view(Role.OWNER)
@require_POST
def change_member(request: Any, pk: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=pk)
    role = {str(role.value): role for role in Role}.get(request.POST.get("role"))
    if "remove" in request.POST or role:
        role = None if "remove" in request.POST else role
        try:
            members.change(member, role=role, by=request.user)
        except InputError as error:
            messages.error(request, str(error))
        else:
            now = f"now has the role {role.label.lower()}" if role else "is no longer a member"
            messages.success(request, f"{member.user} {now}.")
    still_owns = members.roles_of(request.user).get(request.project) == Role.OWNER
    return redirect("projects:members" if still_owns else "admin:index")


@admin_view(Role.VIEWER)
def project_list(request: Any) -> HttpResponse:
    if request.method == "POST" and not request.user.is_superuser:
        raise PermissionDenied
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        messages.success(request, f"You are now in {form.save()}. Add its people under Members.")
        return redirect("projects:open", form.instance.pk)
    return admin_page(request, "projects/list.html", "Projects", form=form)


@admin_view(Role.VIEWER)
def open_project(request: Any, pk: int) -> HttpResponse:
    """The middleware tries each of the visitor's projects, and remembers the one that answers."""
    if pk != request.project.pk:
        raise Http404
    return redirect("admin:index")


@admin_view(Role.OWNER)
def change_project(request: Any, pk: int) -> HttpResponse:
    """For administrators, since a name that is taken would tell an owner of another project."""
    if not request.user.is_superuser:
        raise PermissionDenied
    if pk != request.project.pk:
        raise Http404
    project, deleting = Project.objects.get(pk=pk), "delete" in request.POST
    form = ProjectForm(None if deleting else request.POST or None, instance=project)
    deletable = pk != first_project()
    if deleting and deletable:
        try:
            with transaction.atomic():
                Job.objects.filter(project=project).delete()
                project.delete()
        except ProtectedError as error:
            kinds = sorted({str(row._meta.verbose_name_plural) for row in error.protected_objects})
            messages.error(request, f"{project} still has {', '.join(kinds)}, so it stays.")
        return redirect("projects:list")
    if form.is_valid():
        form.save()
        return redirect("projects:list")
    title = f"The project {request.project}"
    return admin_page(request, "projects/change.html", title, form=form, deletable=deletable)


@admin.site.admin_view
def no_shortcut(request: Any, **_: str) -> HttpResponse:
    """Replaces Django's redirect to any object's page, which ignores the project scope."""
    raise Http404
