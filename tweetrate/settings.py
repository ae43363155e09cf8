"""Django's settings. Operators change them through the environment: see docs/operators.md."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from corsheaders.defaults import default_headers
from django.core.exceptions import ImproperlyConfigured

from recommender import Config
from tweetrate import environment as env

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and extension/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR / "bundled" if (PACKAGE_DIR / "bundled").exists() else PACKAGE_DIR.parent
EXTENSION_DIR = ASSETS_DIR / "extension"

# The operator's choices

DEMO = env.setting("TWEETRATE_DEMO", env.switch, False)
_default_folder = Path("~/.tweetrate-demo" if DEMO else "~/.tweetrate")
DATA_DIR = env.setting("TWEETRATE_DATA_DIR", Path, _default_folder).expanduser().resolve()
PUBLIC_URL = env.setting("TWEETRATE_URL", env.address, "")
REDIS_URL = env.setting("REDIS_URL", env.redis_url, "")
TRUSTED_PROXIES: list[Any] = env.setting("TWEETRATE_TRUSTED_PROXIES", env.networks, [])
METRICS_TOKEN = env.setting("TWEETRATE_METRICS_TOKEN", str, "")
WEB_WORKERS = env.setting("TWEETRATE_WEB_WORKERS", env.count, 2)
ENGINE_WORKERS = env.setting("TWEETRATE_ENGINE_WORKERS", env.count, 1)
COMPARE_SECONDS = env.setting("TWEETRATE_COMPARE_SECONDS", env.count, 5)
OEMBED = env.setting("TWEETRATE_OEMBED", env.switch, bool(PUBLIC_URL)) and not DEMO
OEMBED_URL = env.setting("TWEETRATE_OEMBED_URL", str, "https://publish.x.com/oembed")
X_CLIENT_ID = env.setting("TWEETRATE_X_CLIENT_ID", str, "")
X_CLIENT_SECRET = env.setting("TWEETRATE_X_CLIENT_SECRET", str, "")
if bool(X_CLIENT_ID) != bool(X_CLIENT_SECRET):
    raise ImproperlyConfigured("Set both TWEETRATE_X_CLIENT_ID and TWEETRATE_X_CLIENT_SECRET.")


def _engine_setting(field: str, parse: Any) -> Any:
    return env.setting(
        f"TWEETRATE_{field.upper()}",
        lambda text: getattr(Config(**{field: parse(text)}), field),
        getattr(Config(), field),
    )


ENGINE_CONFIG = Config(
    neighbors=_engine_setting("neighbors", env.count),
    half_life_days=_engine_setting("half_life_days", float),
    threshold=_engine_setting("threshold", float),
    minhash=_engine_setting("minhash", env.switch),
    minhash_p=_engine_setting("minhash_p", env.count),
    minhash_q=_engine_setting("minhash_q", env.count),
)
_database = env.setting("DATABASE_URL", env.database, None)
_secret_key = env.setting("TWEETRATE_SECRET_KEY", env.secret, "")
env.refuse_unknown()
_stored_key = env.stored_secret(DATA_DIR)
SECRET_KEY = _secret_key or _stored_key

# Storage

_database = _database or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "tweetrate.sqlite3",
}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A transaction that reads and then writes would fail at once on a lock, not wait.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # Only FULL keeps an acknowledged vote through a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
    }
else:
    # The threshold concerns only the statements of base/sql.py.
    _defaults = {"connect_timeout": 5, "prepare_threshold": 5}
    _database["OPTIONS"] = _defaults | _database.get("OPTIONS", {})
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The site

INSTALLED_APPS = [
    "tweetrate.base",
    "tweetrate.accounts",
    "tweetrate.ratings",
    "tweetrate.feed",
    "tweetrate.moderation",
    "tweetrate.ownership",
    "tweetrate.dashboard",
    "tweetrate.operations",
    "tweetrate.dashboard.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    # With or without keys for X, so that every install has the same tables.
    "tweetrate.accounts.allauth_app.AllauthConfig",
    "allauth.socialaccount",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.common.CommonMiddleware",
    "tweetrate.api.token_shortcut",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "tweetrate.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "tweetrate.base.web.site_context",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Serves each app's files where they lie: no collectstatic step.
TIME_ZONE = "UTC"
USE_I18N = False

# Who gets in

AUTH_USER_MODEL = "accounts.Member"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
SOCIALACCOUNT_ADAPTER = "tweetrate.accounts.x_oauth.Outcomes"
SOCIALACCOUNT_PROVIDERS = {
    "twitter_oauth2": {
        "APP": {"client_id": X_CLIENT_ID, "secret": X_CLIENT_SECRET},
        "FIELDS": ["id", "name", "username"],
    }
}
FILE_UPLOAD_HANDLERS = ["tweetrate.accounts.uploads.NoUploads"]

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = list(LOOPBACK_HOSTS)
if PUBLIC_URL:
    _host = urlsplit(PUBLIC_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "https://pbs.twimg.com"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
        # Browsers apply this to a form's redirect too, and "Sign in with X" ends at x.com.
        "form-action": ["'self'", *(["https://x.com"] if X_CLIENT_ID else [])],
    }
}

# The API

DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024
CORS_URLS_REGEX = r"^/api/v1/"
CORS_ALLOWED_ORIGIN_REGEXES = [r"^(chrome|moz)-extension://[\w-]+$"]
CORS_ALLOW_HEADERS = [*default_headers, "x-tweetrate-version"]
CORS_EXPOSE_HEADERS = ["retry-after"]
CORS_ALLOW_PRIVATE_NETWORK = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "tweetrate.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["tweetrate.base.api.ObjectParser"],
    "DEFAULT_RENDERER_CLASSES": ["tweetrate.base.api.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "tweetrate.base.api.Negotiation",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "tweetrate.base.errors.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "TweetRate",
    "VERSION": "1",
    "DESCRIPTION": "Tweet and account ids are strings. Times are ISO 8601.",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    # Deep links put a link inside each button, which screen readers cannot use.
    "SWAGGER_UI_SETTINGS": {"deepLinking": False},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "tweetrate.base.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "tweetrate": {"level": "INFO"},
    },
}
