import itertools

import numpy as np

from .tabular import Transition


def expected_sarsa_update(q, transition, next_probabilities, alpha, gamma):
    s, a = transition.state, transition.action
    value = np.float32(np.average(q[transition.next_state], weights=next_probabilities))
    q[s, a] -= alpha * (q[s, a] - transition.reward - gamma * value * (1 - transition.terminated))
    return q


def sarsa_update(q, transition, next_action, alpha, gamma):
    expected_sarsa_update(q, transition, np.eye(q.shape[1])[next_action], alpha, gamma)


def q_learning_update(q, transition, alpha, gamma):
    sarsa_update(q, transition, q[transition.next_state].argmax(), alpha, gamma)


def q_learning_episode(env, act, update):
    (s, _), score = env.reset(seed=None), np.float32(0)
    for _ in itertools.count():
        a = act(state=s)
        s2, r, terminated, truncated, _ = env.step(action=np.int64(a))
        update(transition=Transition(np.int64(s), a, np.float32(r), s2, np.bool_(terminated)))
        s, score = s2, score + r
        if terminated | truncated:
            break
    return score


def sarsa_episode(env, act, update):
    (s, _), score, waiting, done = env.reset(), 0, None, False
    while True:
        a = act(s)
        if waiting:
            update(waiting, next_action=a)
        if done:
            return np.array(score)
        s2, r, terminated, truncated, _ = env.step(a)
        waiting = Transition(s, a, r, s2, terminated)
        s, score, done = s2, score + r, terminated or truncated
