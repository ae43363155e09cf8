"""The community's top tweets, gathered into stories by the link that they share."""

from dataclasses import dataclass, field

from recommender import terms
from tweetrate.feed.models import CommunityList
from tweetrate.feed.packing import ranking_unpack
from tweetrate.feed.selectors import Card, Place, cards_for
from tweetrate.ratings.models import likes_shown

MOST_STORIES = 50


@dataclass
class Story:
    lead: Card
    # Of all its tweets in the period. A count under the floor adds nothing, or a sum would tell it.
    likes: int
    # A link may be one member's claim, so these stay in sight.
    others: list[Card] = field(default_factory=list)


def top_stories(member_id: int, period: CommunityList.Name) -> list[Story]:
    """The most liked first. Those under the floor follow by age, which tells nothing of counts."""
    packed = CommunityList.objects.filter(name=period).values_list("entries", flat=True).first()
    ranking = ranking_unpack(packed)
    stored = dict(zip(ranking.tweets.tolist(), map(int, ranking.scores), strict=True))
    # A like may have been withdrawn since the list was stored.
    counted = [
        (likes_shown(min(stored[card.id], card.likes or 0)) or 0, card)
        for card in cards_for(member_id, list(stored), Place.TOP)
    ]
    stories: list[Story] = []
    by_link: dict[str, Story] = {}
    for likes, card in sorted(counted, key=lambda pair: (pair[0], pair[1].id), reverse=True):
        keys = [terms.link_key(link) for link in card.links or terms.links(card.text)]
        if story := next((by_link[key] for key in keys if key in by_link), None):
            story.others.append(card)
            story.likes += likes
        else:
            stories.append(Story(card, likes))
            by_link.update(dict.fromkeys(keys, stories[-1]))
    return sorted(stories, key=lambda story: -story.likes)[:MOST_STORIES]
