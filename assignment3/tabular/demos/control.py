"""Demos for parts 2 and 3."""

import gymnasium
import numpy as np

from assignment3.tabular import Transition, examples
from assignment3.tabular.demos.drawing import Code, Drawn, draw_table, panels
from assignment3.tabular.environments import SampledMDP

CLIFF_SHAPE = (4, 12)


def exploration(code: Code) -> Drawn:
    q, draws = np.array([[1.0, 0.8, -1.0]]), 2000
    figure, (schedule, *axes) = panels(3, width=4)
    steps = range(0, 1501, 10)
    schedule.plot(steps, [float(code.linear_schedule(step, 1.0, 0.1, 1000)) for step in steps])
    schedule.set(title="Epsilon, annealed", xlabel="step", ylim=(0, 1.05))
    rng = np.random.default_rng(0)
    for panel, title, policy, symbol, amounts in (
        (axes[0], "Epsilon-greedy", code.epsilon_greedy, "epsilon", (1.0, 0.5, 0.1)),
        (axes[1], "Boltzmann", code.boltzmann, "beta", (10.0, 0.5, 0.05)),
    ):
        for offset, amount in zip((-0.27, 0, 0.27), amounts, strict=True):
            chances, places = np.asarray(policy(q, amount), float), np.arange(3) + offset
            actions = code.sample_actions(np.repeat(chances / chances.sum(), draws, axis=0), rng)
            panel.bar(places, chances[0], 0.25, label=f"{symbol} = {amount:g}")
            panel.plot(places, np.bincount(actions, minlength=3) / draws, "k.")
        panel.set_xticks(range(3), [f"Q = {value:g}" for value in q[0]])
        panel.set(title=title, ylabel="probability", ylim=(0, 1.05))
        panel.legend()
    return figure, (
        "Epsilon-greedy tries the nearly best action no more often than the terrible one. Boltzmann tells them apart.\n"
        f"A large beta is uniform and a small one greedy. The dots are the frequencies of {draws} of your draws."
    )


def no_exploration(code: Code) -> Drawn:
    rng = np.random.default_rng(0)

    def learn(epsilon: float) -> tuple[np.ndarray, float]:
        q = np.zeros((2, 2))
        # The slide's agent breaks ties towards 'move'. One that broke them at random would explore by accident.
        nudge = np.array([1e-3, 0])
        earned = code.q_learning_episode(
            SampledMDP(examples.move_or_stay(), [0], 3000, rng),
            lambda state: code.explore(q[state] + nudge, epsilon, rng),
            lambda transition: code.q_learning_update(q, transition, 0.5, 0.9),
        )
        return q, float(earned)

    figure, axes = panels(2, width=4)
    for panel, epsilon in zip(axes, (0.0, 0.2), strict=True):
        q, earned = learn(epsilon)
        title = f"Epsilon {epsilon:g}: earned {earned:g} in 3000 steps"
        draw_table(panel, q, title, 10, examples.ACTION_NAMES["move_or_stay"], digits=2)
    return figure, (
        "Without exploration the agent moves for ever, earns nothing, and never learns that staying pays.\n"
        "With it, the table reaches the optimal values, 9 for moving and 10 for staying."
    )


def learn_cliff(code: Code, sarsa: bool, episodes: int = 800) -> tuple[list[float], list[int]]:
    """Return each training episode's return, and the states that the greedy policy then visits."""
    env, rng = gymnasium.make("CliffWalking-v1", max_episode_steps=200), np.random.default_rng(0)
    env.reset(seed=0)
    q = np.zeros((48, 4))

    def act(state: int) -> int:
        return code.explore(q[state], 0.1, rng)

    def play(alpha: float) -> float:
        if sarsa:
            return float(
                code.sarsa_episode(env, act, lambda t, next_action: code.sarsa_update(q, t, next_action, alpha, 1.0))
            )
        return float(code.q_learning_episode(env, act, lambda t: code.q_learning_update(q, t, alpha, 1.0)))

    # A falling step size lets SARSA's noisy values settle.
    returns = [play(alpha) for alpha in np.linspace(0.5, 0.02, episodes)]
    walk: list[Transition] = []
    code.q_learning_episode(env, lambda state: code.explore(q[state], 0.0, rng), walk.append)
    return returns, [walk[0].state, *(step.next_state for step in walk)]


def cliff(code: Code) -> Drawn:
    figure, (world, curves) = panels(2, width=5.5)
    ground = np.zeros(CLIFF_SHAPE)
    ground[-1, 1:-1] = 1
    world.imshow(ground, cmap="Greys", vmax=2.5)
    for column, text in ((0, "start"), (5.5, "the cliff: -100"), (11, "goal")):
        world.text(column, 3.25, text, ha="center", va="center")
    lines = []
    for name, offset in (("Q-learning", 0.06), ("SARSA", -0.06)):
        returns, path = learn_cliff(code, name == "SARSA")
        rows, columns = np.divmod(path, CLIFF_SHAPE[1])
        world.plot(columns + offset, rows + offset, linewidth=2.5)
        curves.plot(range(50, len(returns) + 1), np.convolve(returns, np.ones(50) / 50, "valid"), label=name)
        lines.append(
            f"{name}: its greedy path has {len(path) - 1} steps; exploring, it averages {np.mean(returns[-300:]):.0f}."
        )
    world.set(title="The greedy paths", xticks=[], yticks=[])
    curves.set(title="Return while exploring (mean of 50)", xlabel="episode", ylim=(-100, 0))
    curves.legend(loc="lower right")
    lines.append("Q-learning walks the edge, and falls off while it explores. SARSA allows for its own slips.")
    return figure, "\n".join(lines)
