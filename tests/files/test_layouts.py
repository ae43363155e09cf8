import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from recommender.simulator.files import FileError, name_id, read_follows, read_texts, read_votes

CLEAN = "user,item,rating,time\n7,1200,4.5,1700000300\n7,31,2,1700000100\n8,31,3,1700000200\n"
BODY = CLEAN.partition("\n")[2]
ROWS = [(7, 31, 2.0, 1700000100), (8, 31, 3.0, 1700000200), (7, 1200, 4.5, 1700000300)]
U_DATA = Path(__file__).parents[2] / "../shared/data/ml-100k/raw/u.data"


def rows(votes):
    columns = votes.users, votes.items, votes.grades, votes.times
    return list(zip(*(column.tolist() for column in columns), strict=True))


def each_line(change):
    return "".join(f"{change(line)}\n" for line in CLEAN.splitlines())


SPELLINGS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "no header": BODY,
    "u.data": BODY.replace(",", "\t"),
    "ratings.dat": BODY.replace(",", "::").replace("::31::", "::0000031::"),
    "ratings.csv": "userId,movieId,rating,timestamp\n" + BODY,
    "typed header": "user_id:token,item_id:token,rating:float,timestamp:float\n" + BODY,
    "unknown header": "utente,pellicola,voto,quando\n" + BODY,
    "loud header": "USER ID , Item Id ,Rating (stars), TIME\n" + BODY,
    "aligned with spaces": each_line(lambda line: "  " + line.replace(",", "   ")),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "title": "My ratings, so far\nExported by:,Ann\n\n" + CLEAN,
    "title and no header": "My ratings\n\n" + BODY,
    "excel in europe": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "decimal comma and no header": BODY.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1200", '"1,200"').replace("1700000300", '"1,700,000,300"'),
    "floats": CLEAN.replace("7,", "7.0,").replace("1200", "1.200E+03"),
    "kept as text": CLEAN.replace("1200", "'1200").replace(",31,", ',="31",'),
    "tweet address": CLEAN.replace("1200", "https://x.com/some_one/status/1200?s=20"),
    "all quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "spaces": CLEAN.replace(",", " , "),
    "reversed": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "more columns": each_line(lambda line: f",{line},colour,"),
    "full-width": CLEAN.replace("4.5", "４.５").replace("8,", "８,"),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_every_way_of_saving_gives_the_same_votes(save, content):
    votes = read_votes(save(content))

    assert rows(votes) == ROWS
    assert (votes.rejected, votes.notes, votes.user_names, votes.item_names) == ([], [], {}, {})


REFUSALS = {
    "empty": ("", None, "empty"),
    "header only": ("user,item,rating,time\n", None, "no rows"),
    "one column": ("1\n2\n", None, "no table"),
    "no user": ("item,rating,time\n1,2,3\n", 1, "no user column"),
    "unnamed rating": ("user,item,time,voto\n1,2,3,4\n", 1, "no rating column"),
    "two ratings": ("user,item,rating,rating,time\n1,2,3,4,5\n", 1, "two columns"),
    "time for rating": ("1,2,1700000000\n", 1, "if it is a time"),
    "rounded id": (CLEAN + "9,1.8E+18,1,1\n", 5, "rounded by a spreadsheet"),
    "rounded longer": (CLEAN + '9,"1,23457E+11",1,1\n', 5, "rounded by a spreadsheet"),
    "id through a float": (CLEAN + "9,1800000000000000000.0,1,1\n", 5, "rounded"),
    "zeroed tails": ("".join(f"1,18765432109876{n}0000,1,1\n" for n in (1, 2, 3)), 1, "rounded"),
    "id past 63 bits": (CLEAN + f"{2**63},1,1,1\n", 5, "too large"),
    "endless id": (CLEAN + "9" * 5000 + ",1,1,1\n", 5, "too large"),
    "doubtful comma": ("1;2;1,234;5\n", 1, "decimals or thousands"),
    "open quote": (CLEAN + '9,"1,1,1\n9,2,1,1\n', 5, "quotation mark"),
    "mostly bad": ("user,item,rating,time\n1,2,x,4\n1,3,y,4\n1,4,5,4\n", 2, "2 of 3 rows"),
    "not utf-8": ((CLEAN + "zoë,1,1,1\n").encode("cp1252"), 5, "CSV UTF-8"),
    "workbook": (b"PK\x03\x04...", None, "save it as CSV"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], None, "cut short"),
    "other json": ('{"votes": []}', None, "not a TweetRate export"),
    "broken json": ('{"format":\n]', 2, "not valid JSON"),
}


