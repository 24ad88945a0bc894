from types import ModuleType

from evalsite.studies.assignment import packets
from evalsite.studies.models import Batch


def dealer(batch: Batch) -> ModuleType:
    return packets
