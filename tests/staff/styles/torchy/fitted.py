import torch

from .bellman import single


def fitted_q_step(weights, features, data, gamma):
    phi = single(features)
    s, a, s2 = (torch.tensor([getattr(t, name) for t in data]) for name in ("state", "action", "next_state"))
    r, d = single([t.reward for t in data]), single([t.terminated for t in data])
    y = r + gamma * (1 - d) * (phi[s2] @ single(weights)).amax(1)
    return (torch.linalg.pinv(phi[s, a]) @ y).numpy()
