import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import regex

from recommender.simulator import load, simulate
from recommender.simulator.cli import main
from recommender.simulator.community import generate
from recommender.simulator.report.plots import svg
from tests.simulator.ratings import START, camp_texts, camps, write

DEFAULT_MODELS = "tweetrate thesis most-liked most-liked-lately user-knn item-knn mf bpr als"
ODD_FILES = {
    "a dozen votes": [
        (n % 3, n * 7 % 5 + n // 9 * 5, n % 5 + 1, START + n * 999) for n in range(12)
    ],
    "two votes": [(1, 1, 1, START), (2, 2, -1, START + 9)],
    "likes only": [(m, i, 1, t) for m, i, _, t in camps(12, 20, 5)],
    "dislikes only": [(m, i, -1, t) for m, i, _, t in camps(12, 20, 5)],
    "one member": camps(1, 40, 20),
    "one item": [(member, 1, member % 5 + 1, START + member) for member in range(20)],
}


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "votes.csv", camps())


@pytest.fixture
def results(capsys):
    def run(*words):
        assert main(["simulate", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)["results"]

    return run


def test_with_no_options_it_prints_every_model_with_intervals(tmp_path, capsys):
    assert main(["simulate", str(write(tmp_path / "votes.csv", camps(12, 20, 8)))]) == 0

    printed = capsys.readouterr()
    lists = printed.out.split("\nLists\n")[1].split("\n\n")[0].splitlines()[1:]
    assert [row.split()[0] for row in lists] == DEFAULT_MODELS.split()
    assert all("±" in row for row in lists)
    assert "above its user's mean" in printed.out
    assert "round/s" in printed.err


@pytest.mark.parametrize("protocol", ["replay", "kfold", "interval"])
@pytest.mark.parametrize("name", ODD_FILES)
def test_an_odd_file_gets_a_result(tmp_path, results, name, protocol):
    path, items = write(tmp_path / "odd.csv", ODD_FILES[name]), camp_texts(tmp_path / "items.csv")

    found = results(path, "--protocol", protocol, "--items", items)

    assert len(found) >= 8
    assert all(result["precision"] is None or 0 <= result["precision"] <= 1 for result in found)
    if name.endswith("only"):
        assert all(result["auc"] is None and result["rmse"] is None for result in found)


def test_a_sweep_reruns_only_the_models_that_take_the_option(path, results):
    how = path, "--protocol", "kfold", "--model", "user-knn"

    swept = results(*how, "--model", "most-liked", "--neighbors", "2,all", "--top", "5,10")

    assert [result["label"] for result in swept] == [
        *(f"user-knn neighbors={n} top={top}" for n in (2, "all") for top in (5, 10)),
        *("most-liked top=5", "most-liked top=10"),
    ]
    assert swept[0]["ndcg"] == results(*how, "--neighbors", "2", "--top", "5")[0]["ndcg"]


def test_the_like_rule_can_be_swept(path, results):
    lenient, strict = results(path, "--model", "most-liked", "--like-from", "2,5", "--slices", "10")

    assert lenient["lists"] > strict["lists"]


@pytest.mark.parametrize("words", [["--signs", "--"], ["--signs=--"], ["--signs", "--,++ --"]])
def test_signs_that_look_like_options_are_read(path, results, words):
    found = results(path, "--protocol", "kfold", "--folds", "2", "--model", "thesis", *words)

    assert found[0]["settings"]["signs"] == "--"


def test_a_model_in_a_file_cannot_spoil_the_json(path, tmp_path, results):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n"
        "    def __init__(self, depth=1): print('hello')\n"
        "    def fit(self, past, now): pass\n"
        "    def recommend(self, members, k): return [[] for _ in members]\n"
    )

    found = results(
        path, "--model", f"{tmp_path}/mine.py:Mine", "--set", "depth=2,3", "--slices", 9
    )

    assert [(result["settings"]["depth"], result["listed"]) for result in found] == [(2, 0), (3, 0)]


