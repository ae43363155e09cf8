"""Something that staff do to a row through a service, after a page that says what will happen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from tweetrate.accounts.api import member_of
from tweetrate.accounts.models import Member


@dataclass(frozen=True)
class Deed:
    name: str
    label: str
    effect: str
    permissions: Sequence[str]
    # Both take the row and the staff member. `run` may return a secret path, to be shown once.
    fits: Callable[[Any, Member], object]
    run: Callable[[Any, Member], str | None]
    in_bulk: bool = True

    def allowed(self, request: HttpRequest) -> bool:
        return member_of(request).has_perms(self.permissions)

    def url(self, options: Any, keys: Sequence[Any]) -> str:
        path = reverse(f"admin:{options.app_label}_{options.model_name}_deed", args=[self.name])
        return f"{path}?{urlencode({'id': keys}, doseq=True)}"

    def through(self, field: str) -> "Deed":
        """The same deed, offered on a row that points at its subject by this field."""
        return replace(
            self,
            fits=lambda row, by: getattr(row, field) and self.fits(getattr(row, field), by),
            run=lambda row, by: self.run(getattr(row, field), by),
        )
