from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.corpora import storage
from evalsite.jobs.follow import follow
from generation import generate_job
from generation.catalogue import DEFAULT, DEFAULT_WITH_RULES
from generation.command_options import (
    add_prompts,
    add_systems,
    announce,
    chosen_prompts,
    chosen_systems,
)
from generation.forms import GenerateForm


class Command(commands.Command):
    help = "Generate a corpus's outputs on the workers, or here if none is alive."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", help="the corpus's name")
        add_systems(parser, f"{DEFAULT[2]}, {DEFAULT[1]}, or with --rule-set {DEFAULT_WITH_RULES}")
        add_prompts(parser)
        parser.add_argument(
            "--rule-set",
            metavar="NUMBER",
            help="for guarded, rules and cases; the built-in one by default",
        )
        parser.add_argument("--ratio", help="for reduction systems: the share of words to keep")
        parser.add_argument(
            "--replace", action="store_true", help="replace imported outputs of the same name"
        )

    def handle(self, *, corpus: str, names: list[str] | None, **options: Any) -> None:
        stored = storage.find_corpus(corpus)
        prompts = [each.for_sentences(stored.sentences) for each in chosen_prompts(options)]
        chosen = chosen_systems(names, stored.sentences, prompts, rules=options["rule_set"])
        systems = [system.name for system in chosen]
        form = GenerateForm(stored, {**options, "systems": systems})
        for field, errors in form.errors.items():
            raise InputError(f"--{field.replace('_', '-')}: {errors[0]}")
        if prompts:
            announce(prompts, [source.record for source in stored.sources.iterator()])
        job = generate_job.generate(
            corpus=stored,
            systems=systems,
            prompts=prompts,
            options=form.options(),
            name=options["name"],
            replace=options["replace"],
        )
        self.say(f"Job {job.pk} has started. To stop it: evalsite jobs --cancel {job.pk}")
        follow(job)
        if generate_job.held_runs(job):
            raise InputError("Some sources failed, so the earlier outputs were not replaced.")
