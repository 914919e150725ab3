"""What your `train` and `learn` are given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from torch import Tensor, nn
from torch.optim import Optimizer


@dataclass(frozen=True)
class Batch:
    """B transitions drawn from replay."""

    observations: Tensor  # (B, ...) s, ready for a network
    actions: Tensor  # (B,) int64
    rewards: Tensor  # (B,) float, the discounted sum of the rewards between s and s'
    next_observations: Tensor  # (B, ...) s', which may be several steps after s
    terminated: Tensor  # (B,) bool, True where nothing follows s'
    discounts: Tensor  # (B,) float, gamma to the power of the number of steps from s to s'
    slots: np.ndarray  # (B,) where replay keeps each transition


@dataclass(frozen=True)
class Outcome:
    """What one action did in each of N games. Your loop needs only `observations`."""

    observations: Tensor  # (N, ...) what each game shows now
    rewards: np.ndarray  # (N,) points scored
    terminated: np.ndarray  # (N,) bool, True where no value carries over, such as at a lost life
    restarted: np.ndarray  # (N,) bool, True where the game was over, and this step began a new one


class Environment(Protocol):
    """N games that move together. One that ends starts again by itself."""

    num_envs: int

    def send(self, actions: np.ndarray) -> None:
        """Start one step of every game, and return at once."""

    def receive(self) -> Outcome:
        """Wait for the step that `send` started."""


class Memory(Protocol):
    """The replay memory."""

    def add(self, observations: Tensor, actions: np.ndarray, outcome: Outcome) -> None:
        """Store one step of every game: what the agent saw, what it did, and what came of it."""

    def sample(self) -> Batch:
        """Draw a batch."""

    def set_priorities(self, batch: Batch, td_errors: Tensor) -> None:
        """Record how surprising a batch was, so that surprises are drawn more often."""


@dataclass(slots=True)
class Run:
    """A training run. Whatever must outlive one call of `train` is kept here."""

    env: Environment
    replay: Memory
    online: nn.Module  # observations (N, ...) -> Q-values (N, A)
    target: nn.Module
    optimizer: Optimizer
    explore: Callable[[Tensor, int], np.ndarray]  # (Q-values, step) -> actions; uses your part 2
    learn: Callable[[nn.Module, nn.Module, Optimizer, Batch], Tensor]  # uses your 5.4
    sync: Callable[[nn.Module, nn.Module], None]  # your 5.3
    warmup_steps: int  # steps to store before the first update
    sync_every: int  # updates from one sync to the next

    # Your loop keeps these three up to date.
    observations: Tensor  # what the games show now
    step: int = 0  # steps played so far, counting every game
    updates: int = 0  # gradient steps taken so far
