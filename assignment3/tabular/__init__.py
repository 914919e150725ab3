"""Provided code for parts 1 to 4."""

from assignment3.tabular.mdp import MDP, Transition

__all__ = ["MDP", "Transition"]
