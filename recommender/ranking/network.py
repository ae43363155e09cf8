"""A small neural network, and its training.

Scoring a list with one costs a few matrix products, and the loss is free to compare a list's
tweets with each other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.workers import vector_kernel

# Signals are held to the range that training saw, give or take: beyond it nothing is known.
LIMIT = np.float32(5)
MOST_DECAY = 4.0


@dataclass(frozen=True)
class Network:
    """Rectified layers beside a linear shortcut.

    weights: the shortcut, then a matrix and a bias for each layer
    """

    centre: Floats
    scale: Floats
    weights: list[Floats]

    def __call__(self, signals: Floats) -> Floats:
        """(rows, signals) -> (rows, outputs)"""
        return _forward(self.weights, self.standard(signals))[-1]

    def standard(self, signals: Floats) -> Floats:
        if not signals.shape[1:] == self.centre.shape == self.scale.shape:
            raise ValueError(
                f"the network takes {len(self.centre)} signals, not {signals.shape[1]}"
            )
        standard = np.empty(signals.shape, np.float32)
        _standardise(signals, self.centre, self.scale, standard)
        return standard


@vector_kernel
def _standardise(signals: Floats, centre: Floats, scale: Floats, standard: Floats) -> None:
    for row in range(len(signals)):
        for at in range(len(centre)):
            standard[row, at] = min(max((signals[row, at] - centre[at]) * scale[at], -LIMIT), LIMIT)


class Batch(NamedTuple):
    """Rows of signals, and the loss's slope at each output as a function of the outputs."""

    signals: np.ndarray
    slope: Callable[[Floats], Floats]


class Schedule(NamedTuple):
    """prior: weight decay, shared out over the batches, so that less evidence moves weights less"""

    hidden: tuple[int, ...]
    epochs: int
    rate: float
    prior: float


def untrained(sample: Floats, outputs: int, plan: Schedule, rng: np.random.Generator) -> Network:
    """A network that gives zeros, with its inputs scaled to suit a sample of signals."""
    spread = sample.std(axis=0)
    # A signal that never varied, such as follows where nobody has any, is left out.
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.1), 0)
    weights = [np.zeros((sample.shape[1], outputs))]
    for inputs, width in pairwise((sample.shape[1], *plan.hidden, outputs)):
        weights += [rng.normal(0, inputs**-0.5, (inputs, width)), np.zeros(width)]
    weights[-2] *= 0
    arrays = [array.astype(np.float32) for array in (sample.mean(axis=0), scale, *weights)]
    return Network(arrays[0], arrays[1], arrays[2:])


def trained(
    network: Network, batches: Sequence[Batch], plan: Schedule, rng: np.random.Generator
) -> Network:
    """A copy of the network after AdamW, at a rate that falls to nothing."""
    flat = np.concatenate([weight.ravel() for weight in network.weights])
    parts = np.split(flat, np.cumsum([weight.size for weight in network.weights])[:-1])
    weights = [part.reshape(old.shape) for part, old in zip(parts, network.weights, strict=True)]
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    decay = min(plan.prior / len(batches), MOST_DECAY)
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(plan.epochs)])
    for step, at in enumerate(order.tolist(), 1):
        layers = _forward(weights, network.standard(batches[at].signals.astype(np.float32)))
        slope = _backward(weights, layers, batches[at].slope(layers[-1]))
        # The small terms keep idle weights' averages clear of slow, subnormal numbers.
        mean += 0.1 * (slope - mean) + 1e-20
        square += 0.01 * (slope * slope - square) + 1e-20
        rate = plan.rate * min(step / 20, 1) * (1 - (step - 1) / len(order))
        flat -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7) + decay * flat)
    return Network(network.centre, network.scale, weights)


def _forward(weights: list[Floats], signals: Floats) -> list[Floats]:
    layers = [signals]
    for at in range(1, len(weights), 2):
        layer = layers[-1] @ weights[at]
        layer += weights[at + 1]
        layers.append(np.maximum(layer, 0, out=layer) if at + 2 < len(weights) else layer)
    layers[-1] += signals @ weights[0]
    return layers


def _backward(weights: list[Floats], layers: list[Floats], slope: Floats) -> Floats:
    shortcut, slopes = layers[0].T @ slope, []
    ones = np.ones(len(slope), np.float32)
    for depth in range(len(layers) - 2, -1, -1):
        slopes += [ones @ slope, layers[depth].T @ slope]
        if depth:
            slope = np.dot(slope, weights[2 * depth + 1].T)
            slope *= layers[depth] > 0
    return np.concatenate([part.ravel() for part in (shortcut, *reversed(slopes))])
