import json
from pathlib import Path

import pytest

from recommender import terms

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/terms.json").read_text("utf-8"))


@pytest.mark.parametrize("case", VECTORS["extract"])
def test_extract(case):
    assert terms.extract(case["text"]) == case["terms"]


@pytest.mark.parametrize("case", VECTORS["has_phrase"])
def test_has_phrase(case):
    assert terms.has_phrase(case["text"], case["phrase"]) is case["found"]


def test_the_vectors_list_every_stop_word():
    assert set(VECTORS["stop_words"].split()) == terms.STOP_WORDS


def test_links_keep_their_case_and_lose_the_sentences_punctuation():
    text = "See (HTTPS://example.com/A?b=C), or https://t.co/xY."

    assert terms.links(text) == ["HTTPS://example.com/A?b=C", "https://t.co/xY"]


def test_the_spellings_of_one_address_share_a_key():
    plain = terms.link_key("https://example.com/story?id=7&page=2")

    assert terms.link_key("http://WWW.example.com/story/?page=2&id=7&utm_source=x#top") == plain
    assert terms.link_key("https://example.com/story?id=8&page=2") != plain
    assert terms.link_key("https://example.com/Story?id=7&page=2") != plain
