"""A right answer in float32, with torch wherever it fits, and a random maximum on ties."""

import numpy as np
import torch


def single(array):
    return torch.tensor(np.asarray(array), dtype=torch.float32)


def q_from_v(mdp, v):
    p = single(mdp.transitions)
    alive = p * (1 - single(mdp.terminated))
    return (torch.einsum("sat,sat->sa", p, single(mdp.rewards)) + mdp.gamma * alive @ single(v)).numpy()


def v_from_q(q, policy):
    return torch.einsum("sa,sa->s", single(q), single(policy)).numpy()


def evaluate_policy(mdp, policy, sweeps):
    if sweeps == 0:
        return np.zeros(mdp.num_states, np.float32)
    return v_from_q(q_from_v(mdp, evaluate_policy(mdp, policy, sweeps - 1)), policy)


def greedy_policy(q):
    picks = [np.random.choice(np.flatnonzero(np.isclose(row, row.max()))) for row in q]
    return np.eye(q.shape[1], dtype=np.float32)[picks]


def improve_policy(mdp, v):
    return greedy_policy(q_from_v(mdp, v))


def q_iteration(mdp, sweeps, in_place=False):
    q = np.zeros(mdp.rewards.shape[:2], np.float32)
    blocks = range(q.size) if in_place else [slice(None)]
    for _ in range(sweeps):
        for block in blocks:
            q.flat[block] = q_from_v(mdp, q.max(-1)).flat[block]
    return q
