"""Demos for part 1."""

import numpy as np

from assignment3.tabular import examples
from assignment3.tabular.demos.drawing import Code, Drawn, draw_table, panels

RANDOM_POLICY = np.full((16, 4), 0.25)
ARROWS = "↑→↓←"


def gridworld(code: Code) -> Drawn:
    figure, axes = panels(4)
    for panel, sweeps in zip(axes, (1, 2, 3, 100), strict=True):
        values = code.evaluate_policy(examples.gridworld(), RANDOM_POLICY, sweeps)
        draw_table(panel, np.reshape(values, (4, 4)), f"V of the random policy, sweep {sweeps}", 8)
    return figure, (
        "News of the two exits travels one cell per sweep: after sweep 2, only their neighbours differ from -1.9.\n"
        "The values fall from sweep to sweep, because zeros are too hopeful a start."
    )


def improvement(code: Code) -> Drawn:
    mdp = examples.gridworld()
    before = np.asarray(code.evaluate_policy(mdp, RANDOM_POLICY, 100), float)
    # Rounded, or float noise would break the ties between cells that mirror each other.
    policy = np.asarray(code.improve_policy(mdp, before.round(4)), float)
    after = np.asarray(code.evaluate_policy(mdp, policy, 100), float)
    figure, (left, middle, right) = panels(3, width=3.3)
    draw_table(left, before.reshape(4, 4), "V of the random policy", 8, digits=2)
    draw_table(right, after.reshape(4, 4), "V of the improved policy", 8, digits=2)
    middle.imshow(np.indices((4, 4)).sum(axis=0) % 2, cmap="Greys", vmax=12, aspect="auto")
    for state, chances in enumerate(policy):
        arrows = "".join(arrow for arrow, chance in zip(ARROWS, chances, strict=True) if chance > 1e-6)
        middle.text(state % 4, state // 4, "exit" if state in (0, 15) else arrows, ha="center", va="center", size=15)
    middle.set(xticks=[], yticks=[])
    middle.set_title("Greedy, one step ahead of it", fontsize=11)
    gains = (after - before)[1:15]
    return figure, (
        f"No cell got worse: away from the exits, the gains run from {gains.min():.2f} to {gains.max():.2f}.\n"
        "One greedy step on a random policy's values already takes a shortest way out."
    )


def corridor(code: Code) -> Drawn:
    figure, axes = panels(4)
    for panel, (sweeps, in_place) in zip(axes, ((1, False), (1, True), (2, True), (10, True)), strict=True):
        title = f"Sweep {sweeps}, {'in place' if in_place else 'synchronous'}"
        draw_table(
            panel, code.q_iteration(examples.corridor(), sweeps, in_place), title, 1, examples.ACTION_NAMES["corridor"]
        )
    return figure, (
        "Compare Q(3, left) in the first two tables: in place, it already sees the new Q(2, right).\n"
        "In the last table, the value of going right halves with each cell of distance from the goal."
    )


def chain(code: Code) -> Drawn:
    figure, axes = panels(3, height=4)
    for panel, sweeps in zip(axes, (1, 2, 10), strict=True):
        draw_table(
            panel, code.q_iteration(examples.chain(), sweeps), f"Sweep {sweeps}", 1, examples.ACTION_NAMES["chain"]
        )
    return figure, (
        "The reward spreads one state per sweep; the penalties do not spread, because the max avoids them.\n"
        "With gamma = 1, states 2 and 3 end in ties, so a greedy agent may walk between them for ever."
    )
