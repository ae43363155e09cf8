import json

import numpy as np
import pytest
import regex

from recommender.simulator import SimulationError, load, metrics, reproduce
from recommender.simulator.cli import main
from recommender.simulator.report import page
from recommender.simulator.thesis import dataset, judging
from tests.simulator.ratings import DAY, START, camps, write


def verdict(claims, beginning):
    return next(claim.holds for claim in claims if claim.text.startswith(beginning))


def test_it_makes_every_figure_and_judges_by_the_data(tmp_path, capsys, monkeypatch):
    path = write(tmp_path / "votes.csv", camps(members=50, days=130))
    monkeypatch.chdir(tmp_path)
    # Drawing is tested with the simulation's report; seventy plots would take a while.
    monkeypatch.setattr(page, "svg", lambda chart, number: "")

    assert main(["reproduce", str(path), "--members", "40", "--json"]) == 0

    report = json.loads(capsys.readouterr().out)
    text = (tmp_path / "reproduction.html").read_text(encoding="utf-8")
    assert set(map(int, regex.findall(r"Figure 4\.(\d+)", text))) == {1, 2, 3, 4, *range(9, 33)}
    assert regex.findall(r"<h3>Table (4\.\d)", text) == ["4.1", "4.3"]
    assert "40 members drawn at random" in text
    for chart in (chart for section in report["sections"] for chart in section["charts"]):
        assert chart["x_title"] and chart["y_title"] and all(s["name"] for s in chart["series"])
    verdicts = {c["text"]: c["holds"] for section in report["sections"] for c in section["claims"]}
    assert verdicts["MinHash lowers precision and recall."] is True
    assert verdicts["About 60% of the items are there from the first interval."] is False
    assert verdicts["Precision is best at about 60 neighbours."] is not True


def test_one_members_untimed_likes_settle_no_comparison(tmp_path):
    path = write(tmp_path / "likes.csv", [(1, item) for item in range(6)], "user,item")

    claims = reproduce(path).claims

    for beginning in ("Dislikes alone", "MinHash lowers", "Dropping old votes", "New members"):
        assert verdict(claims, beginning) is None


def test_a_list_is_no_value_for_it(tmp_path):
    with pytest.raises(SimulationError, match="--minhash-p must be a whole number"):
        reproduce(tmp_path / "unread.csv", minhash_p=[1, 2])


@pytest.mark.parametrize(
    ("joining", "steady"), [([9, 9, 40, 9, 9], True), ([1, 1, 40, 30, 1], False)]
)
def test_steady_arrivals_are_told_from_bursts(tmp_path, joining, steady):
    months = np.repeat(np.arange(5), joining)
    rows = [(member, 1, 1, START + month * 30 * DAY) for member, month in enumerate(months)]

    section = dataset.section(load(write(tmp_path / "votes.csv", rows)), 30 * DAY)

    assert verdict(section.claims, "New members") is steady


def test_a_difference_counts_only_beyond_its_interval():
    noise, members = np.random.default_rng(0).normal(size=(2, 50)), np.arange(50)
    low, alike, high = (
        metrics.mean(v, members, 50) for v in (*noise, noise[0] + noise[1] / 99 + 0.1)
    )

    assert judging.exceeds(high, low) is True
    assert judging.exceeds(low, high) is False
    assert judging.exceeds(low, alike) is None
