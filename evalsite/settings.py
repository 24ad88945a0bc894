"""All settings. What an installation may change comes from the environment."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from evalsite.server.address import is_origin
from evalsite.server.private_files import keep_private, private_database, secret_key

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = Path(env.str("EVALSITE_HOME", "") or platformdirs.user_data_dir("evalsite"))
HOME = HOME.expanduser().resolve()
# With EVALSITE_SERVER, commands work on another installation and make no files of one here.
_local = not env.str("EVALSITE_SERVER", "").strip()
if _local:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = env.str("EVALSITE_SECRET_KEY", "") or secret_key(HOME, create=_local)
DEBUG = env.bool("EVALSITE_DEBUG", False)
_processes = env.str("WEB_CONCURRENCY", "") or str(min(os.cpu_count() or 1, 4))
if not _processes.isdecimal() or not (WEB_PROCESSES := int(_processes)):
    raise ImproperlyConfigured("WEB_CONCURRENCY must be a number of processes, 1 or more.")
CRAWL_PRIVATE = env.bool("EVALSITE_CRAWL_PRIVATE", False)
PROLIFIC_TOKEN = env.str("PROLIFIC_TOKEN", "").strip()
PROLIFIC_URL = (env.str("PROLIFIC_URL", "") or "https://api.prolific.com").rstrip("/")

PUBLIC_URL = env.str("EVALSITE_URL", "").rstrip("/")
if PUBLIC_URL and not is_origin(PUBLIC_URL):
    raise ImproperlyConfigured(
        "EVALSITE_URL must look like https://rate.example.org, with no path."
    )
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
BEHIND_PROXY = _public.scheme == "https"
# `serve --public` sets this, with EVALSITE_URL, for the processes behind its public port.
ANNOTATORS_ONLY = env.bool("EVALSITE_ANNOTATORS_ONLY", False)
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # A tunnel need not say that a request was encrypted, and the redirect would then loop.
    SECURE_SSL_REDIRECT = not ANNOTATORS_ONLY
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS binds this host alone: its subdomains may be other people's sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "evalsite",
    "unfold",
    # The URLs load the admin's pages, so that a command with no use for them starts sooner.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "evalsite.core",
    "evalsite.jobs",
    "evalsite.llm",
    "evalsite.corpora",
    "evalsite.studies",
    "evalsite.recruiting",
    "evalsite.results",
    "evalsite.judges",
    "evalsite.projects",
    "evalsite.rest",
    "generation",
    "reduction",
]
MIDDLEWARE = [
    "evalsite.server.hosts.explain_wrong_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "evalsite.server.request_size.refuse_large_requests",
    "evalsite.recruiting.shared_browser.ask_who_is_there",
    "evalsite.studies.middleware.shortcut",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "evalsite.projects.middleware.ProjectMiddleware",
]
ROOT_URLCONF = "evalsite.server.public_urls" if ANNOTATORS_ONLY else "evalsite.urls"
if ANNOTATORS_ONLY:
    MIDDLEWARE.remove("evalsite.projects.middleware.ProjectMiddleware")
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "evalsite.projects.context.rights",
            ]
        },
    }
]
STATIC_URL = "/static/"
# Ninja has the OpenAPI page's scripts. As an installed app, it would slow every command's start.
_ninja = Path(find_spec("ninja").origin)  # type: ignore[union-attr, arg-type]
STATICFILES_DIRS = [ASSETS / "static", _ninja.with_name("static")]
WHITENOISE_USE_FINDERS = True  # So that no installation needs collectstatic.
WHITENOISE_MAX_AGE = 3600
TIME_ZONE = "UTC"
USE_I18N = False

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "db.sqlite3"}
if _url := env.str("DATABASE_URL", ""):
    if urlsplit(_url).scheme not in ("postgres", "postgresql", "sqlite"):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
    _database = env.db_url_config(_url)
if _database["ENGINE"].endswith("sqlite3"):
    if _database["NAME"] != ":memory:":
        private_database(Path(_database["NAME"]), create=_local)
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # FULL: a judgment is on the disk before the annotator sees the next page.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;",
    }
_database |= {
    "CONN_MAX_AGE": 600,
    "CONN_HEALTH_CHECKS": True,
    # A pooler such as PgBouncer may give each transaction another connection, without the cursor.
    "DISABLE_SERVER_SIDE_CURSORS": True,
}
DATABASES = {"default": _database}

# Says whether a request to the API may upload files, by its header Authorization.
API_TOKEN_CHECK = "evalsite.rest.tokens.is_live"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

EMBEDDED_BROKER = "filesystem://localhost"
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or EMBEDDED_BROKER
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 2}
if CELERY_BROKER_URL == EMBEDDED_BROKER:
    if _local:
        (HOME / "broker").mkdir(exist_ok=True)
    keep_private(HOME / "broker")
    CELERY_BROKER_TRANSPORT = "evalsite.jobs.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        **dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], HOME / "broker"),
        "polling_interval": 0.1,
    }
CELERY_TASK_DEFAULT_QUEUE = "jobs"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "evalsite.server.log_redaction.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},  # It warns whenever a request waits for a thread.
    },
}

UNFOLD = {
    "SITE_TITLE": "Evalsite",
    "SITE_HEADER": "Evalsite",
    "SITE_SUBHEADER": "evalsite.projects.context.subheader",
    "SITE_DROPDOWN": "evalsite.projects.context.dropdown",
    "SITE_SYMBOL": "join_inner",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}evalsite/icon.svg"}],
    "STYLES": [f"{STATIC_URL}evalsite/admin.css"],
    "SCRIPTS": [f"{STATIC_URL}evalsite/admin.js"],
    "DASHBOARD_CALLBACK": "evalsite.dashboard.front.front_page",
    "SIDEBAR": {"navigation": "evalsite.dashboard.navigation.sidebar"},
    "COLORS": {
        "primary": {
            str(shade): f"oklch({lightness}% {chroma} 215)"
            for shade, lightness, chroma in [
                (50, 98, 0.015),
                (100, 95, 0.035),
                (200, 91, 0.06),
                (300, 85, 0.09),
                (400, 75, 0.11),
                (500, 64, 0.11),
                (600, 50, 0.09),
                (700, 44, 0.08),
                (800, 38, 0.07),
                (900, 33, 0.06),
                (950, 25, 0.045),
            ]
        }
    },
}
