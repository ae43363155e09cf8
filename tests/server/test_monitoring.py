import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tweetrate.base.clock import HOUR, now_us
from tweetrate.base.logs import DiscreetFormatter
from tweetrate.ratings.models import Rating


@pytest.fixture
def monitor(client, settings, db):
    settings.METRICS_TOKEN = "watchword"
    return lambda path: client.get(path, headers={"Authorization": "Bearer watchword"})


@pytest.mark.parametrize("path", ["/metrics", "/readyz"])
@pytest.mark.parametrize("token", ["", "watchword"])
def test_monitoring_needs_its_own_token(client, api, member, settings, path, token):
    settings.METRICS_TOKEN = token

    assert client.get(path, headers={"Authorization": "Bearer "}).status_code == 401
    assert api(member).get(path).status_code == 401


def test_readiness_reports_how_long_votes_have_waited(monitor, vote, member, refresh):
    vote(member, 7)
    Rating.objects.update(stored_us=now_us() - HOUR)
    behind = monitor("/readyz")
    assert behind.status_code == 503
    assert behind.json()["engine_lag_seconds"] >= 3600
    assert monitor("/healthz").status_code == 200

    refresh()
    assert monitor("/readyz").json() == {"status": "ok", "engine_lag_seconds": 0}


def test_prometheus_can_read_the_metrics(monitor, vote, member, refresh):
    vote(member, 7)
    refresh()

    families = text_string_to_metric_families(monitor("/metrics").text)
    values = {sample.name: sample.value for family in families for sample in family.samples}
    assert values["tweetrate_members_voting"] == values["tweetrate_worker_lists_written"] == 1


def test_a_log_entry_quotes_no_row_and_forges_no_entry():
    message = "Not Found: /a\n2027-01-01 ERROR forged\nDETAIL: Failing row contains (secret\nwords)"
    entry = DiscreetFormatter().format(logging.makeLogRecord({"msg": message}))

    assert "secret" not in entry and "words" not in entry
    assert all(line.startswith("  ") for line in entry.splitlines()[1:])
