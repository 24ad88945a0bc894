from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.tables import write_table
from evalsite.jobs import runner
from evalsite.jobs.follow import follow
from evalsite.jobs.models import Job

COLUMNS = ["id", "title", "state", "done", "total", "error"]


class Command(commands.Command):
    help = "List the jobs, or cancel or resume one."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--cancel", type=int, metavar="ID")
        action.add_argument("--resume", type=int, metavar="ID")

    def handle(self, *, cancel: int | None, resume: int | None, **_: Any) -> None:
        listed = Job.objects.exclude(queue=runner.INTERACTIVE)
        if pk := cancel or resume:
            listed = listed.filter(pk=pk)
            if (job := listed.first()) is None:
                raise InputError(f"There is no job {pk}.")
            if cancel and not job.running:
                self.say(f"Job {pk} had already ended.")
            if resume and job.state == Job.State.DONE:
                self.say(f"Job {pk} had already finished, so nothing is run again.")
            (runner.cancel if cancel else runner.resume)(job)
            if resume:
                follow(listed.get())
        rows = ({**vars(job), "state": job.status} for job in listed.defer("result"))
        write_table(COLUMNS, [{column: row[column] for column in COLUMNS} for row in rows])
