"""What the attention network is told: a row for each voter of a member's circle."""

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.ranking import habits
from recommender.ranking.circle import VIEWS
from recommender.ranking.covoters import TRAITS
from recommender.ranking.outlook import Outlook
from recommender.rows import Rows
from recommender.workers import vector_kernel

# A voter's traits, the same as shares of the circle's highest, and their totals of each view.
SHARES, TOTALS = TRAITS, 2 * TRAITS
SIZE, SILENCE, ACCORD, PLACE, HABITS = range(TOTALS + 2 * VIEWS, TOTALS + 2 * VIEWS + 5)
_HABITS = np.array([habits.VOTES, habits.AGES, habits.AGES + 2, habits.MEANS, habits.MEANS + 2])


def voter_signals(outlook: Outlook, totals: Floats) -> Floats:
    """totals: from `Circle.totals`"""
    moment, (members, traits, *_), shared = outlook.moment, outlook.covoters, outlook.circle.shared
    table = np.ones((len(members), HABITS + len(_HABITS)), np.float32)
    _measure(moment.by_member, members, traits, totals, moment.now, table)
    np.log(table, out=table)
    _accord(shared, outlook.signs, table)
    table[:, HABITS:] = outlook.habits.take(_HABITS)
    return table


@vector_kernel
def _measure(
    by_member: Rows, members: Indices, traits: Floats, totals: Floats, now: int, table: Floats
) -> None:
    """Fill the columns that matter by their ratios, each with a floor under which all are alike."""
    for trait in range(TRAITS):
        highest = 0.0
        for row in range(len(members)):
            highest = max(highest, traits[row, trait])
        for row in range(len(members)):
            table[row, trait] = traits[row, trait] + 0.01
            table[row, SHARES + trait] = traits[row, trait] / (highest + 1e-6) + 0.02
    for row in range(len(members)):
        for side in range(2):
            for view in range(VIEWS):
                table[row, TOTALS + side * VIEWS + view] = totals[row, side, view] + 0.02
        end = by_member.end[members[row]]
        table[row, SIZE] = end - by_member.start[members[row]]
        table[row, SILENCE] = max(now - by_member.entries[end - 1].time, 0) + 30
        table[row, PLACE] = row + 1


@vector_kernel
def _accord(shared: Floats, signs: Floats, table: Floats) -> None:
    for row in range(len(shared)):
        alike = both = np.float32(0)
        for at in range(len(signs)):
            alike += shared[row, at] * signs[at]
            both += abs(shared[row, at])
        table[row, ACCORD] = alike / (both + 3)
