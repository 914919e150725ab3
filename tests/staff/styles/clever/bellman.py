import numpy as np
from toolbox import last_best


def model(mdp):
    return np.einsum("sat,sat->sa", mdp.transitions, mdp.rewards), mdp.gamma * mdp.transitions * ~mdp.terminated


def q_from_v(mdp, v):
    reward, carry = model(mdp)
    return reward + carry @ v


def v_from_q(q, policy):
    return np.diag(q @ policy.T)


def evaluate_policy(mdp, policy, sweeps):
    reward, carry = model(mdp)
    step = np.einsum("sa,sat->st", policy, carry)
    powers = sum((np.linalg.matrix_power(step, k) for k in range(sweeps)), np.zeros_like(step))
    return powers @ v_from_q(reward, policy)


greedy_policy = last_best


def improve_policy(mdp, v):
    return last_best(q_from_v(mdp, v))


def q_iteration(mdp, sweeps, in_place=False):
    reward, carry = model(mdp)
    q = np.zeros_like(reward)
    for _ in range(sweeps):
        seen = q if in_place else q + 0
        for entry in np.ndindex(*q.shape):
            q[entry] = reward[entry] + carry[entry] @ seen.max(1)
    return q
