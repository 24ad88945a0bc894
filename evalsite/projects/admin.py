"""The list of logins, for administrators. Django's groups and permissions have no part in it."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold import forms
from unfold.admin import ModelAdmin

from evalsite.projects.members import describe_rights

admin.site.unregister([User, Group])


class LoginForm(forms.UserChangeForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["is_active"] = self.instance.is_active and self.instance.is_staff
        self.instance.is_staff = True
        for name, label, hint in [
            ("is_active", "Can log in", "Switch a login off to shut it out of all its projects."),
            ("is_superuser", "Administrator", "Owns every project, and manages these logins."),
        ]:
            self.fields[name].label, self.fields[name].help_text = label, hint


@admin.register(User)
class LoginAdmin(auth_admin.UserAdmin, ModelAdmin):
    form = LoginForm
    change_password_form = forms.AdminPasswordChangeForm
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]})]
    list_display = ["username", "roles", "can_log_in", "last_login"]
    list_filter = []
    filter_horizontal = []

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("memberships__project")

    def get_object(self, request: HttpRequest, *args: Any, **options: Any) -> User | None:
        """Django would look the login up before it checks rights, and so reveal which exist."""
        if not request.user.is_superuser:
            raise PermissionDenied
        return super().get_object(request, *args, **options)

    def roles(self, user: User) -> str:
        return describe_rights(user)

    @admin.display(boolean=True)
    def can_log_in(self, user: User) -> bool:
        return user.is_active and user.is_staff

    def has_module_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_view_permission = has_change_permission = has_delete_permission = has_module_permission

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # A login is made when it is given its first role.
