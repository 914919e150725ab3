"""Demos for part 4."""

import numpy as np

from assignment3.tabular import Transition, examples
from assignment3.tabular.demos.drawing import Code, Drawn, draw_table, panels
from assignment3.tabular.environments import SampledMDP


def fitted(code: Code) -> Drawn:
    mdp, rng, rounds = examples.corridor(), np.random.default_rng(0), 80
    # Episodes start anywhere. From state 0 alone, nothing would ever leave state 3.
    env = SampledMDP(mdp, range(4), 10, rng)
    features = np.eye(12).reshape(4, 3, 12)
    tables = [np.zeros((4, 3))]
    data: list[Transition] = []
    sizes = [0]
    for _ in range(rounds):
        code.q_learning_episode(env, lambda state: code.explore(tables[-1][state], 0.8, rng), data.append)
        weights = code.fitted_q_step(tables[-1].ravel(), features, data, mdp.gamma)
        tables.append(np.reshape(weights, (4, 3)))
        sizes.append(len(data))

    figure, (*axes, curve) = panels(4)
    for panel, done in zip(axes, (2, 8, rounds), strict=True):
        title = f"Round {done}: {sizes[done]} transitions"
        draw_table(panel, tables[done], title, 1, examples.ACTION_NAMES["corridor"])
    curve.semilogx(range(1, rounds + 1), [np.abs(table - tables[-1]).sum() for table in tables[1:]])
    curve.set(title="Distance from the last table", xlabel="round")
    return figure, (
        "Each round plays an episode, adds it to the data, and fits. Old episodes stay useful: it is off-policy.\n"
        "With one feature for each state and action, it reaches the corridor's Q* without ever seeing the model.\n"
        "Episodes start in any cell, the last one included, so every row gets data."
    )


def divergence(code: Code) -> Drawn:
    data = [Transition(0, 0, 1.0, 1, False), Transition(1, 0, 0.0, 1, False)]
    shared, one_hot = np.array([[[1.0]], [[2.0]]]), np.eye(2)[:, None]
    figure, (axes,) = panels(1, width=7, height=3.8)
    lines = []
    for label, features, gamma in (
        ("one shared weight, gamma 0.9", shared, 0.9),
        ("one shared weight, gamma 0.8", shared, 0.8),
        ("a weight for each state, gamma 0.9", one_hot, 0.9),
    ):
        history: list[np.ndarray] = [np.zeros(features.shape[2])]
        for _ in range(50):
            history.append(np.asarray(code.fitted_q_step(history[-1], features, data, gamma), float))
        estimates = np.array(history[1:]) @ features[0, 0]
        axes.semilogy(range(1, 51), estimates, label=label)
        lines.append(f"{label}: {estimates[-1]:.2f} after 50 steps")
    axes.set(title="Fitted Q-learning on two states", xlabel="fitted step", ylabel="estimate for state 0 (truly 1)")
    axes.legend()
    lines.append("Every step is a perfect least-squares fit, and still the estimate runs away: raising state 0's value")
    lines.append(
        "raises its own target by more. Making each step's Bellman error small does not make the answer right."
    )
    return figure, "\n".join(lines)
