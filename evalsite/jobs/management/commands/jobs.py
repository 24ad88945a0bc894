from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.tables import write_table
from evalsite.jobs import runner
from evalsite.jobs.follow import follow
from evalsite.jobs.models import Job

COLUMNS = ["id", "title", "state", "done", "total", "error"]
FLAGS = {
    "cancel": "stop a job",
    "resume": "go on with a cancelled or failed job",
    "retry": "generate again for the sources that failed",
    "replace": "let a rerun's outputs replace the earlier ones, although some sources failed",
    "discard": "drop the outputs of such a rerun, and keep the earlier ones",
}


class Command(commands.Command):
    help = "List the jobs, or cancel, resume or retry one."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        group = parser.add_mutually_exclusive_group()
        for flag, hint in FLAGS.items():
            group.add_argument(f"--{flag}", type=int, metavar="ID", help=hint)

    def _steer(self, job: Job, flag: str) -> Job:
        if flag == "cancel":
            if not job.running:
                self.say(f"Job {job.pk} had already ended.")
            runner.cancel(job)
        elif flag == "resume":
            if job.state == Job.State.DONE:
                self.say(f"Job {job.pk} had already finished, so nothing is run again.")
            runner.resume(job)
            follow(job)
        elif (job := runner.act(job, flag)).running:
            follow(job)
        return job

    def handle(self, **options: Any) -> None:
        listed = Job.objects.exclude(queue=runner.INTERACTIVE)
        if flag := next((flag for flag in FLAGS if options[flag] is not None), None):
            if (job := listed.filter(pk=options[flag]).first()) is None:
                raise InputError(f"There is no job {options[flag]}.")
            listed = listed.filter(pk=self._steer(job, flag).pk)
        rows = ({**vars(job), "state": job.status} for job in listed.defer("result"))
        write_table(COLUMNS, [{column: row[column] for column in COLUMNS} for row in rows])
