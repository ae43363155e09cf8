import pytest
import requests


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TWEETRATE_URL", "tweetrate.example.org"),
        ("TWEETRATE_NEIGHBORS", "many"),
        ("TWEETRATE_THRESHOLD", "2"),
        ("TWEETRATE_OEMBED", "perhaps"),
        ("TWEETRATE_TRUSTED_PROXIES", "nginx"),
        ("TWEETRATE_NEIGHBOURS", "60"),
        ("TWEETRATE_DATA_DIR", "/dev/null/data"),
        ("TWEETRATE_X_CLIENT_ID", "alone"),
        ("DATABASE_URL", "mysql://root:hunter2@127.0.0.1/x"),
        ("DATABASE_URL", "postgres://root:hunter2@127.0.0.1:1/x"),
        ("REDIS_URL", "127.0.0.1:6379"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(install, name, value):
    server = install(**{name: value})
    done = server.run("serve", "--port", server.port, check=False)

    assert done.returncode == 1
    assert name in done.stderr
    assert "Traceback" not in done.stderr and "hunter2" not in done.stderr


def test_an_https_address_is_all_that_a_deployment_needs(install):
    server = install(TWEETRATE_URL="https://tweetrate.example.org")
    assert "no issues (0 silenced)" in server.run("check", "--deploy").stdout
    server.run("migrate")
    server.start("web")

    def login(**headers):
        headers = {"Host": "tweetrate.example.org", **headers}
        return requests.get(f"{server.url}/login/", headers=headers, allow_redirects=False)

    for answer in (login(), login(**{"X-Forwarded-Proto": "https"})):
        assert answer.status_code == 200
        assert "Secure" in answer.headers["Set-Cookie"]
    plain = login(**{"X-Forwarded-Proto": "http"})
    assert plain.headers["Location"] == "https://tweetrate.example.org/login/"
    assert login(Host="elsewhere.example").status_code == 400
