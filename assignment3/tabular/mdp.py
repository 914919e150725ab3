"""A finite Markov decision process, and one step of experience in it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class MDP:
    """A model with S states and A actions. Each array is indexed [s, a, s']."""

    transitions: np.ndarray  # (S, A, S) float, the probability of landing in s'
    rewards: np.ndarray  # (S, A, S) float, the reward for that landing
    terminated: np.ndarray  # (S, A, S) bool, True where that landing ends the episode
    gamma: float

    def __post_init__(self) -> None:
        shape = self.transitions.shape
        if len(shape) != 3 or shape[0] != shape[2] or not shape == self.rewards.shape == self.terminated.shape:
            raise ValueError("transitions, rewards and terminated must all have shape (S, A, S).")
        if (self.transitions < 0).any() or not np.allclose(self.transitions.sum(axis=2), 1):
            raise ValueError("Each transitions[s, a] must be probabilities that sum to 1.")
        if self.terminated.dtype != bool:
            raise ValueError("terminated must be a bool array.")
        if not 0 <= self.gamma <= 1:
            raise ValueError("gamma must be from 0 to 1.")
        for name in ("transitions", "rewards"):  # a table made like an integer one would drop its fractions
            object.__setattr__(self, name, np.asarray(getattr(self, name), float))

    @property
    def num_states(self) -> int:
        """S."""
        return int(self.transitions.shape[0])

    @property
    def num_actions(self) -> int:
        """A."""
        return int(self.transitions.shape[1])


@dataclass(frozen=True)
class Transition:
    """One step of experience."""

    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool  # True where nothing follows. A time limit does not count.
