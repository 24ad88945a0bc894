"""The options that other apps add to the form for generating, from their `AppConfig.ready`."""

from collections import defaultdict

from django.db.models import Model

# By the number of sentences a source: the dotted names of functions that make a form field. Its
# value reaches the systems as a keyword, and a model instance is passed as its primary key.
OPTION_FIELDS: dict[int, dict[str, str]] = defaultdict(dict)
# The options whose value is the primary key of a row.
OPTION_MODELS: dict[str, type[Model]] = {}
