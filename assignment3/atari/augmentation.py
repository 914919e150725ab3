"""Breakout plays the same in a mirror, and nearly the same a pixel to the side: that is free experience."""

from dataclasses import replace

import cv2
import numpy as np
import torch

from assignment3.atari.architectures import STACK
from assignment3.atari.run import Batch


class MirrorAndShift:
    """Mirrors half of the batches, and shifts each by up to one pixel."""

    def __init__(self, background: torch.Tensor, action_names: list[str], rng: np.random.Generator) -> None:
        self.rng = rng
        self.background = np.repeat(background.numpy(force=True).astype(np.uint8)[..., None], STACK, axis=-1)
        opposite = {"left": "right", "right": "left"}
        self.mirrored_action = torch.tensor([action_names.index(opposite.get(name, name)) for name in action_names])

    def __call__(self, batch: Batch) -> Batch:
        mirror, shift = bool(self.rng.integers(2)), int(self.rng.integers(-1, 2))
        # Breakout is seen on its side, so the paddle moves from row to row.
        rows = np.roll(np.arange(len(self.background))[:: -1 if mirror else 1], shift)

        # The network subtracts the background, so only what differs from it may move.
        lighter = cv2.subtract(self.background, self.background[rows])
        darker = cv2.subtract(self.background[rows], self.background)

        def augment(observations: torch.Tensor) -> torch.Tensor:
            moved = observations.numpy().take(rows, axis=1)
            np.maximum(moved, darker, out=moved)  # bytes would wrap around
            np.minimum(moved, 255 - lighter, out=moved)
            moved += lighter - darker
            return torch.from_numpy(moved)

        return replace(
            batch,
            observations=augment(batch.observations),
            next_observations=augment(batch.next_observations),
            actions=self.mirrored_action[batch.actions] if mirror else batch.actions,
        )
