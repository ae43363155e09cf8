"""What a member would read on a page."""

import re
from html import unescape

from django.utils.html import strip_tags


def tweets(response):
    assert response.status_code == 200
    return [int(one) for one in re.findall(r'data-tweet="(\d+)"', response.text)]


def words(response):
    main = response.text.partition("<main")[2]
    return " ".join(unescape(strip_tags(f"<main{main}")).split())


def next_query(response):
    link = re.search(r'rel="next" href="([^"]+)"', response.text)
    return link and unescape(link[1])


def all_tweets(client, path, **query):
    """The tweets of every page of a list."""
    response = client.get(path, query)
    found = tweets(response)
    while more := next_query(response):
        response = client.get(path + more)
        found += tweets(response)
    return found
