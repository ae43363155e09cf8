"""The WSGI entry point."""

import os
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tweetrate.settings")
_django = get_wsgi_application()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    if settings.SECURE_SSL_REDIRECT:
        # TLS ends at the proxy. One that names no scheme would be redirected for ever.
        environ.setdefault("HTTP_X_FORWARDED_PROTO", "https")
    return _django(environ, start_response)
