"""What other apps add to the platform. Each fills these in from its `AppConfig.ready`.

Code is named by dotted strings, so that it loads only when it is used. An `AppConfig` lists as
`job_modules` those that register kinds of job with `evalsite.jobs.runner.register`.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from evalsite.core.models import Role


class MenuEntry(NamedTuple):
    title: str
    icon: str
    route: str
    role: Role = Role.RESEARCHER


# The sidebar's further entries, by the title of their section.
MENU: dict[str, list[MenuEntry]] = defaultdict(list)
# The templates that `{% slot "NAME" %}` shows in a page of the platform, by that name.
SLOTS: dict[str, list[str]] = defaultdict(list)
# The classes of the judges that need no chat endpoint, by name. See `judges.judging.BuiltInJudge`.
JUDGES: dict[str, str] = {}
# Functions that give the demo's links. See `evalsite.demo.links`.
DEMOS: list[str] = []
# Further folders in which long work leaves a `progress.notice` for the admin to show.
NOTICE_FOLDERS: list[Path] = []
