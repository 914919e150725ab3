"""A paddle game plays nearly the same in a mirror, or a pixel to the side: that is free experience."""

from dataclasses import replace

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from assignment3.atari.records import STACK
from assignment3.atari.run import Batch

MIRRORED_MOVE = torch.tensor([0, 2, 1])  # stay, the other way, one way


class MirrorAndShift:
    """Mirrors half of the batches along the paddle's line, and shifts each by up to one pixel."""

    def __init__(self, network: nn.Module, rng: np.random.Generator) -> None:
        self.network, self.rng = network, rng

    def __call__(self, batch: Batch) -> Batch:
        mirror, shift = bool(self.rng.integers(2)), int(self.rng.integers(-1, 2))
        rows = np.arange(batch.observations.shape[1])
        rows = np.roll(rows[::-1] if mirror else rows, shift)

        # The network subtracts the background, so only what differs from it may move.
        background = self.network.get_buffer("background").numpy(force=True).astype(np.uint8)
        background = np.repeat(background[..., None], STACK, axis=-1)
        lighter, darker = cv2.subtract(background, background[rows]), cv2.subtract(background[rows], background)

        def move(observations: Tensor) -> Tensor:
            moved = observations.numpy().take(rows, axis=1)
            if lighter.any():
                np.maximum(moved, darker, out=moved)  # bytes would wrap around
                np.minimum(moved, 255 - lighter, out=moved)
                moved += lighter - darker
            return torch.from_numpy(moved)

        return replace(
            batch,
            observations=move(batch.observations),
            next_observations=move(batch.next_observations),
            actions=MIRRORED_MOVE[batch.actions] if mirror else batch.actions,
        )
