"""The real settings, in a data folder of their own. TEST_DATABASE_URL chooses PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["EVALSITE_HOME"] = tempfile.mkdtemp(prefix="evalsite-tests-")
atexit.register(shutil.rmtree, os.environ["EVALSITE_HOME"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["CELERY_BROKER_URL"] = "memory://"
os.environ["EVALSITE_URL"] = os.environ["EVALSITE_SERVER"] = os.environ["EVALSITE_TOKEN"] = ""
# No test may reach the real Prolific or a paid model, whatever the developer has set.
os.environ["PROLIFIC_TOKEN"], os.environ["PROLIFIC_URL"] = "", "http://127.0.0.1:0"
os.environ["OPENAI_BASE_URL"] = os.environ["OPENAI_API_KEY"] = os.environ["EVALSITE_CALLS"] = ""
# Playwright runs an event loop in the test's thread, and Django takes that for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from evalsite.settings import *  # noqa: E402, F403
from evalsite.settings import DATABASES, HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:  # A file, so that threads lock it as they do in real use.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
