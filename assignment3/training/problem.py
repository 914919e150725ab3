"""What training needs to know of a problem. Atari has one `Problem` per game and recipe, and the lab has CartPole.

The command line lists the problems, so a subclass imports torch and its simulator only inside its methods.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from assignment3.plumbing.errors import UserError
from assignment3.training.settings import Changes, Settings

if TYPE_CHECKING:
    from torch import Tensor, nn

    from assignment3.atari.run import Memory, Outcome


class Simulator(Protocol):
    """The `Environment` of atari/run.py, with the two things more that the runner reads."""

    num_envs: int
    observations: Tensor  # what the games show before the first step

    def send(self, actions: np.ndarray) -> None:
        """Start one step of every game."""

    def receive(self) -> Outcome:
        """Wait for that step. The step after a game's last is no transition: it is marked `restarted`."""

    def current_score(self) -> float | None:
        """Return what a game scores at present, or None while it is too early to say."""


@dataclass(frozen=True, kw_only=True)
class Problem(ABC):
    """Something to train on, with one recipe for learning it."""

    name: str  # as in `train NAME`
    recipe: str  # stored in runs and checkpoints, so it never changes its meaning
    preset: str  # as in `--preset`
    defaults: Settings  # a subclass of Settings may add its own
    needs: tuple[str, ...] = ()  # questions that it uses, besides those of the DQN loop
    steps_per_row: int = 10_000  # of progress.csv
    replay_bytes_per_step: int = 0  # where that is enough to fill a laptop
    threads: int = 1  # the most that its network gains from
    can_use_gpu: bool = False  # its network moves observations to its own device
    reference_curves: tuple[Path, ...] = ()  # the progress.csv of each of the staff's runs

    @abstractmethod
    def make_simulator(self, settings: Settings, rng: np.random.Generator) -> Simulator:
        """Return `settings.num_envs` new games."""

    @abstractmethod
    def make_network(self, settings: Settings) -> nn.Module:
        """Return an untrained Q-network."""

    def make_learner(self, settings: Settings) -> nn.Module:
        """Return an untrained Q-network, with whatever it must know of the problem before it learns."""
        return self.make_network(settings)

    @abstractmethod
    def make_replay(self, settings: Settings, rng: np.random.Generator, network: nn.Module) -> Memory:
        """Return an empty replay. Unless it is a `SavedReplay`, a run that goes on after a stop fills it again."""

    @abstractmethod
    def play(self, network: nn.Module, seeds: Sequence[int], on_step: Callable[[], object]) -> list[float]:
        """Return the greedy policy's score in one game per seed. `on_step` may raise to give up."""

    def learned_rewards(self, rewards: np.ndarray) -> np.ndarray:
        """Return a step's rewards as replay stores them, which is what the Q-values predict."""
        return rewards

    def use_bfloat16(self, network: nn.Module) -> None:  # noqa: B027
        """Make a network compute in 16-bit numbers, if it is large enough to gain from that."""

    def choose_settings(self, changes: Changes) -> Settings:
        """Return the defaults with `changes` applied. A subclass refuses values that do not suit each other."""
        return replace(self.defaults, **changes)

    def with_recipe(self, recipe: str) -> Problem:
        """Return this problem under the recipe that a saved run or checkpoint names."""
        if recipe != self.recipe:
            raise UserError(f"This version has no recipe {recipe!r} for {self.name}. Update the course's code.")
        return self
