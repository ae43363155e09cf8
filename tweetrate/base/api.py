"""Parsing and fields that all API views share."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework import exceptions, parsers, serializers

from tweetrate.base.values import parse_handle, parse_id


class TooLarge(exceptions.APIException):
    status_code = 413


class ObjectParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None
        if not isinstance(data, dict):
            raise exceptions.ParseError("Expected a JSON object.")
        return data


class IdField(serializers.CharField):
    """An X id: a string in JSON, an int in Python."""

    def parse(self, data: object) -> int | str:
        return parse_id(data)

    def to_internal_value(self, data: object) -> Any:
        try:
            return self.parse(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class HandleField(IdField):
    def parse(self, data: object) -> str:
        return parse_handle(data)
