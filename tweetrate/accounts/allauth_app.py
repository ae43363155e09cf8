from allauth.account.apps import AccountConfig


class AllauthConfig(AccountConfig):
    def ready(self) -> None:
        """Do not insist on allauth's middleware: it would cost every request, and only the two
        views in x_oauth.py need what it does."""
