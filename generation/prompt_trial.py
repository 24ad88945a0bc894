"""Trying a saved prompt on one source, as a job."""

from typing import Any

from evalsite.core.errors import InputError
from evalsite.corpora.models import Source
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from evalsite.llm import endpoint
from evalsite.llm.replies import Asker
from generation.models import SavedPrompt
from generation.prompts.prompt import Prompt


def start_trial(*, row: SavedPrompt, source: Source) -> Job:
    endpoint.Endpoint.from_environment()
    prompt = row.prompt.for_sentences(source.corpus.sentences)
    prompt.check_columns(source.corpus.source_columns)
    params = {"prompt": row.pk, "keys": {"name": row.name, **prompt.settings}, "source": source.pk}
    return runner.start(TRIAL, title="Try a prompt", params=params)


def _trial(job: Job, _: None) -> dict[str, Any]:
    prompt = Prompt.read(job.params["keys"])
    if (source := Source.objects.filter(pk=job.params["source"]).first()) is None:
        raise InputError("The source has been deleted.")
    [made] = prompt.generate_all([source.record], Asker(job, interactive=True))
    shown = {"corpus": source.corpus_id, "source": source.key, "sentences": source.sentences}
    shown["sent"] = prompt.text_for(source.record)
    if isinstance(made, Exception):
        return shown | {"failure": str(made)}
    return shown | {"text": made[0].text, "note": made[0].details.get("note")}


TRIAL = runner.register(runner.Kind("prompt.trial", _trial, queue=runner.INTERACTIVE))
