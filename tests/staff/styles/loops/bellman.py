"""A right answer in plain loops, with the first maximum on ties and debug prints left in."""

import numpy as np


def backup(mdp, values, s, a):
    total = 0
    for t in range(len(values)):
        reward = mdp.rewards[s][a][t]
        if mdp.terminated[s][a][t]:
            total += mdp.transitions[s][a][t] * reward
        else:
            total += mdp.transitions[s][a][t] * (reward + mdp.gamma * values[t])
    return total


def q_from_v(mdp, v):
    return np.array([[backup(mdp, v, s, a) for a in range(mdp.num_actions)] for s in range(mdp.num_states)])


def v_from_q(q, policy):
    return [sum(p * value for p, value in zip(policy[s], q[s], strict=True)) for s in range(len(q))]


def evaluate_policy(mdp, policy, sweeps):
    v = [0] * mdp.num_states
    for sweep in range(sweeps):
        print("sweep", sweep, v)
        v = v_from_q(q_from_v(mdp, v), policy)
    return np.array(v)


def greedy_policy(q):
    policy = np.zeros(q.shape, dtype=int)
    for s in range(len(q)):
        policy[s, list(q[s]).index(max(q[s]))] = 1
    return policy


def improve_policy(mdp, v):
    return greedy_policy(q_from_v(mdp, v))


def q_iteration(mdp, sweeps, in_place=False):
    q = np.zeros((mdp.num_states, mdp.num_actions))
    for _ in range(sweeps):
        source = q if in_place else q.copy()
        for s in range(mdp.num_states):
            for a in range(mdp.num_actions):
                q[s, a] = backup(mdp, [max(row) for row in source], s, a)
    return q
