"""Made-up names and tweets. Links go to domains that are reserved for examples."""

from random import Random

from .topics import Topic

DOMAINS = ("example.com", "example.org", "example.net")
HASHTAG_SHARE = 0.4

# At most five letters each, so that a handle has room for two words and a number.
QUALITIES = (
    "Fake", "Faux", "Mock", "Toy", "Paper", "Dummy", "Demo", "Felt", "Tin", "Clay", "Foam", "Wax",
)  # fmt: skip
CREATURES = (
    "Yeti", "Gnome", "Robot", "Pixie", "Golem", "Troll", "Elf", "Ogre", "Imp", "Ghost", "Dodo",
    "Hydra", "Genie", "Nymph", "Alien", "Wyrm",
)  # fmt: skip
FILLERS = {
    "place": (
        "Nowhereton", "Upper Figment", "Port Pretend", "Fiblington", "Little Makebelieve",
        "Mount Maybe", "Fableford", "East Hearsay", "Lake Suppose", "Old Daydream",
    ),
    "while": (
        "an hour", "all morning", "the weekend", "three evenings", "my lunch break", "a rainy day",
        "far too long", "half the night",
    ),
    "count": ("three", "four", "five", "seven", "nine", "twelve"),
    "praise": (
        "splendid", "underrated", "stubborn", "delightful", "baffling", "tiny", "magnificent",
        "peculiar", "humble", "ambitious",
    ),
    "ending": (
        "No regrets.", "Would do it again.", "More tomorrow.", "Send snacks.", "Worth it.",
        "Ask me anything.", "Still smiling.", "Notes to follow.", "Who knew?",
    ),
}  # fmt: skip
REMARKS = (
    "Spent {while} {pastime}. {ending}",
    "Unpopular opinion: {claim}.",
    "After {count} years of {pastime}, all I know is that {claim}.",
    "The {thing} in {place} is even more {praise} than they say.",
    "Today I learned that {claim}. Thank you, {praise} {thing}.",
    "Is it just me, or is the {thing} more {praise} than the {other}?",
    "Meant to see about the {thing}. Ended up {pastime} instead. {ending}",
    "Greetings from {place}, where everybody is {pastime} and {claim}.",
    "Day {count} of {pastime}. The {thing} remains {praise}.",
    "Came for the {thing}, stayed for the {other}. {ending}",
    "Does anybody near {place} know a lot about {pastime}? Asking for my {thing}.",
    "A reminder that {claim}, however {praise} your {thing} may be.",
    "Nobody warned me that one {praise} {thing} leads to {count} more.",
    "The {place} club spent {while} {pastime}. Their verdict: {claim}.",
    "You may keep one: the {thing} or the {other}. Choose carefully.",
    "I used to doubt that {claim}. Then I met this {thing}.",
)
HEADLINES = (
    "New post: {count} things that {pastime} taught me.",
    "A long read on the {praise} {thing} of {place}.",
    "Why {claim}, in {count} pictures.",
    "The beginner's guide to {pastime} that I wish I'd had.",
    "How {place} fell in love with its {thing}.",
    "From {thing} to {other}: a short and {praise} history.",
)
ECHOES = (
    "Everybody in {place} is passing this around.",
    "Read this, then spent {while} {pastime}.",
    "More proof that {claim}.",
    "A {praise} piece. {ending}",
)


def identity(number: int, topic: Topic | None, random: Random) -> tuple[str, str]:
    """A handle of at most 15 characters, which `number` makes unique, and a display name."""
    words = [random.choice(QUALITIES), topic.word.title() if topic else random.choice(CREATURES)]
    return "".join(words)[: 15 - len(str(number))] + str(number), " ".join(words)


def remark(topic: Topic, random: Random) -> str:
    return _sentence(REMARKS, topic, random)


def story(number: int, topic: Topic, random: Random) -> tuple[str, str]:
    """A tweet that introduces a new link, and that link."""
    link = f"https://{topic.word}.{random.choice(DOMAINS)}/story/{number}"
    return f"{_sentence(HEADLINES, topic, random)} {link}", link


def echo(link: str, topic: Topic, random: Random) -> str:
    return f"{_sentence(ECHOES, topic, random)} {link}"


class _Blanks:
    """Draws a word for a blank only when a sentence has that blank."""

    def __init__(self, topic: Topic, random: Random) -> None:
        first = random.randrange(len(topic.things))
        second = first - random.randrange(1, len(topic.things))
        self.random = random
        self.choices = {
            "thing": [topic.things[first]],
            "other": [topic.things[second]],
            "pastime": topic.pastimes,
            "claim": topic.claims,
        }

    def __getitem__(self, blank: str) -> str:
        return self.random.choice(self.choices.get(blank) or FILLERS[blank])


def _sentence(patterns: tuple[str, ...], topic: Topic, random: Random) -> str:
    text = random.choice(patterns).format_map(_Blanks(topic, random))
    for vowel in "aeiou":
        text = text.replace(f"A {vowel}", f"An {vowel}")
    if random.random() < HASHTAG_SHARE:
        return f"{text} #{random.choice(topic.hashtags)}"
    return text