def test_hidden_follows_are_found_within_a_circle(path, tmp_path, results):
    circles = [(a, b) for a in range(60) for b in range(60) if a != b and a // 10 == b // 10]
    follows = write(tmp_path / "follows.csv", circles, "user,followed")

    for files in ([follows], [path, "--follows", follows]):
        recalls = {r["model"]: r["recall"] for r in results(*files, "--protocol", "links")}

        assert recalls["adamic-adar"] == recalls["common-neighbors"] == 1
        assert recalls["most-followed"] < 0.5


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--top 0", "--top must be a whole number from 1 to 1,000, not 0"),
        ("--neighbors 5,many", "or 'all', not 'many'"),
        ("--alpha nan", "--alpha must be a number"),
        ("--seed -1", "--seed must be"),
        ("--similarity euclid", "one of 'cosine'"),
        ("--model svd", "there is no model 'svd'"),
        ("--model missing.py:Model", "cannot load"),
        ("--model json:JSONDecoder", "has no method fit"),
        ("--model mf --neighbors 5", "none of the chosen models"),
        ("--model content", "--items"),
        ("--model thesis --follow-weight 1", "--follows"),
        ("--folds 3", "does not apply to the replay protocol"),
        ("--protocol kfold --alpha 0.1", "no decay"),
        ("--alpha 0.1 --half-life-days 3", "give one"),
        ("--protocol interval --interval-days 9999", "from 2 to 200 intervals"),
        ("--protocol links", "found no followed column"),
        ("--set depth=1", "no chosen model takes"),
        ("--set items=1", "'items' is the simulator's own"),
        ("--model bpr --learning-rate 1 --regularization 1000", "the factors diverged"),
        ("--items nowhere.csv", "nowhere.csv"),
        ("--encoding klingon", "klingon"),
        ("--report nowhere/report.html", "a folder that exists"),
        ("--report votes.csv", "would overwrite"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(path, capsys, monkeypatch, words, cause):
    monkeypatch.chdir(path.parent)

    assert main(["simulate", str(path), "--json", *words.split()]) == 2

    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out


def test_a_generated_community_is_read_whole_and_never_replaced(tmp_path, capsys):
    folder, made = tmp_path / "made up", generate(members=20, days=3, seed=4)
    words = ["generate", str(folder), "--members", "20", "--days", "3"]

    assert main([*words, "--seed", "4"]) == 0
    assert main(words) == 2

    assert "exists already" in capsys.readouterr().err
    votes = load(folder / "votes.csv", items=folder / "items.csv", follows=folder / "follows.csv")
    catalog = votes.catalog
    assert catalog.item_ids[votes.items].tolist() == made.votes.tweets.tolist()
    assert all(catalog.texts) and not catalog.notes
    among_voters = np.isin(made.follows.accounts, made.accounts[catalog.member_ids])
    assert among_voters.any()
    assert ((catalog.follows[1] < votes.member_count) == among_voters).all()


def test_a_community_of_nobody_is_refused(tmp_path, capsys):
    assert main(["generate", str(tmp_path), "--members", "0"]) == 2

    assert "members must be from 1" in capsys.readouterr().err


def test_item_knn_sits_out_a_default_run_when_one_member_likes_everything(tmp_path):
    rows = [*camps(4, 20, 5), *((9, item, 5, START + item) for item in range(1100))]
    path = write(tmp_path / "votes.csv", rows)

    default, asked = (simulate(path, slices=2, models=each) for each in (None, "item-knn"))

    assert "item-knn" not in [result["model"] for result in default.results]
    assert "item-knn is left out" in str(default)
    assert "item-knn is left out" not in str(asked)


def test_help_loads_no_numerical_library():
    check = "import sys; from recommender.simulator.cli import main; main(['simulate', '--help']); "
    check += "assert not {'numba', 'scipy', 'polars', 'matplotlib', 'django'} & set(sys.modules)"

    run = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True)

    assert "--minhash-p" in run.stdout


def test_the_report_stands_alone_and_keeps_names_as_text(tmp_path, monkeypatch):
    plotted = {
        "nDCG by neighbors": {"neighbors", "nDCG", "user-knn top=5"},
        "nDCG of user-knn": {"top", "neighbors", "nDCG"},
        "Order of the lists": {"Model", "nDCG", "MAP"},
        "Time by phase": {"Model", "fit"},
        "ROC curves": {"False positive rate", "True positive rate"},
        "TA-RMSE over time": {"Slice", "TA-RMSE"},
    }
    # The other twenty-odd plots are of the same kinds, and take seconds to draw.
    monkeypatch.setattr(
        "recommender.simulator.report.page.svg",
        lambda chart, number: svg(chart, number) if chart.title in plotted else "<svg></svg>",
    )
    path, report = write(tmp_path / "<b>$x^$.csv", camps()), tmp_path / "report.html"
    sweep = ["--model", "user-knn", "--neighbors", "2,all", "--top", "5,10", "--slices", "10"]

    assert main(["simulate", str(path), *sweep, "--report", str(report)]) == 0

    page = report.read_text(encoding="utf-8")
    assert "&lt;b&gt;$x^$.csv" in page
    assert not regex.search(r'<b>|<script|src=|href="[^#]', page)
    ids = regex.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    figures = dict(regex.findall(r"(?s)<figcaption>(.*?)</figcaption>.*?(<svg.*?</svg>)", page))
    for caption, words in plotted.items():
        assert words <= set(ElementTree.fromstring(figures[caption]).itertext())
