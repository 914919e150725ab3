"""The emulator, the networks and the augmentation, with what they assume of ale-py."""

import cv2
import numpy as np
import pytest
import torch
from support import ROOT, SETTINGS, SOLUTIONS

from assignment3.atari import emulator, evaluation
from assignment3.atari.augmentation import MirrorAndShift
from assignment3.atari.catalogue import DEFAULT_RECIPE, GAMES, RECIPES, find_recipe
from assignment3.atari.checkpoint import load_checkpoint, make_network
from assignment3.atari.emulator import Games
from assignment3.atari.problem import ATARI_PROBLEMS
from assignment3.atari.run import Batch
from assignment3.atari.video import record_game, seen_by
from assignment3.plumbing.errors import UserError


def make_games(game, seeds, recipe=DEFAULT_RECIPE):
    return Games(GAMES[game], recipe, seeds)


def step(games, action):
    games.send(np.full(games.num_envs, action))
    return games.receive()


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.network)
def test_every_pixel_reaches_the_output(recipe, monkeypatch):
    torch.manual_seed(0)
    network = make_network(recipe.only_for or "pong", recipe.name)
    monkeypatch.setattr(network, "inputs", lambda frames: frames)
    frames = (255 * torch.rand(16, recipe.view.size, recipe.view.size, 4)).requires_grad_()
    network(frames).square().sum().backward()
    assert frames.grad.abs().sum(dim=0).min() > 0


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.network)
def test_a_student_may_turn_observations_into_floats(recipe):
    network = make_network(recipe.only_for or "pong", recipe.name)
    frames = torch.randint(256, (3, recipe.view.size, recipe.view.size, 4), dtype=torch.uint8)
    assert torch.equal(network(frames.float()), network(frames))


def test_no_source_file_but_the_catalogue_names_a_game():
    sources = [path for folder in ("assignment3", "autograder") for path in (ROOT / folder).rglob("*.py")]
    naming = {path.name for path in sources for game in GAMES if f'"{game}"' in path.read_text("utf-8")}
    assert naming == {"catalogue.py"}


@pytest.mark.parametrize("problem", ATARI_PROBLEMS[: len(GAMES) + 1], ids=lambda one: f"{one.name}-{one.preset}")
def test_bfloat16_gives_nearly_the_same_q_values_in_float32(problem):
    torch.manual_seed(0)
    network, games = problem.make_network(), make_games(problem.name, [1], problem.method)
    exact = network(games.observations)
    problem.use_bfloat16(network)
    torch.testing.assert_close(network(games.observations), exact, atol=0.005, rtol=0)
    assert not torch.equal(network(games.observations), exact)


@pytest.mark.parametrize(("game", "scores"), [("pong", [3, 2]), ("breakout", [20, 19])])
def test_a_checkpoint_from_version_1_0_plays_the_same_games(game, scores, monkeypatch):
    monkeypatch.setitem(evaluation.STEP_CAP, game, 600)
    network = load_checkpoint(ROOT / f"tests/staff/format1/checkpoints/{game}.safetensors").network
    assert evaluation.evaluate(network, [1, 2]) == scores


@pytest.mark.parametrize(
    ("game", "rounds", "score"),
    [
        ("pong", [(1, 1)] * 42 + [(-1, 1)] * 10, 16),
        ("pong", [(1, 1)] * 2 + [(-1, 1)] * 21, -19),
        ("breakout", [(7, 0), (1, 1)] * 30, 40),
        ("breakout", [(7, 1)] * 3, None),
    ],
)
def test_the_current_score_is_that_of_a_game_at_the_latest_pace(game, rounds, score):
    games = make_games(game, [1])
    games._recent.extend(rounds)
    assert games.current_score() == score


def test_breakout_serves_itself_and_a_lost_life_ends_the_value_but_not_the_game():
    games, lost = make_games("breakout", [1]), 0
    for _ in range(1000):
        before = games.observations
        outcome = step(games, 2)
        assert torch.equal(outcome.observations[..., :3], before[..., 1:])
        lost += int(outcome.terminated[0])
        if games.over[0]:
            break
    assert (lost, games.over[0]) == (GAMES["breakout"].rallies, True)
    outcome = step(games, 0)
    assert outcome.restarted[0] and not outcome.terminated[0] and games.scores[0] == 0
    assert (outcome.observations == outcome.observations[..., :1]).all()


