import pytest
from django.core.management import call_command

from tweetrate.accounts.models import Account, Token
from tweetrate.accounts.profiles import member_link_x
from tweetrate.accounts.tokens import token_create


def test_a_token_is_stored_hashed_and_can_be_revoked(client, member):
    secret = token_create(member, "Laptop")
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {secret}"

    assert secret not in str(list(Token.objects.values()))
    assert client.get("/api/v1/me").json()["username"] == "reader"
    assert client.delete("/api/v1/token").status_code == 204
    assert client.get("/api/v1/me").status_code == 401


def test_an_inactive_members_token_is_dead(api, member):
    member.is_active = False
    member.save()

    assert api(member).get("/api/v1/feed").status_code == 401


def test_the_profile_holds_the_thesiss_fields(api, vote, member):
    vote(member, 7)
    vote(member, 8, 0)
    sent = {"x_id": str(2**62 + 1), "x_handle": "@Some_One", "tweets_published": 12}

    me = api(member).patch("/api/v1/me", sent, HTTP_X_TWEETRATE_VERSION="1.2.3").json()

    assert (me["x_id"], me["x_handle"], me["x_proved"]) == (sent["x_id"], "some_one", False)
    assert (me["tweets_published"], me["tweets_rated"], me["extension_version"]) == (12, 1, "1.2.3")
    assert api(member).patch("/api/v1/me", {"x_id": None}).json()["x_id"] is None


@pytest.mark.parametrize("sent", [{"x_id": 5}, {"x_handle": "a b"}, {"tweets_published": -1}])
def test_a_bad_profile_field_is_named(api, member, sent):
    response = api(member).patch("/api/v1/me", sent)

    assert response.status_code == 400
    assert response.json()["detail"].startswith(*sent)


def test_a_claim_neither_blocks_nor_displaces_a_proof(api, member, make_member):
    owner = make_member("owner")
    api(member).patch("/api/v1/me", {"x_id": "5"})
    member_link_x(owner, 5, "real", proved=True)

    assert api(owner).patch("/api/v1/me", {"x_id": "6"}).status_code == 400
    me = api(owner).get("/api/v1/me").json()
    assert (me["x_id"], me["x_proved"]) == ("5", True)


def test_follows_are_replaced_or_added(api, vote, member):
    def put(*ids, **rest):
        follows = [{"id": str(one), "handle": f"h{one}"} for one in ids]
        count = api(member).put("/api/v1/follows", {"follows": follows, **rest}).json()["count"]
        return count, sorted(member.follows.values_list("followed__x_id", flat=True))

    vote(member, 7, author_handle="H1")
    assert put(1, 2) == (2, [1, 2])
    assert put(3, replace=False) == (3, [1, 2, 3])
    assert put(2) == (1, [2])
    assert Account.objects.filter(handle="h1").count() == 1
    refused = api(member).put("/api/v1/follows", {"follows": [{"id": "1"}, {"id": 2}]})
    assert refused.json()["detail"].startswith("follows.1.id")


def test_only_extensions_get_cors_and_never_with_cookies(client, db):
    def answer(origin):
        return client.get("/api/v1/me", headers={"Origin": origin}).headers

    assert (
        answer("chrome-extension://abc")["Access-Control-Allow-Origin"] == "chrome-extension://abc"
    )
    assert "Access-Control-Allow-Credentials" not in answer("chrome-extension://abc")
    assert "Access-Control-Allow-Origin" not in answer("https://x.com")


def test_the_openapi_schema_is_valid_and_has_no_warning(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")

    assert "/api/v1/votes:" in (tmp_path / "schema.yaml").read_text()


def test_a_call_with_a_token_touches_no_cookie(api, member):
    client = api(member)
    client.cookies["sessionid"] = "left-over"

    response = client.get("/api/v1/me", HTTP_ORIGIN="chrome-extension://abc")

    assert response.json()["username"] == member.username
    assert not response.cookies and "cookie" not in response["Vary"].lower()
    assert response["Access-Control-Allow-Origin"] == "chrome-extension://abc"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert client.get("/api/v1/me", HTTP_HOST="elsewhere.example").status_code == 400
