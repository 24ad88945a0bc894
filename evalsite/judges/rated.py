"""What a judge answers about, which is a batch or imported ratings."""

from django.urls import reverse

from evalsite.results.batches import batch_study
from evalsite.results.imports.storage import imported_study
from evalsite.results.stored_judges import Rated
from evalsite.results.study import Study
from evalsite.studies.models import Batch


def study_of(rated: Rated) -> Study:
    return batch_study(rated) if isinstance(rated, Batch) else imported_study(rated)


def results_url(rated: Rated) -> str:
    page = "results:batch" if isinstance(rated, Batch) else "results:imported"
    return reverse(page, args=[rated.pk])
