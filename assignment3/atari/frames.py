"""From the emulator's grey screens to a network's observations."""

import cv2
import numpy as np
import torch

from assignment3.atari.records import STACK, Game, View

CONSOLE_ROWS = 210


class FrameStacks:
    """The last four frames of each of several games."""

    def __init__(self, game: Game, view: View, num_envs: int) -> None:
        self.view, self.turned = view, view.playfield_only and game.sideways
        rows = game.playfield if view.playfield_only else range(CONSOLE_ROWS)
        self._rows = slice(rows.start * view.screen[0] // CONSOLE_ROWS, rows.stop * view.screen[0] // CONSOLE_ROWS)
        self._stacks = np.zeros((num_envs, view.size, view.size), "<u4")

    def push(self, screens: np.ndarray, restarted: np.ndarray) -> torch.Tensor:
        """Add a screen for each game, and return (N, H, W, 4) uint8 observations, with the newest frame last."""
        # A pixel's four frames are the four bytes of one integer, so one shift drops the oldest.
        frames = self._shrink(screens).astype("<u4", order="C")
        self._stacks = (self._stacks >> 8) | (frames << 24)
        self._stacks[restarted] = frames[restarted] * 0x01010101
        return torch.from_numpy(self._stacks.view(np.uint8).reshape(*frames.shape, STACK))

    def _shrink(self, screens: np.ndarray) -> np.ndarray:
        size = self.view.size
        column = screens[:, 0, self._rows].reshape(-1, screens.shape[-1])  # one resize serves every game
        frames = cv2.resize(column, (size, size * len(screens)), interpolation=cv2.INTER_AREA).reshape(-1, size, size)
        return frames.transpose(0, 2, 1) if self.turned else frames
