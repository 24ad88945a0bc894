"""Prolific's API: drafting a study and reading its statuses."""
