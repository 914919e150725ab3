"""Q-learning, SARSA and Expected SARSA in Cliff World."""

import gymnasium
import numpy as np

from assignment3.tabular import Transition
from assignment3.tabular.demos.drawing import Code, Drawn, panels
from assignment3.tabular.demos.settings import Cliff

SHAPE, GOAL = (4, 12), 47
METHODS = ("Q-learning", "SARSA", "Expected SARSA")
SMOOTHING = 50


def learn_cliff(code: Code, method: str, settings: Cliff) -> tuple[list[float], list[int]]:
    """Return each training episode's return, and the states that the greedy policy then visits."""
    env, rng = gymnasium.make("CliffWalking-v1", max_episode_steps=200), np.random.default_rng(settings.seed)
    env.reset(seed=settings.seed)
    q = np.zeros((48, 4))

    def act(state: int) -> int:
        return code.explore(q[state], settings.epsilon, rng)

    def policy_after(step: Transition) -> np.ndarray:
        return np.asarray(code.epsilon_greedy(q[step.next_state][None], settings.epsilon), float)[0]

    def play(alpha: float) -> float:
        if method == "SARSA":

            def update(step: Transition, next_action: int) -> None:
                # After an ending 3.4 may pass anything, and 3.2 may look it up all the same.
                code.sarsa_update(q, step, 0 if step.terminated else next_action, alpha, 1.0)

            return float(code.sarsa_episode(env, act, update))
        if method == "Expected SARSA":
            return float(
                code.q_learning_episode(
                    env, act, lambda t: code.expected_sarsa_update(q, t, policy_after(t), alpha, 1.0)
                )
            )
        return float(code.q_learning_episode(env, act, lambda t: code.q_learning_update(q, t, alpha, 1.0)))

    # A falling step size lets SARSA's noisy values settle.
    returns = [play(alpha) for alpha in np.linspace(settings.alpha, settings.final_alpha, settings.episodes)]
    walk: list[Transition] = []
    code.q_learning_episode(env, lambda state: code.explore(q[state], 0.0, rng), walk.append)
    return returns, [walk[0].state, *(step.next_state for step in walk)]


def cliff(code: Code, settings: Cliff) -> Drawn:
    figure, (world, curves) = panels(2, width=5.5)
    ground = np.zeros(SHAPE)
    ground[-1, 1:-1] = 1
    world.imshow(ground, cmap="Greys", vmax=2.5)
    for column, text in ((0, "start"), (5.5, "the cliff: -100"), (11, "goal")):
        world.text(column, 3.3, text, ha="center", va="center")
    measured, lowest = [], -100.0
    for method, offset in zip(METHODS, (0.1, -0.1, 0), strict=True):
        returns, path = learn_cliff(code, method, settings)
        rows, columns = np.divmod(path, SHAPE[1])
        world.plot(columns + offset, rows + offset, linewidth=2.5)
        smoothed = np.convolve(returns, np.ones(SMOOTHING) / SMOOTHING, "valid")
        curves.plot(range(SMOOTHING, len(returns) + 1), smoothed, label=method)
        late = float(np.mean(returns[len(returns) // 2 :]))
        lowest = min(lowest, 2 * late)
        route = f"has {len(path) - 1} steps" if path[-1] == GOAL else "does not reach the goal"
        measured.append(f"{method}: its greedy path {route}. In the second half of training it averaged {late:.0f}.")
    world.set(title="The greedy paths", xticks=[], yticks=[])
    curves.set(title=f"Return while exploring (mean of {SMOOTHING})", xlabel="episode", ylim=(lowest, 0))
    curves.legend(loc="lower right")
    return Drawn(
        figure,
        "Which method finds the best path, and which earns the most while it learns? How can those be different ones?",
        "Q-learning learns the values of the greedy policy, so it walks the edge, and falls off while it explores. "
        "Both kinds of SARSA learn the values of the exploring agent, and keep their distance. Expected SARSA "
        "averages over the next action where SARSA draws one, so here its targets have no noise.",
        measured,
    )
