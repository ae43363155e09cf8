"""The variants as plain statements over a table of votes, {(member, tweet): (value, time)}."""

import math

import numpy as np

from recommender.variants.minhash import clusters

TERMS = {
    "++": [(1, 1)],
    "--": [(-1, -1)],
    "++ --": [(1, 1), (-1, -1)],
    "++ +- -+": [(1, 1), (1, -1), (-1, 1)],
    "all": [(1, 1), (-1, -1), (1, -1), (-1, 1)],
}


def weight(time, now, config):
    step = config.interval_seconds or 1
    steps = now // step - time // step
    if config.alpha is not None:
        faded = math.exp(-config.alpha * steps)
    else:
        faded = 0.5 ** (steps * step / ((config.half_life_days or math.inf) * 86_400))
    return faded if faded > config.threshold else 0


def clustered(votes, now, config):
    """Each member's clusters, as votes. With p above 1 only for votes of equal weight."""
    groups, found = {}, {}
    for (member, tweet), (value, time) in sorted(votes.items(), key=lambda vote: vote[1][1]):
        if weight(time, now, config):
            interval = time // config.interval_seconds if config.interval_seconds else 0
            groups.setdefault((member, np.sign(value), interval), {})[tweet] = time
    size = {"p": config.minhash_p, "q": config.minhash_q, "seed": config.seed}
    for (member, sign, _), times in groups.items():
        made_by = {
            cluster: time for tweet, time in times.items() for cluster in clusters([tweet], **size)
        }
        for cluster in clusters(list(times), **size):
            found[member, cluster] = sign, made_by.get(cluster, max(times.values()))
    return found


def tables(votes, members, now, config):
    """Columns' ids, then values and weights, each (members, columns)."""
    columns = sorted({column for _, column in votes})
    values, weights = np.zeros((2, len(members), len(columns)))
    for (member, column), (value, time) in votes.items():
        place = members.index(member), columns.index(column)
        values[place], weights[place] = value, weight(time, now, config)
    return columns, values * (weights > 0), weights


def similarities(votes, members, now, config):
    votes = clustered(votes, now, config) if config.minhash else votes
    _, values, weights = tables(votes, members, now, config)
    voted = (values != 0) * 1.0
    if config.inverse_user_frequency:
        weights = weights * np.log(
            max(voted.any(axis=1).sum(), 1) / np.maximum(voted.sum(axis=0), 1)
        )
    if config.similarity == "pearson":
        means = values.sum(axis=1) / np.maximum(voted.sum(axis=1), 1)
        centred = weights * (values - means[:, None])
        total = _term(centred, centred, "cosine")
    else:
        side = {sign: weights * np.maximum(sign * values, 0) for sign in (1, -1)}
        total = sum(
            a * b * _term(side[a], side[b], config.similarity) for a, b in TERMS[config.signs]
        )
    if config.significance:
        total = total * np.minimum(voted @ voted.T / config.significance, 1)
    np.fill_diagonal(total, 0)
    return np.where(total > 1e-12, total, 0) ** config.case_amplification


def _term(mine, theirs, similarity):
    p, q, r = mine @ theirs.T, (mine**2).sum(axis=1)[:, None], (theirs**2).sum(axis=1)
    scale = q + r - p if similarity == "jaccard" else np.sqrt(q * r)
    return np.divide(p, scale, np.zeros_like(p), where=scale > 0)
