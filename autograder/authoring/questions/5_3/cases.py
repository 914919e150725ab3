"""Inputs for question 5.3."""

from collections.abc import Iterator

from numpy.random import Generator

from assignment3.checks.cases import Case
from autograder.authoring.shared_cases import image_networks, networks


def cases(rng: Generator) -> Iterator[Case]:
    yield Case("sync_target", "a separate copy", "one layer", networks(rng, 1, 2))
    yield Case("sync_target", "a separate copy", "two layers", networks(rng, 2, 2, 3))
    label = "a network for images: a convolution inside other layers, a LayerNorm, and a weight that is in no layer"
    yield Case("sync_target", "a separate copy", label, image_networks(rng) | {"frozen": True}, traits=["nested"])
