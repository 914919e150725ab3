"""From Gymnasium's toy-text environments to an `MDP`, and from an `MDP` to an environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from assignment3.tabular.mdp import MDP


def from_gymnasium(name: str, gamma: float, **options: Any) -> MDP:
    """Return the model of "FrozenLake-v1", "CliffWalking-v1" or "Taxi-v4". `options` go to `gymnasium.make`."""
    table = getattr(gymnasium.make(name, **options).unwrapped, "P", None)
    if table is None:
        raise ValueError(f"{name} has no table of transitions. Only the toy-text environments do.")
    shape = (len(table), len(table[0]), len(table))
    transitions, paid, terminated = np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
    for state, actions in table.items():
        for action, outcomes in actions.items():
            # A successor can be listed twice, with different rewards.
            for probability, landing, reward, ends in outcomes:
                transitions[state, action, landing] += probability
                paid[state, action, landing] += probability * reward
                terminated[state, action, landing] |= ends
    rewards = np.divide(paid, transitions, out=np.zeros(shape), where=transitions > 0)
    return MDP(transitions, rewards, terminated, gamma)


class SampledMDP(gymnasium.Env):
    """Plays an `MDP`. An episode begins in one of `starts`, and is truncated after `time_limit` steps."""

    def __init__(self, mdp: MDP, starts: Sequence[int], time_limit: int, rng: np.random.Generator) -> None:
        self.mdp, self.starts, self.time_limit, self.np_random = mdp, starts, time_limit, rng
        self.observation_space = gymnasium.spaces.Discrete(mdp.num_states)
        self.action_space = gymnasium.spaces.Discrete(mdp.num_actions)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        """Begin an episode."""
        super().reset(seed=seed)
        self.state, self.elapsed = int(self.np_random.choice(self.starts)), 0
        return self.state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """Draw what follows `action`."""
        landing = int(self.np_random.choice(self.mdp.num_states, p=self.mdp.transitions[self.state, action]))
        entry = self.state, action, landing
        self.state, self.elapsed = landing, self.elapsed + 1
        ends, out_of_time = bool(self.mdp.terminated[entry]), self.elapsed >= self.time_limit
        return landing, float(self.mdp.rewards[entry]), ends, out_of_time, {}
