from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest

from tweetrate.accounts.attempts import password_attempt
from tweetrate.accounts.models import Link, Member

_NAME_HELP = "Letters, digits and @ . + - _ only. Only you and staff see it."
_PASSWORD_HELP = "At least 8 characters, not a common password, and not only digits."


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match. Capitals matter in both.",
    }

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        with password_attempt(self.request, self.cleaned_data["username"]):
            return super().clean()


class JoinForm(auth_forms.UserCreationForm):
    class Meta(auth_forms.UserCreationForm.Meta):
        model = Member
        help_texts = {"username": _NAME_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _passwords_explain(self, "password")


class NewPasswordForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _passwords_explain(self, "new_password")

    def save(self, commit: bool = True) -> Member:
        Link.objects.filter(member=self.user).delete()
        self.user.set_password(self.cleaned_data["new_password1"])
        # Only this column: staff may have changed the others since the member was read.
        self.user.save(update_fields=["password"])
        return self.user


def _passwords_explain(form: forms.BaseForm, name: str) -> None:
    form.fields[f"{name}1"].help_text = _PASSWORD_HELP
    form.fields[f"{name}2"].help_text = ""
    form.fields[f"{name}2"].label = "The same password again"


def password_field() -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label="Current password", strip=False, widget=widget)


def password_confirm(request: HttpRequest, member: Member, password: str) -> str:
    with password_attempt(request, member.username):
        if not member.check_password(password):
            raise forms.ValidationError("That is not your password.")
    return password


class PasswordChangeForm(NewPasswordForm):
    old_password = password_field()
    field_order = ["old_password"]

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(request.user, *args, **kwargs)
        self.request = request
        if not self.user.has_usable_password():
            del self.fields["old_password"]

    def clean_old_password(self) -> str:
        return password_confirm(self.request, self.user, self.cleaned_data["old_password"])
