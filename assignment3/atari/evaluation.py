"""The grader's protocol: whole games under the greedy policy, scored in raw points."""

from collections.abc import Callable, Sequence

import torch
from tqdm import tqdm

from assignment3.atari.checkpoint import CheckpointError
from assignment3.atari.emulator import STICKY_ACTIONS, Games
from assignment3.atari.network import QNetwork

# A greedy agent can keep a rally going for ever. A game that reaches its cap keeps its score.
STEP_CAP = {"pong": 10_000, "breakout": 3000}
GAMES_AT_ONCE = 16  # bounds the emulators' memory

# Students' seeds start at 0, and those that choose a run's best weights start here.
# The grader's are secret and above a million, and training's are above a billion.
FIRST_SELECTION_SEED = 100_000


def greedy_q(network: QNetwork, observations: torch.Tensor) -> torch.Tensor:
    """Return the Q-values that the greedy policy acts on."""
    with torch.inference_mode():
        q: torch.Tensor = network(observations).cpu()
    if not q.isfinite().all():
        raise CheckpointError("The network's Q-values are NaN or infinite, so it has no greedy action.")
    return q


def evaluate(
    network: QNetwork,
    seeds: Sequence[int],
    sticky: float = STICKY_ACTIONS,
    on_step: Callable[[], object] = lambda: None,
) -> list[float]:
    """Return the score of one game per seed. `on_step` may raise to give up."""
    scores = []
    for start in range(0, len(seeds), GAMES_AT_ONCE):
        # One emulator each, so that a finished game costs nothing while the others play on.
        games = [Games(network.game, network.architecture, [seed], sticky) for seed in seeds[start:][:GAMES_AT_ONCE]]
        for _ in range(STEP_CAP[network.game]):
            playing = [game for game in games if not game.over[0]]
            if not playing:
                break
            on_step()
            actions = greedy_q(network, torch.cat([game.observations for game in playing])).argmax(dim=1)
            for game, action in zip(playing, actions.numpy()[:, None], strict=True):
                game.send(action)
            for game in playing:
                game.receive()
        scores += [float(game.scores[0]) for game in games]
    return scores


def evaluate_with_bar(network: QNetwork, games: int, sticky: float = STICKY_ACTIONS) -> list[float]:
    """Return the scores on the first public seeds, as the grader would play them."""
    torch.set_num_threads(1)
    with tqdm(desc=f"Playing {games} games of {network.game}", unit=" moves", leave=False, disable=None) as bar:
        return evaluate(network, range(games), sticky, bar.update)
