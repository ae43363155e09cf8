"""The product's settings, on a throwaway data folder. TEST_DATABASE=postgres picks PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith("TWEETRATE_") or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
os.environ["TWEETRATE_DATA_DIR"] = folder = tempfile.mkdtemp(prefix="tweetrate-test-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)
ON_POSTGRES = os.environ.get("TEST_DATABASE") == "postgres"
if ON_POSTGRES:
    os.environ["DATABASE_URL"] = "postgres://postgres@127.0.0.1/postgres"  # conftest adds the port.
# Playwright keeps an event loop in the tests' thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from tweetrate.settings import *  # noqa: E402, F403
from tweetrate.settings import DATABASES  # noqa: E402

os.environ.pop("DATABASE_URL", None)
if not ON_POSTGRES:
    DATABASES["default"]["TEST"] = {"NAME": f"{folder}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
