import math
import random

import numpy as np

from assignment3.bellman import greedy_policy


def linear_schedule(step, start, end, duration):
    if step >= duration:
        return end
    return start - (start - end) / duration * step


def epsilon_greedy(q, epsilon):
    return np.full(q.shape, epsilon / q.shape[1]) + greedy_policy(q) * (1 - epsilon)


def boltzmann(q, temperature):
    rows = [[math.exp((value - max(row)) / temperature) for value in row] for row in q]
    return [[weight / sum(row) for weight in row] for row in rows]


def sample_actions(probabilities, rng):
    return [random.choices(range(len(row)), row)[0] for row in probabilities]