@pytest.mark.parametrize(("content", "line", "cause"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_names_its_cause_and_line(save, content, line, cause):
    with pytest.raises(FileError, match=cause) as refusal:
        read_votes(save(content))

    assert refusal.value.line == line


def test_a_missing_file_is_a_file_error(tmp_path):
    with pytest.raises(FileError, match="cannot open"):
        read_votes(tmp_path / "absent.csv")


def test_another_encoding_is_read_when_named(save):
    votes = read_votes(save("zoë,1,1,1\n".encode("utf-16")), encoding="utf-16")

    assert list(votes.user_names.values()) == ["zoë"]


@pytest.mark.parametrize("note", ["plain", '"two\nlines"'])
def test_bad_rows_are_listed_by_line_and_the_rest_stand(save, note):
    good = f"1,2,3,4,{note}\n" + "1,3,3,4,\n" * 4
    bad = "\n1,4,n/a,4,\n#REF!,5,3,4,\n1,6,4,5,4,more\nTotal,,15\n"
    first = 8 + note.count("\n")

    votes = read_votes(save(f"user,item,rating,time,note\n{good}{bad}"))

    assert len(votes) == 5
    assert votes.user_names == {}
    assert votes.rejected == [
        (first, "the rating 'n/a' is not a number"),
        (first + 1, "the user '#REF!' is not an id"),
        (first + 2, "the row has more than 5 cells"),
        (first + 3, "the item is missing"),
    ]


def test_no_row_of_data_passes_for_a_title_or_a_header(save):
    votes = read_votes(save("1,2,3\n" + BODY + "user,item,1,5\n"))

    assert len(votes) == 4
    assert votes.rejected == [(1, "the time is missing")]


def test_names_get_stable_ids_and_numbers_keep_all_their_bits(save):
    votes = read_votes(save(f"Zoe\u0308\u00a0B,{2**63 - 1},1,1\nZoë B,12e34,1,2\n5,B00X,1,3\n"))

    assert votes.users.tolist() == [name_id("Zoë B"), name_id("Zoë B"), 5]
    assert votes.items[0] == 2**63 - 1
    assert sorted(votes.item_names.values()) == ["12e34", "B00X"]
    assert name_id("ann") == 5088345978781694418


def test_names_that_differ_only_in_case_are_pointed_out(save):
    votes = read_votes(save("bob,1,1,1\nBob,2,1,2\n"))

    assert len(votes.user_names) == 2
    assert "'bob' and 'Bob'" in votes.notes[0]


def test_equal_times_keep_the_order_of_the_file(save):
    votes = read_votes(save("".join(f"1,{item},1,{item % 2}\n" for item in range(100))))

    assert votes.items.tolist() == [*range(0, 100, 2), *range(1, 100, 2)]


def test_ratings_and_times_may_be_absent(save):
    votes = read_votes(save("user,item\n1,9\n1,8\n"))

    assert rows(votes) == [(1, 9, 1, 0), (1, 8, 1, 1)]
    assert not votes.timed
    assert len(votes.notes) == 2


def test_both_exports_keep_withdrawals_and_texts(save):
    header = ["tweet_id", "value", "voted_at", "source", "author_handle", "text", "url"]
    votes = [
        ["1800000000000000001", 1, "2024-03-15T10:00:00Z", "archive", "FakeYeti1", "a, b\nc", ""],
        ["1800000000000000002", 0, "2024-03-15T12:00:00.5+01:00", "protected", "", "", ""],
    ]
    as_json = {
        "format": "tweetrate-export",
        "version": 1,
        "member": {"username": "ann"},
        "votes": [dict(zip(header, vote, strict=True)) for vote in votes],
    }
    lines = [["member", *header], *(["ann", *vote] for vote in votes)]
    as_csv = "\r\n".join(",".join(f'"{cell}"' for cell in line) for line in lines)

    for path in save(as_csv), save(json.dumps(as_json), "export.json"):
        read, texts = read_votes(path), read_texts(path)
        assert read.items.tolist() == [1800000000000000001, 1800000000000000002]
        assert read.values.tolist() == [1, 0]
        assert (read.archived.tolist(), read.protected.tolist()) == ([True, False], [False, True])
        assert read.times.tolist() == [1710496800, 1710500400]
        assert list(read.user_names.values()) == ["ann"]
        assert texts.texts == ["a, b\nc", ""]
        assert texts.authors.tolist() == [name_id("FakeYeti1"), -1]


@pytest.mark.parametrize(
    "content",
    [
        'item,text,author,created\n1,"Up, Up (1999) Drama Short",,\n2,Down (2001) War,,\n',
        'movieId,title,genres\n1,"Up, Up (1999)",Drama|Short\n2,Down (2001),War\n',
        "1::Up, Up (1999)::Drama|Short\n2::Down (2001)::War\n",
        "1|Up, Up (1999) Drama Short|01-Jan-1999||x|0|1\n2|Down (2001) War|01-Jan-2001||x|1|0\n",
        "1\tUp, Up (1999) Drama Short\n2\tDown (2001) War\n",
    ],
)
def test_item_texts(save, content):
    texts = read_texts(save(content))

    assert texts.items.tolist() == [1, 2]
    assert texts.texts == ["Up, Up (1999) Drama Short", "Down (2001) War"]
    assert texts.authors.tolist() == [-1, -1]


@pytest.mark.parametrize(
    "content",
    [
        "user,followed\nann,2\n2,3\n",
        "followee;follower\n2;ann\n3;2\n",
        "ann 2\n2 3\n",
        "# A graph, directed\n# FromNodeId\tToNodeId\nann\t2\n2\t3\n",
    ],
)
def test_follows(save, content):
    follows = read_follows(save(content))

    assert follows.users.tolist() == [name_id("ann"), 2]
    assert follows.followed.tolist() == [2, 3]
    assert follows.names == {name_id("ann"): "ann"}


def test_reading_loads_no_compiler():
    code = "import sys, recommender.simulator.files; sys.exit('numba' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(not U_DATA.exists(), reason="MovieLens 100K is not in ../shared")
def test_movielens_has_the_thesis_count_of_likes():
    votes = read_votes(U_DATA)

    assert (len(votes), (votes.values > 0).sum()) == (100_000, 54_194)
