import numpy as np


def fitted_q_step(weights, features, data, gamma):
    gram, moment = np.zeros((len(weights), len(weights))), np.zeros(len(weights))
    for t in data:
        target = t.reward
        if not t.terminated:
            target += gamma * max(np.dot(row, weights) for row in features[t.next_state])
        gram += np.outer(features[t.state, t.action], features[t.state, t.action])
        moment += target * features[t.state, t.action]
    return np.linalg.solve(gram + 1e-9 * np.eye(len(weights)), moment)
