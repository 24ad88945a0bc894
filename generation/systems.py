"""The registry of systems. Listing them is cheap: a system's code loads only when it runs."""

from functools import cache
from importlib.metadata import entry_points

from evalsite.core.errors import InputError
from evalsite.corpora.records import Generated
from generation.catalogue import REMOVED, SYSTEMS
from generation.interface import System

__all__ = ["Generated", "System", "all_systems", "get_system", "register"]

ENTRY_POINT_GROUP = "evalsite.systems"

_registered: dict[str, System] = {}


def register(*systems: System) -> None:
    _registered.update((system.name, system) for system in systems)


@cache
def _plug_ins() -> list[System]:
    return [point.load() for point in entry_points(group=ENTRY_POINT_GROUP)]


def all_systems(sentences: int | None = None) -> dict[str, System]:
    """Every system by name, or those for sources of so many sentences."""
    found = [*SYSTEMS, *_registered.values(), *_plug_ins()]
    return {one.name: one for one in found if sentences is None or one.accepts(sentences)}


def get_system(name: str, sentences: int | None = None) -> System:
    if (system := all_systems().get(name)) is None:
        if name in REMOVED:
            raise InputError(f"The system “{name}” has been removed. Use rewrite in its place.")
        names = ", ".join(all_systems(sentences))
        raise InputError(f"There is no system “{name}” here. Choose from: {names}.")
    if sentences is not None:
        system.check_count(sentences)
    system.check_installed()
    return system
