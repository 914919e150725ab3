"""Atari games on ale-py's native vector environment."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from ale_py import ALEInterface, LoggerMode
from ale_py.vector_env import AtariVectorEnv
from gymnasium.vector import AutoresetMode

from assignment3.atari.frames import FrameStacks
from assignment3.atari.records import Game, Recipe
from assignment3.atari.rom import openable_rom
from assignment3.atari.run import Outcome
from assignment3.plumbing.errors import UserError

STICKY_ACTIONS = 0.25  # Gymnasium's v5 rules; ale-py's own default is 0
RECENT_STEPS = 25_000  # over which the current score is measured
FEWEST_RALLIES = 20


def make_emulator(game: str, num_envs: int, sticky: float, **options: Any) -> AtariVectorEnv:
    """Return an emulator with the course's rules. `options` choose its pictures and threads."""
    ALEInterface.setLoggerMode(LoggerMode.Error)
    with openable_rom(game):
        return AtariVectorEnv(
            game,
            num_envs,
            repeat_action_probability=sticky,
            full_action_space=True,
            reward_clipping=False,  # the score is raw; replay clips
            autoreset_mode=AutoresetMode.NEXT_STEP,  # a game's last frame is seen, so truncation can bootstrap
            stack_num=1,
            **options,
        )


class Games:
    """Several games of one kind. An observation is (H, W, 4) uint8, with the newest frame last."""

    def __init__(
        self, game: Game, recipe: Recipe, seeds: Sequence[int], sticky: float = STICKY_ACTIONS, threads: int = 1
    ) -> None:
        self.game, self.num_envs = game, len(seeds)
        self.joystick = np.array([action.joystick for action in recipe.actions(game)])
        self.knob = np.full(self.num_envs, recipe.knob.get(game.name, 1), np.float32)
        self.scores: np.ndarray = np.zeros(self.num_envs)  # of the games in progress
        self.over = np.zeros(self.num_envs, bool)  # the last step ended the game
        self.frames = FrameStacks(game, recipe.view, self.num_envs)

        self._recent: deque[tuple[int, int]] = deque(maxlen=RECENT_STEPS // self.num_envs)  # points, and rallies
        self._waiting = False
        height, width = recipe.view.screen
        self._emulator = make_emulator(
            game.name,
            self.num_envs,
            sticky,
            img_height=height,
            img_width=width,
            num_threads=threads,
        )
        screens, info = self._emulator.reset(seed=np.array(seeds))
        self._lives = info["lives"]
        self.observations = self.frames.push(screens, np.ones(self.num_envs, bool))

    def send(self, actions: np.ndarray) -> None:
        """Start one step of every game. The emulator works on its own thread until `receive`."""
        # Each of these would hang the emulator.
        actions = np.asarray(actions)
        if self._waiting:
            raise UserError("send() was called twice without a receive() between.")
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise UserError(f"send() takes {self.num_envs} integers, not {actions.dtype} of shape {actions.shape}.")
        if actions.min() < 0 or actions.max() >= len(self.joystick):
            raise UserError(f"Actions run from 0 to {len(self.joystick) - 1}, but send() got {actions.tolist()}.")
        self._emulator.ale.send(self.joystick[actions], self.knob)
        self._waiting = True

    def receive(self) -> Outcome:
        """Wait for the step that `send` started."""
        if not self._waiting:
            raise UserError("receive() was called without a send() before it.")
        screens, rewards, game_over, timed_out, info = self._emulator.recv()
        self._waiting = False
        restarted, self.over = self.over, game_over | timed_out
        self.scores = np.where(restarted, 0, self.scores + rewards)

        # Play goes on after a lost life or a point in a duel, but the rally's value ends there.
        rally_over = rewards != 0 if self.game.duel else info["lives"] < self._lives
        terminated = (game_over | rally_over) & ~restarted
        self._lives = info["lives"]
        self._recent.append((int(rewards.sum()), int(terminated.sum())))
        self.observations = self.frames.push(screens, restarted)
        return Outcome(self.observations, rewards, terminated, restarted)

    def current_score(self) -> float | None:
        """Return what a whole game would score at the pace of the latest rallies.

        The scores of finished games would be old news: with many games at once, each takes a good part of a run.
        """
        points, rallies = sum(points for points, _ in self._recent), sum(rallies for _, rallies in self._recent)
        if rallies < FEWEST_RALLIES:
            return None
        # A duel ends when the weaker side has lost enough rallies, and it has lost `points` more than the other.
        lost = (rallies + abs(points)) / 2 if self.game.duel else rallies
        return points / lost * self.game.rallies


def measure_background(game: Game, recipe: Recipe) -> torch.Tensor:
    """Return the (H, W) median frame of a little random play."""
    games, rng, frames = Games(game, recipe, range(4)), np.random.default_rng(0), []
    for _ in range(250):
        games.send(rng.integers(len(games.joystick), size=games.num_envs))
        frames.append(games.receive().observations[..., -1])
    return torch.cat(frames).median(dim=0).values
