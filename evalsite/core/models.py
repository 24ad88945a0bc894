"""Projects, and the one place where queries are confined to one.

A request to the admin, a command and a job's work each run `within` a project. There, the manager
of every `Scoped` model finds only that project's rows, and new rows join it. Elsewhere, as on the
annotators' pages, nothing is hidden, and new rows join the first project.
"""

from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from django.core.exceptions import FullResultSet
from django.db import models

from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.core.scoping import active_project

M = TypeVar("M", bound=models.Model)


class Role(models.IntegerChoices):
    """Each role can do all that the ones before it can."""

    VIEWER = 1
    RESEARCHER = 2
    OWNER = 3


class Project(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)

    class Meta:
        db_table = "generation_project"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


def first_project() -> int:
    """Migrations call this too, so it reads nothing but the key."""
    first = Project.objects.values_list("pk", flat=True).first()
    return first or Project.objects.get_or_create(name="Main")[0].pk


def current_project() -> int:
    return first_project() if (project := active_project()) is None else project


def find_project(name: str | None) -> int:
    """With no name, the first project."""
    if name is None:
        return first_project()
    if found := Project.objects.filter(name=name).first():
        return found.pk
    names = ", ".join(Project.objects.values_list("name", flat=True)[:20])
    raise InputError(f"There is no project “{name}”. Projects: {names}.")


@cache
def path_to_project(model: type[models.Model]) -> tuple[Any, ...]:
    """The foreign keys from a model to its project: at each step, the first that is required."""
    for field in model._meta.fields:
        if isinstance(field, models.ForeignKey):
            if field.related_model is Project:
                return (field,)
            if issubclass(field.related_model, Scoped) and not field.null:
                return (field, *path_to_project(field.related_model))
    raise TypeError(f"{model.__name__} needs a required key to something in a project.")


def relations(model: type[models.Model], on_delete: Any) -> list[tuple[type[models.Model], str]]:
    """The models that point at this one with that rule, each with the name of its key."""
    keys: Any = model._meta.get_fields(include_hidden=True)
    return [
        (k.related_model, k.field.name) for k in keys if getattr(k, "on_delete", None) is on_delete
    ]


class _InScope(models.Func):
    """It reads the scope when the query runs, so a form's queryset, made at import, obeys it too.

    It joins nothing, and so changes neither what a query locks nor which index it uses.
    """

    output_field = models.BooleanField()

    def __init__(self, path: tuple[Any, ...]) -> None:
        super().__init__(models.F(path[0].attname))
        self.path = path

    def as_sql(self, compiler: Any, connection: Any, *_: Any, **__: Any) -> Any:
        if (project := active_project()) is None:
            raise FullResultSet
        key, params = compiler.compile(self.source_expressions[0])
        if len(self.path) == 1:
            return f"{key} = %s", [*params, project]
        for link in self.path[1:-1]:
            key = f"(SELECT up.{link.column} FROM {link.model._meta.db_table} up WHERE id = {key})"
        owners = f"SELECT id FROM {self.path[-1].model._meta.db_table} WHERE project_id = %s"
        return f"+{key} IN ({owners})", [*params, project]  # The plus keeps indexes out of it.


class ScopedManager(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        rows = super().get_queryset()
        if issubclass(self.model, Staged):
            rows = rows.filter(kept_until=None)
        if hasattr(self, "instance"):  # As `batch.items`, of something that was found in scope.
            return rows
        return rows.filter(_InScope(path_to_project(self.model)))


class Scoped(models.Model):
    """A part of something, and in that thing's project."""

    objects: ClassVar[ScopedManager[Self]] = ScopedManager()

    class Meta:
        abstract = True


class InProject(Scoped):
    """Something that a project holds directly."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", editable=False)

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        self.project_id = self.project_id or current_project()
        super().save(**options)

    def validate_constraints(self, exclude: Any = None) -> None:
        """No form has the project as a field, so Django would skip the check of a name."""
        self.project_id = self.project_id or current_project()
        super().validate_constraints(set(exclude or ()) - {"project"})


class Staged(Scoped):
    """Something large, which `bulk` hides while it is written and once it is deleted. Then it has
    the values `HIDDEN`, and garbage collection removes it after `kept_until`."""

    HIDDEN: ClassVar[dict[str, Any]]
    TAKEN: ClassVar[str] = "The name “{}” is taken."

    kept_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    @classmethod
    def expired(cls) -> models.QuerySet[Any]:
        """The rows that garbage collection deletes although nobody has asked for it."""
        return cls.objects.none()


class StagedInProject(Staged, InProject):
    """While hidden it is in no project, which hides its parts too and leaves its name free."""

    HIDDEN = {"project_id": None}

    project = models.ForeignKey(  # type: ignore[assignment]
        Project, models.PROTECT, null=True, related_name="+", editable=False
    )

    class Meta:
        abstract = True


def unique_name(noun: str) -> models.UniqueConstraint:
    return models.UniqueConstraint(
        fields=["project", "name"],
        name=f"one_{noun}_a_name",
        violation_error_message="This name is taken. Choose another.",
    )
