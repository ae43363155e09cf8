"""What the made-up community talks about."""

from typing import NamedTuple


class Topic(NamedTuple):
    word: str  # ends its authors' handles, and starts its site's name
    hashtags: list[str]
    things: list[str]  # singular, to follow "the", "my" or "this"
    pastimes: list[str]  # to follow "spent an hour"
    claims: list[str]  # whole clauses


def _topic(word: str, hashtags: str, *lists: str) -> Topic:
    return Topic(word, hashtags.split(), *(phrases.split(", ") for phrases in lists))


TOPICS = [
    _topic(
        "stars",
        "astronomy stargazing nightsky",
        "telescope, comet, star chart, nebula, lunar eclipse, meteor shower, eyepiece",
        "counting meteors, polishing a mirror, photographing Saturn, waiting for clouds to clear",
        "a dark sky beats a big lens, Jupiter never disappoints, the Moon is best at half",
    ),
    _topic(
        "code",
        "programming opensource debugging",
        "compiler, flaky test, pull request, stack trace, build script, regex, database index",
        "renaming variables, bisecting a bug, deleting dead code, reading the documentation",
        "it is always the cache, small commits save weekends, every bug was once a shortcut",
    ),
    _topic(
        "bakes",
        "baking sourdough breakfast",
        "rye loaf, starter, croissant, lemon tart, proofing basket, focaccia, cinnamon bun",
        "folding dough, laminating butter, scoring baguettes, watching the oven door",
        "cold dough is patient dough, scales beat cups, the crust is the whole point",
    ),
    _topic(
        "ball",
        "football matchday fiveaside",
        "free kick, offside trap, cup final, back four, penalty shootout, derby, late equaliser",
        "practising corners, rewatching the second half, arguing about tactics, marking the pitch",
        "midfield wins matches, a good keeper is half the team, two-nil is never safe",
    ),
    _topic(
        "tunes",
        "music synths nowplaying",
        "bass line, drum machine, chorus, demo tape, chord change, jazz trio, vinyl crate",
        "tuning oscillators, learning scales, mixing vocals, sampling the kitchen sink",
        "the rests matter most, every song needs a bridge, slow practice is fast practice",
    ),
    _topic(
        "grows",
        "gardening allotment seedswap",
        "tomato bed, compost heap, greenhouse, pear tree, seed tray, herb spiral, rain barrel",
        "pruning roses, potting seedlings, relocating slugs, spreading mulch",
        "good soil does the work, mint belongs in a pot, weeds are early volunteers",
    ),
    _topic(
        "books",
        "books amreading libraries",
        "first chapter, mystery novel, bookshop, translation, plot twist, anthology, footnote",
        "sorting bookshelves, rereading old poems, browsing the library, annotating margins",
        "short novels stay longest, the narrator is lying, a map improves any book",
    ),
    _topic(
        "bikes",
        "cycling bikecommute gravel",
        "derailleur, hill climb, cargo bike, gravel route, saddle, bike lane, tandem",
        "truing wheels, patching tubes, chasing a tailwind, cleaning the chain",
        "wider tyres are faster, the headwind always turns with you, mudguards are freedom",
    ),
    _topic(
        "films",
        "cinema movienight animation",
        "opening shot, sequel, soundtrack, silent comedy, storyboard, matinee, final scene",
        "editing a trailer, ranking heist movies, writing subtitles, animating one second",
        "ninety minutes is plenty, puppets age better than pixels, sound is half the picture",
    ),
    _topic(
        "birds",
        "birding wildlife dawnchorus",
        "heron, nest box, kingfisher, field guide, barn owl, bird feeder, marsh hide",
        "counting starlings, recording birdsong, following a woodpecker, sketching gulls",
        "ears find more than binoculars, crows remember everything, no sparrow is ordinary",
    ),
    _topic(
        "games",
        "boardgames puzzles gamedev",
        "rulebook, boss level, chess opening, dice tower, crossword, card deck, tutorial",
        "painting miniatures, testing a prototype, solving endgames, shuffling tiles",
        "simple rules make deep games, losing teaches faster, nobody reads the tutorial",
    ),
    _topic(
        "rails",
        "trains transit nighttrain",
        "sleeper train, timetable, tram stop, viaduct, signal box, branch line, dining car",
        "planning connections, redrawing the metro map, riding the loop, spotting locomotives",
        "frequency beats speed, every town deserves a station, window seats cure most things",
    ),
    _topic(
        "maths",
        "maths geometry statistics",
        "proof, prime gap, scatter plot, counterexample, tiling, lemma, random walk",
        "folding polyhedra, checking a conjecture, untangling knots, labelling axes",
        "small cases tell all, averages hide the story, good notation does half the thinking",
    ),
    _topic(
        "brews",
        "coffee tea espresso",
        "grinder, espresso shot, oolong, kettle, light roast, teapot, paper filter",
        "roasting beans, steaming milk, tasting green teas, descaling the machine",
        "water is the main ingredient, decaf deserves respect, the second steep is best",
    ),
    _topic(
        "past",
        "history archaeology oldmaps",
        "mosaic, clay tablet, shipwreck, parish map, bronze coin, city wall, manuscript",
        "deciphering ledgers, washing pottery, tracing a lost canal, cataloguing postcards",
        "rubbish heaps never lie, people always complained about prices, ruins were once new",
    ),
    _topic(
        "makes",
        "woodworking repair knitting",
        "dovetail, workbench, wool jumper, oak stool, sewing machine, chisel, broken radio",
        "sanding a drawer, darning socks, sharpening planes, sorting screws",
        "nobody owns enough clamps, visible mending is best, the jig takes longer than the job",
    ),
    _topic(
        "hikes",
        "hiking mountains camping",
        "ridge path, tent, summit cairn, compass, mountain hut, waterfall, rucksack",
        "drying boots, reading contours, crossing the moor, looking for the trail",
        "dry socks fix morale, the top is only halfway, early starts pay twice",
    ),
    _topic(
        "fonts",
        "design typography sketchbook",
        "typeface, ampersand, poster, colour palette, ink drawing, page grid, shop sign",
        "kerning a headline, mixing inks, drawing letters, nudging one pixel",
        "white space is not empty, two fonts are enough, legible is beautiful",
    ),
    _topic(
        "volts",
        "energy solar climate",
        "heat pump, solar roof, wind turbine, battery, smart meter, tide mill, loft insulation",
        "sealing draughts, charting kilowatts, bleeding radiators, wiring an inverter",
        "insulation is underrated, shade trees are infrastructure, windy nights are cheap",
    ),
    _topic(
        "pets",
        "cats dogs rescuepets",
        "kitten, greyhound, scratching post, puppy class, tortoise, squeaky toy, cat flap",
        "teaching a beagle to sit, brushing the cat, hiding treats, building a rabbit maze",
        "the box beats the toy, old dogs learn plenty, the sofa was never ours",
    ),
]