@pytest.mark.parametrize(("game", "paddle_column"), [("pong", 35), ("breakout", 39)])
def test_the_paddle_moves_from_row_to_row_in_both_games(game, paddle_column):
    games = make_games(game, [1, 1], find_recipe(game, "laptop"))
    for _ in range(20):
        games.send(np.array([1, 2]))
        first, second = games.receive().observations[:, :, paddle_column, -1].int()
    assert abs((first - second).argmax() - (second - first).argmax()) > 25


def test_a_game_looks_the_same_alone_and_among_others():
    alone, together = make_games("breakout", [5]), make_games("breakout", [4, 5, 6])
    for move in range(30):
        assert torch.equal(step(alone, move % 3).observations[0], step(together, move % 3).observations[1])


def test_a_time_limit_is_no_termination(monkeypatch):
    make = emulator.make_emulator
    monkeypatch.setattr(emulator, "make_emulator", lambda *a, **k: make(*a, max_num_frames_per_episode=60, **k))
    games = make_games("pong", [1])
    outcomes = [step(games, 0) for _ in range(20)]
    assert any(outcome.restarted[0] for outcome in outcomes)
    assert not any(outcome.terminated[0] for outcome in outcomes)


def test_what_would_hang_the_emulator_is_refused():
    games = make_games("pong", [1])
    for actions in ([3], [-1], [0.0], [0, 0]):
        with pytest.raises(UserError):
            games.send(np.array(actions))
    with pytest.raises(UserError, match="without a send"):
        games.receive()
    games.send(np.array([0]))
    with pytest.raises(UserError, match="twice"):
        games.send(np.array([0]))


def test_evaluation_is_sticky_repeatable_and_capped(monkeypatch):
    network = load_checkpoint(SOLUTIONS / "checkpoints/breakout.safetensors").network
    monkeypatch.setitem(evaluation.STEP_CAP, "breakout", 250)
    moves = []
    scores = evaluation.evaluate(network, [1, 2, 3], on_step=lambda: moves.append(1))
    assert len(moves) == 250
    assert scores == evaluation.evaluate(network, [1, 2, 3]) != evaluation.evaluate(network, [1, 2, 3], sticky=0)


@pytest.mark.parametrize("game", GAMES)
def test_an_agent_that_never_changes_its_action_earns_nothing(game):
    network = make_network(game, DEFAULT_RECIPE.name)
    for action in range(3):
        network.head.weight.data.zero_()
        network.head.bias.data = torch.eye(4)[1 + action]
        assert np.mean(evaluation.evaluate(network, range(1))) <= SETTINGS.atari[game].floor


@pytest.mark.parametrize("walls", [0, 142])
def test_augmentation_moves_the_ball_and_the_action_but_not_a_stored_background(walls):
    network = make_network("breakout", "laptop")
    background = network.background
    background[[0, 1, 38, 39]] = walls
    frames = background.to(torch.uint8)[None, :, :, None].repeat(3, 1, 1, 4)
    frames[:, 10, 20] = 60
    augment = MirrorAndShift(network, np.random.default_rng(0))
    seen = set()
    for _ in range(60):
        batch = augment(Batch(frames, torch.arange(3), None, frames, None, None, None))
        assert torch.equal(batch.observations, batch.next_observations)
        ((row, column),) = (batch.observations[0, :, :, 0] != background).nonzero().tolist()
        seen.add((row, column, *batch.actions.tolist()))
    assert seen == {(r, 20, 0, 1, 2) for r in (9, 10, 11)} | {(r, 20, 0, 2, 1) for r in (28, 29, 30)}


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_the_video_is_in_colour_and_has_every_step(tmp_path, suffix, capfd):
    path = tmp_path / f"game{suffix}"
    record_game(load_checkpoint(SOLUTIONS / "checkpoints/breakout.safetensors").network, path, 0, 1)
    assert not capfd.readouterr().err
    video = cv2.VideoCapture(str(path))
    frames = []
    while (read := video.read())[0]:
        frames.append(read[1])
    assert len(frames) == 15
    assert np.ptp(frames[-1][:, :480].astype(int), axis=2).max() > 100


def test_the_video_shows_the_ball_and_the_paddles_without_the_background():
    games = make_games("pong", [1])
    for _ in range(30):
        step(games, 0)
    seen = seen_by(ATARI_PROBLEMS[0].make_learner(DEFAULT_RECIPE.settings), games)
    assert 0.85 < (seen == 128).mean() < 1 and seen.max() > 200
