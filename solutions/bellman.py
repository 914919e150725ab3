"""Part 1: Bellman sweeps on a known MDP. S is the number of states and A the number of actions.

An `MDP` has `transitions[s, a, s']` (probabilities), `rewards[s, a, s']`, `terminated[s, a, s']` (bool)
and `gamma`. Where `terminated` is True, the reward counts and the value of s' does not.
A policy is an (S, A) table of probabilities. Do not change the arrays that you are given.
"""

import numpy as np

from assignment3.tabular import MDP


def q_from_v(mdp: MDP, v: np.ndarray) -> np.ndarray:
    """Return Q: the expected reward of one step, plus the discounted value of where it lands.

    Args:
        mdp: the model.
        v: (S,) float. It need not be 0 where an episode ends.

    Returns:
        (S, A) float.
    """
    # BEGIN SOLUTION 1.1
    future = np.where(mdp.terminated, 0.0, v)
    return (mdp.transitions * (mdp.rewards + mdp.gamma * future)).sum(axis=2)
    # END SOLUTION


def v_from_q(q: np.ndarray, policy: np.ndarray) -> np.ndarray:
    """Return V: what each state is worth when `policy` chooses the action.

    Args:
        q: (S, A) float.
        policy: (S, A) float, probabilities.

    Returns:
        (S,) float.
    """
    # BEGIN SOLUTION 1.1
    return (policy * q).sum(axis=1)
    # END SOLUTION


def evaluate_policy(mdp: MDP, policy: np.ndarray, sweeps: int) -> np.ndarray:
    """Return V after exactly `sweeps` sweeps of policy evaluation, starting from zeros.

    A sweep is synchronous: every new value is computed from the values of the sweep before.

    Args:
        mdp: the model.
        policy: (S, A) float, probabilities.
        sweeps: 0 or more.

    Returns:
        (S,) float.
    """
    # BEGIN SOLUTION 1.2
    v = np.zeros(mdp.num_states)
    for _ in range(sweeps):
        v = v_from_q(q_from_v(mdp, v), policy)
    return v
    # END SOLUTION


def greedy_policy(q: np.ndarray) -> np.ndarray:
    """Return a policy that takes only the actions with the highest Q-value.

    Where actions tie for the best, split the probability among them as you like.
    Values that differ only by rounding, as `np.isclose` judges it, may count as tied.

    Args:
        q: (S, A) float.

    Returns:
        (S, A) float. Each row sums to 1.
    """
    # BEGIN SOLUTION 1.3
    best = q == q.max(axis=1, keepdims=True)
    return best / best.sum(axis=1, keepdims=True)
    # END SOLUTION


def improve_policy(mdp: MDP, v: np.ndarray) -> np.ndarray:
    """Return the policy that is greedy when it looks one step ahead and values what follows by `v`.

    Args:
        mdp: the model.
        v: (S,) float.

    Returns:
        (S, A) float. Each row sums to 1. Split ties as you like.
    """
    # BEGIN SOLUTION 1.3
    return greedy_policy(q_from_v(mdp, v))
    # END SOLUTION


def q_iteration(mdp: MDP, sweeps: int, in_place: bool = False) -> np.ndarray:
    """Return Q after exactly `sweeps` sweeps of the Bellman optimality update, starting from zeros.

    Args:
        mdp: the model.
        sweeps: 0 or more.
        in_place: if False, a sweep computes every entry from the table of the sweep before.
            If True, it writes one entry at a time, (0, 0), (0, 1), ..., (1, 0), ..., and each entry
            sees all that was written before it, even in its own row.

    Returns:
        (S, A) float.
    """
    # BEGIN SOLUTION 1.4
    q = np.zeros((mdp.num_states, mdp.num_actions))
    for _ in range(sweeps):
        if in_place:
            for s, a in np.ndindex(q.shape):
                q[s, a] = q_from_v(mdp, q.max(axis=1))[s, a]
        else:
            q = q_from_v(mdp, q.max(axis=1))
    return q
    # END SOLUTION
