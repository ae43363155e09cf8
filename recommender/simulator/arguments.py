"""The command line of `simulate`, `reproduce` and `generate`."""

import argparse
import contextlib
from pathlib import Path
from typing import Any

from recommender.simulator.models.recipes import RECIPES
from recommender.simulator.options import (
    EXPERIMENT,
    MODEL,
    OPTIONS,
    PROTOCOLS,
    Option,
    flag,
)

REPRODUCE_OPTIONS = {
    "seed": "seed of the folds, the sample and MinHash (default 0)",
    "like_from": OPTIONS["like_from"].help,
    "interval_days": OPTIONS["interval_days"].help,
    "minhash_p": "hashes in a cluster (default 8, as in the thesis)",
    "minhash_q": "clusters of a member (default 20, as in the thesis)",
    "threads": OPTIONS["threads"].help,
    "members": "use a random sample of this many, if there are more (default 2,000)",
}
SIMULATE_ARGUMENTS = "path models protocol items follows day_first encoding progress"
SIMULATE_EPILOG = "\n".join(
    [
        "models:",
        *(f"  {recipe.name:19}{recipe.summary}" for recipe in RECIPES.values()),
        f"  {'file.py:Class':19}your own; module:Class works too",
        "",
        "examples:",
        "  tweetrate simulate ratings.csv --report report.html",
        "  tweetrate simulate u.data --protocol kfold --model thesis --neighbors 15,30,60,all",
        "  tweetrate simulate follows.csv --protocol links",
    ]
)


def parse(argv: list[str]) -> dict[str, Any]:
    """The "command", and only the options that were given."""
    return vars(_parser().parse_args(_shield_signs(argv)))


def _shield_signs(argv: list[str]) -> list[str]:
    """argparse would take the value `--` for the end of the options; a leading space hides it."""
    shielded: list[str] = []
    for word in argv:
        if word.startswith("--signs="):
            shielded += ["--signs", " " + word.removeprefix("--signs=")]
        else:
            shielded.append(" " + word if shielded[-1:] == ["--signs"] else word)
    return shielded


def _value(text: str) -> Any:
    """A number if it reads as one, so that the check of the option can name what is wrong."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return text.strip()


def _values(text: str) -> list[Any]:
    return [_value(part) for part in text.split(",")]


def _setting(text: str) -> tuple[str, list[Any]]:
    name, equals, values = text.partition("=")
    if not equals or not name.isidentifier():
        raise argparse.ArgumentTypeError(f"write NAME=VALUE or NAME=A,B,C, not {text!r}")
    if name in SIMULATE_ARGUMENTS.split():
        raise argparse.ArgumentTypeError(f"{name!r} is the simulator's own: rename that argument")
    words = {"True": True, "False": False, "None": None}
    return name, [words.get(value, value) for value in _values(values)]


def _add_option(group: Any, name: str, option: Option) -> None:
    if option.kind is bool:
        group.add_argument(flag(name), action="store_true", help=option.help)
        return
    words = [repr(word) if " " in word else word for word in option.words]
    shown = "|".join(words if option.kind is str else ["N", *words])
    text = option.help.replace("%", "%%")
    group.add_argument(flag(name), type=_values, action="extend", metavar=shown, help=text)


def _add_experiment(commands: Any, name: str, summary: str, epilog: str = "") -> Any:
    parser = commands.add_parser(
        name,
        help=summary,
        description=summary,
        epilog=epilog,
        usage="%(prog)s FILE [options]",
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a table of user, item, rating and time")
    add("--json", action="store_true", help="print JSON in place of the tables")
    add("--report", type=Path, metavar="PAGE.html", help="write one page with the plots")
    add("--quiet", dest="progress", action="store_false", help="no progress bars")
    add("--encoding", metavar="NAME", help="of the files, such as latin-1 (default UTF-8)")
    add("--day-first", action="store_true", help="01/02/2024 is in February")
    add("--month-first", dest="day_first", action="store_false", help="01/02/2024 is in January")
    return parser


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tweetrate")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_simulate(commands)
    _add_reproduce(commands)
    _add_generate(commands)
    return parser


def _add_simulate(commands: Any) -> None:
    summary = "Replay a ratings file, and compare TweetRate with the thesis and the baselines."
    simulate = _add_experiment(commands, "simulate", summary, SIMULATE_EPILOG)
    add = simulate.add_argument
    add("--items", type=Path, metavar="FILE", help="the items' texts and authors")
    add("--follows", type=Path, metavar="FILE", help="who follows whom")
    add("--protocol", choices=PROTOCOLS, help="how to cut the votes (default replay)")
    add(
        "--model",
        dest="models",
        type=lambda text: text.split(","),
        action="extend",
        metavar="NAME",
        help="a model from the list below; repeat it for more",
    )
    add(
        "--set",
        type=_setting,
        action="append",
        metavar="NAME=VALUE",
        help="an argument for your own model",
    )
    for title, options in (("the experiment", EXPERIMENT), ("the models", MODEL)):
        group = simulate.add_argument_group(title, "A list such as 15,30,60 sweeps an option.")
        for name, option in options.items():
            _add_option(group, name, option)


def _add_reproduce(commands: Any) -> None:
    summary = "Redo the thesis's experiments on a ratings file, and judge each of its claims."
    reproduce = _add_experiment(
        commands, "reproduce", summary, "The report goes to reproduction.html."
    )
    reproduce.set_defaults(report=Path("reproduction.html"))
    for name, text in REPRODUCE_OPTIONS.items():
        reproduce.add_argument(flag(name), type=_value, metavar="N", help=text)


def _add_generate(commands: Any) -> None:
    summary = "Write a made-up, Twitter-like community as votes.csv, items.csv and follows.csv."
    add = commands.add_parser(
        "generate", help=summary, description=summary, argument_default=argparse.SUPPRESS
    ).add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--members", type=int, metavar="N", help="default 300")
    add("--days", type=float, metavar="N", help="default 14")
    add("--seed", type=int, metavar="N", help="default 0")
