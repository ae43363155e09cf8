"""What pages need to know about this server."""

from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    """Behind a proxy, the request's own host may be one that no member can reach."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def site_context(request: HttpRequest) -> dict[str, bool]:
    return {"demo": settings.DEMO, "sign_in_with_x": bool(settings.X_CLIENT_ID)}
