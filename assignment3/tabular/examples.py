"""The lectures' four worked examples."""

from collections.abc import Callable

import numpy as np

from assignment3.tabular.mdp import MDP

ACTION_NAMES = {
    "corridor": ["left", "stay", "right"],
    "gridworld": ["up", "right", "down", "left"],
    "chain": ["left", "right"],
    "move_or_stay": ["move", "stay"],
}


def deterministic(states: int, actions: int, gamma: float, rule: Callable[[int, int], tuple[int, float, bool]]) -> MDP:
    """Return the MDP in which `rule(state, action)` gives the next state, the reward and whether it ends."""
    shape = (states, actions, states)
    transitions, rewards, terminated = np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
    for state in range(states):
        for action in range(actions):
            landing, reward, ends = rule(state, action)
            entry = state, action, landing
            transitions[entry], rewards[entry], terminated[entry] = 1, reward, ends
    return MDP(transitions, rewards, terminated, gamma)


def corridor() -> MDP:
    """Four cells in a row. Landing on the last pays 1 and ends the episode. (CMPT 729)"""

    def rule(state: int, action: int) -> tuple[int, float, bool]:
        landing = min(max(state + action - 1, 0), 3)
        return landing, float(landing == 3), landing == 3

    return deterministic(4, 3, 0.5, rule)


def gridworld() -> MDP:
    """A 4x4 grid, numbered row by row. Each move costs 1, until the first or the last cell. (CS 540)"""
    corners = (0, 15)

    def rule(state: int, action: int) -> tuple[int, float, bool]:
        if state in corners:
            return state, 0.0, True
        move = ((-1, 0), (0, 1), (1, 0), (0, -1))[action]
        row, column = np.clip(np.add(divmod(state, 4), move), 0, 3)
        landing = int(4 * row + column)
        return landing, -1.0, landing in corners

    return deterministic(16, 4, 0.9, rule)


def chain() -> MDP:
    """Eight cells in a row. Reaching cell 4 pays 1, and reaching either end costs 1. (CS 540)"""
    endings = {0: -1.0, 4: 1.0, 7: -1.0}

    def rule(state: int, action: int) -> tuple[int, float, bool]:
        if state in endings:
            return state, 0.0, True
        landing = state + (1 if action else -1)
        return landing, endings.get(landing, 0.0), landing in endings

    return deterministic(8, 2, 1.0, rule)


def move_or_stay(gamma: float = 0.9) -> MDP:
    """Two states and no end. Moving to the other pays nothing, and staying pays 1. (CS 540)"""
    return deterministic(2, 2, gamma, lambda state, stay: (state if stay else 1 - state, float(stay), False))
