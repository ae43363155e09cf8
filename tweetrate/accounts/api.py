from typing import Any, cast

from django.db import transaction
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tweetrate.accounts.models import Member, Token
from tweetrate.accounts.profiles import MAX_FOLLOWS, ProfileError, follows_set, member_link_x
from tweetrate.accounts.sessions import member_of
from tweetrate.base.api import HandleField, IdField


class MeSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="uuid", read_only=True)
    username = serializers.CharField(read_only=True)
    x_id = IdField(source="x_account.x_id", allow_null=True)
    x_handle = HandleField(source="x_account.handle", allow_null=True, allow_blank=True)
    x_proved = serializers.BooleanField(read_only=True)
    tweets_published = serializers.IntegerField(min_value=0, max_value=2**31 - 1, allow_null=True)
    tweets_rated = serializers.IntegerField(read_only=True)
    extension_version = serializers.CharField(read_only=True)


class MeView(APIView):
    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """The member's profile and linked X account."""
        members = Member.objects.select_related("x_account")
        return Response(MeSerializer(members.get(pk=member_of(request).pk)).data)

    @extend_schema(request=MeSerializer, responses=MeSerializer)
    @transaction.atomic
    def patch(self, request: Request) -> Response:
        """Link an X account (null unlinks it), or set how many tweets it has published."""
        serializer = MeSerializer(data=request.data, partial=True)
        serializer.is_valid(raise_exception=True)
        member, fields = member_of(request), serializer.validated_data
        if account := fields.pop("x_account", None):
            try:
                member_link_x(member, account.get("x_id"), account.get("handle") or "")
            except ProfileError as error:
                raise serializers.ValidationError({"x_id": str(error)}) from None
        Member.objects.filter(pk=member.pk).update(**fields)
        return self.get(request)


class FollowedSerializer(serializers.Serializer):
    id = IdField()
    handle = HandleField(required=False, allow_null=True, allow_blank=True)


class FollowsSerializer(serializers.Serializer):
    follows = serializers.ListSerializer[Any](child=FollowedSerializer(), max_length=MAX_FOLLOWS)
    replace = serializers.BooleanField(default=True, help_text="False only adds.")


class FollowsView(APIView):
    @extend_schema(
        request=FollowsSerializer,
        responses=inline_serializer("FollowCount", {"count": serializers.IntegerField()}),
    )
    def put(self, request: Request) -> Response:
        """Set the accounts that the member follows on X."""
        serializer = FollowsSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        fields = serializer.validated_data
        handles = {row["id"]: row.get("handle") or "" for row in fields["follows"]}
        try:
            count = follows_set(member_of(request), handles, replace=fields["replace"])
        except ProfileError as error:
            raise serializers.ValidationError({"follows": str(error)}) from None
        return Response({"count": count})


class TokenView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the token that makes this call."""
        Token.objects.filter(pk=cast(int, request.auth)).delete()
        return Response(status=204)
