from collections import Counter

import numpy as np


def fitted_q_step(weights, features, data, gamma):
    """Corrects the old weights, so the undetermined ones keep their values."""
    q, counts = features @ weights, Counter(data)
    scale = np.sqrt(list(counts.values()))
    rows = np.stack([features[t.state, t.action] for t in counts]) * scale[:, None]
    errors = [t.reward + gamma * q[t.next_state].max() * (not t.terminated) - q[t.state, t.action] for t in counts]
    return weights + np.linalg.pinv(rows) @ (errors * scale)
