"""Keeping the secrets in annotators' addresses out of the logs."""

import logging
import re

_SECRET = re.compile(r"(/(?:rate|join|invitation)/)[^\s'\"]+")


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub(r"\1…", super().format(record))
