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

        def move(picture: np.ndarray) -> np.ndarray:
            picture = cv2.flip(picture, 1) if mirror else picture
            return np.roll(picture, shift, axis=1) if shift else picture

        # The network subtracts the background, so only what differs from it may move.
        moved = move(self.background)
        copies = (len(batch.actions), 1, 1)
        lighter = np.tile(cv2.subtract(self.background, moved), copies)
        darker = np.tile(cv2.subtract(moved, self.background), copies)

        def augment(observations: torch.Tensor) -> torch.Tensor:
            picture = move(observations.numpy().reshape(lighter.shape))
            return torch.from_numpy(cv2.subtract(cv2.add(picture, lighter), darker)).view(observations.shape)

        return replace(
            batch,
            observations=augment(batch.observations),
            next_observations=augment(batch.next_observations),
            actions=self.mirrored_action[batch.actions] if mirror else batch.actions,
        )
