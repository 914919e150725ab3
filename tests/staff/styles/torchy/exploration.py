import torch

from .bellman import greedy_policy, single


def linear_schedule(step, start, end, duration):
    return torch.lerp(single(start), single(end), single(step / duration).clamp(0, 1))


def epsilon_greedy(q, epsilon):
    return greedy_policy(q) * (1 - epsilon) + epsilon / q.shape[-1]


def boltzmann(q, temperature):
    return torch.softmax(single(q) / temperature, -1).numpy()


def sample_actions(probabilities, rng):
    return torch.cat([torch.multinomial(single(row), 1) for row in probabilities]).numpy()
