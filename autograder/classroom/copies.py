"""Finds checkpoints that are the same or nearly the same. It cannot show who trained one.

Two runs from different seeds order their hidden units differently, so their weights are uncorrelated
however alike they play. A copy stays correlated through re-saving, rounding, scaling and noise.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import safetensors.numpy

SKETCH_SIZE = 2048
SIMILAR = 0.5  # docs/measurements.md has the figures on either side of this


@dataclass(frozen=True)
class Sketch:
    """A small, fixed sample of one checkpoint's weights."""

    owner: str
    game: str
    layer_size: int  # tells the networks apart
    sample: np.ndarray  # centred, and of length 1


def sketch(owner: str, game: str, checkpoint: bytes) -> Sketch:
    """Return the sketch of a checkpoint that is known to load."""
    weights = safetensors.numpy.load(checkpoint)["dense.weight"].ravel()
    sample = weights[np.random.default_rng(0).choice(len(weights), SKETCH_SIZE, replace=False)].astype(float)
    sample -= sample.mean()
    return Sketch(owner, game, len(weights), (sample / (np.linalg.norm(sample) or 1)).astype(np.float32))


def similar_pairs(sketches: list[Sketch]) -> Iterator[tuple[Sketch, Sketch, float]]:
    """Yield each pair of alike checkpoints, with their correlation."""
    for index, first in enumerate(sketches):
        for second in sketches[index + 1 :]:
            if (first.game, first.layer_size) == (second.game, second.layer_size):
                correlation = float(first.sample @ second.sample)
                if correlation >= SIMILAR:
                    yield first, second, correlation
