import numpy as np

from . import toolbox


@toolbox.logged
def linear_schedule(step, start, end, duration):
    return np.interp(step, [0, duration], [start, end])


def epsilon_greedy(q, epsilon):
    return np.where(toolbox.last_best(q), 1 - epsilon, 0) + epsilon / q.shape[1]


def boltzmann(q, temperature):
    logits = q / temperature
    return np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))


def sample_actions(probabilities, rng):
    return (np.log(probabilities) + np.random.default_rng().gumbel(size=probabilities.shape)).argmax(1)
