from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from tweetrate.accounts.models import Token


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 once the server can take votes, which needs only the database."""
    try:
        Token.objects.exists()
    except Error:
        return JsonResponse({"status": "the database is not available"}, status=503)
    return JsonResponse({"status": "ok"})
