"""The registry of systems. Listing them is cheap: a system's code loads only when it runs."""

from functools import cache
from importlib.metadata import entry_points

from evalsite.core.errors import InputError
from evalsite.corpora.records import Generated
from generation.catalogue import SYSTEMS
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
    return {system.name: system for system in found if sentences in (None, system.sentences)}


def get_system(name: str, sentences: int | None = None) -> System:
    systems = all_systems(sentences)
    if name not in systems:
        raise InputError(f"There is no system “{name}” here. Choose from: {', '.join(systems)}.")
    systems[name].check_installed()
    return systems[name]
