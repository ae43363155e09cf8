"""The settings behind signing in, given the operator's keys for X, if any."""

from typing import Any

# With or without keys, so that every install has the same tables and backups move between them.
APPS = ["tweetrate.accounts.allauth_app.AllauthConfig", "allauth.socialaccount"]


def options(client_id: str, client_secret: str) -> dict[str, Any]:
    return {
        "SOCIALACCOUNT_ADAPTER": "tweetrate.accounts.x_oauth.Outcomes",
        "SOCIALACCOUNT_PROVIDERS": {
            "twitter_oauth2": {
                "APP": {"client_id": client_id, "secret": client_secret},
                "FIELDS": ["id", "name", "username"],
            }
        },
        "FILE_UPLOAD_HANDLERS": ["tweetrate.accounts.uploads.NoUploads"],
    }
