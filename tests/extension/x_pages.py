"""Made-up posts in the markup and JSON of X's two web clients, cut down to what matters."""

from dataclasses import dataclass
from html import escape

STYLE = """
body { margin: 0 auto; max-width: 600px; font: 15px/20px sans-serif; color: #0f1419 }
[data-theme=dark] body { background: #000; color: #e7e9ea }
article { position: relative; display: flex; flex-direction: column; gap: 6px; padding: 12px 16px;
  border-bottom: 1px solid #8884 }
a, button { color: inherit; font: inherit; text-decoration: none; background: none; border: 0 }
[role=group] { display: flex; justify-content: space-between; height: 20px; color: #71767b }
[data-href] { position: relative }
[data-href] > a { position: absolute; inset: 0; z-index: 1 }
"""


@dataclass
class Post:
    id: int
    text: str = "Plain words"
    handle: str = "writer"
    protected: bool = False
    ad: bool = False
    reposter: str = ""
    quote: "Post | None" = None

    @property
    def path(self):
        return f"/{self.handle}/status/{self.id}"


def page(*rows, theme="light", signed_in="", direction="ltr"):
    profile = f'<a data-testid="AppTabBar_Profile_Link" href="/{signed_in}">Profil</a>'
    return f"""<!doctype html><html data-theme="{theme}" dir="{direction}" lang="de">
        <meta charset="utf-8"><title>X</title><style>{STYLE}</style>
        <nav>{profile if signed_in else ""}</nav><main>{"".join(rows)}</main></html>"""


def classic(post):
    dated = f'<a href="{post.path}"><time datetime="2026-05-01T12:00:00.000Z">1. Mai</time></a>'
    social = f'<a href="/{post.reposter}"><span data-testid="socialContext">Repostet</span></a>'
    article = f"""<article data-testid="tweet">{social if post.reposter else ""}
        {_classic_body(post, "Anzeige" if post.ad else dated)}
        {_classic_quote(post.quote) if post.quote else ""}
        <div>{classic_actions(post)}</div></article>"""
    if post.ad:
        article = f'<div data-testid="placementTracking">{article}</div>'
    return f'<div data-testid="cellInnerDiv">{article}</div>'


def _classic_body(post, dated):
    lock = '<svg data-testid="icon-lock" width="8" height="8"></svg>' if post.protected else ""
    return f"""<div data-testid="UserAvatar-Container-{post.handle}"></div>
        <div data-testid="User-Name">
          <a href="/{post.handle}"><b>{post.handle.title()}</b>{lock}</a> {dated}</div>
        <div data-testid="tweetText" dir="auto">{escape(post.text)}</div>"""


def _classic_quote(post):
    return f"""<div role="link">{_classic_body(post, "<time>2. Mai</time>")}
        <a href="{post.path}/photo/1"><img src="https://pbs.twimg.com/media/quoted"></a></div>"""


def classic_actions(post):
    return f"""<div role="group"><button data-testid="reply">Antworten</button>
        <button data-testid="retweet" aria-label="1.204 Reposts. Reposten">1,2 Tsd.</button>
        <button data-testid="like">Herz</button><a href="{post.path}/analytics">Aufrufe</a></div>"""


def photo_viewer(post):
    return f"""<div role="dialog" style="background: #000"><div data-testid="tweet"></div>
        <div>{classic_actions(post)}</div></div>"""


def xweb(post, *, quoted=False):
    actions = f"""<div><div role="group">
        <div data-engagement-action="reply">
          <a href="/compose/post?in_reply_to={post.id}">Antworten</a></div>
        <div data-engagement-action="retweet"><button aria-label="7 Reposts">7</button></div>
        <div data-engagement-action="like"><button>Herz</button></div></div></div>"""
    dated = "Anzeige" if post.ad else f'<a href="{post.path}">9 Std.</a>'
    return f"""<div role="link" data-href="{post.path}"><a href="{post.path}" tabindex="-1"></a>
        <article><div>
          <a href="/{post.handle}"><span class="x-avatar"><img alt="@{post.handle}" hidden></span>
          </a><a href="/{post.handle}"><b dir="auto">{post.handle.title()}</b></a> {dated}</div>
        <div dir="auto" class="whitespace-pre-wrap">{escape(post.text)}<button>Mehr</button></div>
        {xweb(post.quote, quoted=True) if post.quote else ""}{"" if quoted else actions}
        </article></div>"""


def account_id(handle):
    return str(int(handle[:8].replace("_", "0"), 36))


def user_json(handle, *, protected=False, tweets=12):
    return {
        "__typename": "User",
        "rest_id": account_id(handle),
        "core": {"screen_name": handle, "name": handle.title()},
        "privacy": {"protected": protected},
        "tweet_counts": {"tweets": tweets},
    }


def _tweet_json(tweet_id, handle, protected=False, **fields):
    author = {"user_results": {"result": user_json(handle, protected=protected)}}
    return {"__typename": "Tweet", "rest_id": str(tweet_id), "core": author, **fields}


def classic_json(post, legacy=None, **fields):
    """A timeline's row."""
    legacy = {"full_text": escape(post.text, quote=False), "retweet_count": 1204, **(legacy or {})}
    tweet = _tweet_json(post.id, post.handle, post.protected, legacy=legacy, **fields)
    if post.reposter:
        legacy = {"full_text": "RT @…", "retweeted_status_result": {"result": tweet}}
        tweet = _tweet_json(post.id + 500, post.reposter, legacy=legacy)
    row = {"tweet_results": {"result": tweet}, "promotedMetadata": {} if post.ad else None}
    return {"content": {"itemContent": row}}


def xweb_json(post, **fields):
    details = {"full_text": post.text, "created_at_ms": 1777636800000}
    tweet = _tweet_json(post.id, post.handle, post.protected, details=details, **fields)
    if post.reposter:
        legacy = {"retweeted_status_results": {"result": tweet}}
        tweet = _tweet_json(post.id + 500, post.reposter, legacy=legacy)
    row = {"tweet_results": {"result": tweet}, "promoted_metadata": {} if post.ad else None}
    return {"content": {"content": row}}


def user_row(handle, **fields):
    return {"content": {"itemContent": {"user_results": {"result": user_json(handle, **fields)}}}}


def timeline(*rows):
    return {"data": {"home": {"instructions": [{"entries": list(rows)}]}}}


def relay_records(node, records):
    """Spread nested JSON over `records` as Relay does, and return the link to its top."""
    key = f"client:{len(records)}"
    records[key] = record = {"__id": key}
    for name, value in node.items():
        record[name] = relay_records(value, records) if isinstance(value, dict) else value
    return {"__ref": key}
