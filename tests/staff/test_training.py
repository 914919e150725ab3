"""Training as a student lives it: stopping, going on, and never losing work."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from filelock import FileLock
from support import COURSE, ROOT, SOLUTIONS, TINY, as_options, copy_solution, plant

from assignment3.__main__ import main
from assignment3.atari import catalogue, evaluation
from assignment3.atari.catalogue import DEFAULT_RECIPE, GAMES
from assignment3.atari.checkpoint import load_checkpoint
from assignment3.atari.problem import AtariProblem
from assignment3.checks.local import Checker
from assignment3.commands import train as train_command
from assignment3.commands.train import find_problem
from assignment3.plumbing import loader
from assignment3.training import hardware, reporter, runner
from assignment3.training.agent import Agent
from assignment3.training.best import Goal
from assignment3.training.progress import read_band, read_csv
from assignment3.training.record import Record
from assignment3.training.store import Store

CHEAP = {"optimizer": "adamw", "bfloat16": False}  # where the test is of the session, not of the recipe
FORMAT_1 = ROOT / "tests/staff/format1"


@pytest.fixture(autouse=True)
def short_games(monkeypatch):
    monkeypatch.setattr(evaluation, "STEP_CAP", dict.fromkeys(evaluation.STEP_CAP, 20) | {"breakout": 200})
    monkeypatch.setattr(reporter, "plot_progress", lambda *_: b"")  # slow; the runs in other processes draw it
    monkeypatch.setattr(train_command, "load_course", lambda: COURSE)
    monkeypatch.setattr(hardware, "usable_cores", lambda: 1)


@pytest.fixture(autouse=True)
def checks_passed(monkeypatch, request):
    """The checks before training take longer than these runs, so only the tests of other code make them."""
    if "real_checks" not in request.fixturenames:
        monkeypatch.setattr(Checker, "require", lambda *_: None)


@pytest.fixture
def real_checks():
    pass


@pytest.fixture
def train(tmp_path, capsys):
    """Run `train` in this process, and return its status and all that it printed."""

    def train(*options, game="pong", out=tmp_path / "run", code=SOLUTIONS, **changes):
        settings = as_options(TINY | CHEAP | {"steps": 200} | changes)
        status = main(["train", game, f"--code={code}", "--out", str(out), *settings, *options])
        return status, "".join(capsys.readouterr())

    return train


def make_agent(game="breakout", first_step=0, **changes):
    problem = find_problem(game)
    settings = problem.choose_settings(TINY | changes)
    return Agent(problem, settings, 1, loader.load("dqn"), loader.load("exploration"), first_step=first_step)


def saved_record(out, game="pong"):
    return Store(out).read(find_problem(game)).record


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def weights(out):
    return load_checkpoint(out / "pong.safetensors").network.dense.weight


def test_two_calls_of_train_equal_one():
    whole, sliced = make_agent(), make_agent()
    whole.train(80)
    sliced.train(50)
    sliced.train(30)
    torch.testing.assert_close(whole.online.state_dict(), sliced.online.state_dict(), rtol=0, atol=0)


def test_a_restored_run_has_the_same_counters_optimizer_and_replay(tmp_path):
    store, agent = Store(tmp_path), make_agent(warmup_steps=600)
    record = Record("breakout", agent.problem.recipe, 1, agent.settings, TINY)
    for steps in (100, 320, 100, 120):  # the ring wraps, within a save and between saves
        agent.train(steps)
        store.save(agent, record)
    restored = make_agent(first_step=record.step)
    saved = store.read(agent.problem)
    restored.load_state(saved.tensors)
    assert store.restore_replay(restored, saved.tensors).lost == 0

    assert (saved.record.step, saved.record.updates) == (agent.run.step, agent.run.updates) == (640, 20)
    for name in ("online", "target", "average"):
        torch.testing.assert_close(getattr(restored, name).state_dict(), getattr(agent, name).state_dict())
    torch.testing.assert_close(restored.run.optimizer.state_dict()["state"], agent.run.optimizer.state_dict()["state"])
    agent.replay.ring["last"][(agent.replay.rounds - 1) % agent.replay.capacity] = True
    assert restored.replay.ring.tobytes() == agent.replay.ring.tobytes()
    assert np.array_equal(restored.replay.priorities, agent.replay.priorities)
    assert len(list(store.folder.glob("replay-*"))) <= 3


def test_each_run_draws_its_own_seed_and_a_seed_repeats_a_run(train, tmp_path):
    first, second, again = (tmp_path / name for name in "abc")
    recipe = {"optimizer": "muon", "bfloat16": True, "steps": 60}
    assert train(out=first, **recipe)[0] == train(out=second, **recipe)[0] == 0
    train("--seed", str(load_checkpoint(first / "pong.safetensors").seed), out=again, **recipe)
    assert torch.equal(weights(first), weights(again))
    assert not torch.equal(weights(first), weights(second))
    assert (first / "progress.csv").read_text().startswith("step,seconds,")


def test_a_killed_run_goes_on(train, tmp_path):
    changes = {"steps": 600, "evaluate_every": 200}
    command = [
        "-m",
        "assignment3",
        "train",
        "pong",
        "--code=solutions",
        "--out",
        tmp_path / "run",
        *as_options(TINY | CHEAP | changes),
    ]
    with subprocess.Popen(
        [sys.executable, *command], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        while not (tmp_path / "run/progress.png").exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
        process.kill()
    assert (tmp_path / "run/progress.png").read_bytes().startswith(b"\x89PNG")
    stopped_at = saved_record(tmp_path / "run").step
    assert 200 <= stopped_at < 600

    status, printed = train(**changes)
    assert status == 0 and f"Going on from step {stopped_at:,}" in printed
    assert (saved_record(tmp_path / "run").step, saved_record(tmp_path / "run").updates) == (600, 280)


@pytest.fixture
def slow_slices(monkeypatch):
    """So that `--minutes 0.001` pauses after the first slice on a machine of any speed."""
    train_slice = Agent.train_slice

    def slowly(agent):
        train_slice(agent)
        time.sleep(0.07)

    monkeypatch.setattr(Agent, "train_slice", slowly)


@pytest.mark.parametrize("writes_that_fit", range(4))
def test_a_full_disk_leaves_the_last_save_whole(train, slow_slices, tmp_path, monkeypatch, writes_that_fit):
    train("--minutes", "0.001", steps=100)
    room, sync = iter(range(writes_that_fit)), os.fsync

    def fsync(fd):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(fd)

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        status, printed = train(steps=100)
    assert status == 1 and "Free some space" in printed
    assert load_checkpoint(tmp_path / "run/pong.safetensors").step
    assert not list(tmp_path.rglob("*.partial"))
    assert train(steps=100)[0] == 0
    assert saved_record(tmp_path / "run").updates == 30


@pytest.mark.parametrize("held", ["state.safetensors", "pong.safetensors"])
@pytest.mark.parametrize(("refusals", "status"), [(2, 0), (3, 1)])
def test_a_file_that_another_program_holds_is_waited_for(train, monkeypatch, held, refusals, status):
    refusing, move = iter(range(refusals)), Path.replace

    def move_unless_held(source, target):
        if target.name == held and next(refusing, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied", str(target))
        return move(source, target)

    monkeypatch.setattr(runner, "PAUSES_FOR_A_HELD_FILE", (0, 0))
    monkeypatch.setattr(Path, "replace", move_unless_held)
    ended, printed = train(steps=50)
    assert (ended, held in printed and "Access is denied" in printed) == (status, bool(status))


def test_other_settings_or_a_second_run_overwrite_nothing(train, slow_slices, tmp_path):
    train("--seed", "1", "--minutes", "0.001", steps=300)
    before = contents(tmp_path)
    assert "gamma is 0.99, not 0.5" in train(steps=300, gamma=0.5)[1]
    assert "the seed is 1, not 2" in train("--seed", "2", steps=300)[1]
    assert "the game is pong, not breakout" in train(steps=300, game="breakout")[1]
    with FileLock(tmp_path / "run/.lock"):
        assert "Another run is training" in train(steps=300)[1]
    assert contents(tmp_path) == before


def test_a_run_outlives_a_change_of_the_defaults(train, slow_slices, tmp_path, monkeypatch):
    train("--minutes", "0.001", steps=300)
    began_with = find_problem("pong").defaults.sync_every
    changed = replace(DEFAULT_RECIPE, settings=replace(DEFAULT_RECIPE.settings, sync_every=7))
    monkeypatch.setattr(catalogue, "RECIPES", (changed,))
    assert train(steps=300)[0] == 0
    assert saved_record(tmp_path / "run").settings.sync_every == began_with


def test_a_worse_run_never_replaces_the_file_to_submit(train, tmp_path):
    good = (SOLUTIONS / "checkpoints/breakout.safetensors").read_bytes()
    (tmp_path / "run").mkdir()
    (tmp_path / "run/breakout.safetensors").write_bytes(good)
    assert "and stays" in train("--seed", "7", game="breakout")[1]
    assert (tmp_path / "run/breakout.safetensors").read_bytes() == good


def test_the_best_test_is_kept_and_a_lost_file_comes_back(train, tmp_path, monkeypatch):
    scores = iter([1, 5, 3, 2, 2])
    monkeypatch.setattr(AtariProblem, "play", lambda *_: [next(scores)])
    train(evaluate_every=50)
    path = tmp_path / "run/pong.safetensors"
    assert (load_checkpoint(path).step, load_checkpoint(path).score) == (100, 5)
    path.unlink()
    assert "finished" in train(evaluate_every=50)[1]
    assert load_checkpoint(path).step == 200


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"gama": 0.9}, "no setting called 'gama'. Did you mean gamma?"),
        ({"gamma": 2}, "gamma must be a number from 0 to 1"),
        ({"steps": 1.5}, "steps must be a whole number"),
        ({"learning_rate": "nan"}, "learning_rate must be a number"),
        ({"double": "maybe"}, "double must be true or false"),
        ({"exploration": "curious"}, "exploration must be epsilon or boltzmann"),
        ({"warmup_steps": 3}, "warmup_steps must be at least"),
        ({"replay_steps": "1e10"}, "GB is free"),
        ({"learning_rate": "1e30"}, "NaN or infinite"),
    ],
)
def test_bad_settings_are_refused_by_name(train, tmp_path, changes, words):
    status, printed = train(**changes)
    assert status == 1 and words in printed
    assert not list(tmp_path.rglob("*.safetensors"))


@pytest.mark.parametrize(
    ("options", "changes"),
    [((), {"double": "true", "exploration": "boltzmann"}), (("--preset", "nature"), {"steps": 60})],
)
def test_the_other_recipes_run_and_evaluate(train, tmp_path, capsys, options, changes):
    assert train(*options, game="breakout", **changes)[0] == 0
    assert main(["evaluate", str(tmp_path / "run/breakout.safetensors"), "--json", "--games", "2"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["game"], len(result["returns"]), result["mean"]) == ("breakout", 2, np.mean(result["returns"]))


def test_unfinished_or_failing_code_stops_training_at_once(train, tmp_path, real_checks, student):
    assert "TODO 2.1 is still open" in train(code=student / "assignment3")[1]
    plant(copy_solution(tmp_path / "code"), "learn/no-zero-grad")
    assert "Training needs question 5.4" in train(code=tmp_path / "code")[1]
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("game", GAMES)
def test_a_run_that_does_not_learn_is_told_early_and_the_reference_never(game):
    problem = find_problem(game)
    band = read_band(problem.reference_curves)
    assert band.steps[-1] == pytest.approx(problem.defaults.steps, abs=100)
    assert band.is_far_above(200_000, band.highest[0])
    assert not any(band.is_far_above(step, score) for step, score in zip(band.steps, band.lowest, strict=True))


def test_a_right_learn_in_another_style_trains_with_double_dqn(train, tmp_path, monkeypatch, real_checks):
    monkeypatch.chdir(tmp_path)
    assert train(code=ROOT / "tests/staff/styles/clever", double="true")[0] == 0


def test_a_damaged_checkpoint_is_set_aside_and_the_run_goes_on(train, slow_slices, tmp_path):
    train("--minutes", "0.001", steps=300)
    (tmp_path / "run/pong.safetensors").write_text("damaged")
    assert train(steps=300)[0] == 0
    assert [path.read_text() for path in tmp_path.glob("run/pong.unreadable-*")] == ["damaged"]
    assert load_checkpoint(tmp_path / "run/pong.safetensors").step == 300


def stop_at(monkeypatch, step):
    """Press Ctrl-C once the run has reached a step."""
    train_slice = Agent.train_slice

    def then_stop(agent):
        train_slice(agent)
        if agent.run.step == step:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Agent, "train_slice", then_stop)


def test_a_stop_before_the_first_test_leaves_the_newest_weights(train, tmp_path, monkeypatch):
    for step in (50, 150):
        stop_at(monkeypatch, step)
        assert f"weights of step {step}, which have not been tested" in train()[1]
        checkpoint = load_checkpoint(tmp_path / "run/pong.safetensors")
        assert (checkpoint.step, checkpoint.score) == (step, None)
    train()
    assert load_checkpoint(tmp_path / "run/pong.safetensors").score is not None


def test_untested_weights_never_replace_tested_ones(train, tmp_path, monkeypatch):
    stop_at(monkeypatch, 150)
    train(evaluate_every=100)
    assert load_checkpoint(tmp_path / "run/pong.safetensors").step == 100


def test_a_finished_run_is_extended_and_never_shortened(train, tmp_path, monkeypatch):
    assert "add --set steps=400" in train()[1]
    assert "cannot end at 100" in train(steps=100)[1]
    stop_at(monkeypatch, 300)
    printed = train(steps=400)[1]
    assert "Going on from step 200" in printed and "Saved at step 300 of 400" in printed and "replay" not in printed
    assert main(["train", "pong", f"--code={SOLUTIONS}", f"--out={tmp_path / 'run'}", *as_options(TINY | CHEAP)]) == 0
    record = saved_record(tmp_path / "run")
    assert (record.finished, record.step, record.updates) == (True, 400, 180)


@pytest.mark.parametrize(
    ("scores", "safe"),
    [([18, 17, 19, 16, 18], True), ([21, 21, 21, 3, 4], False), ([21, 21], False), ([11] * 8, False)],
)
def test_full_marks_are_safe_only_beyond_the_luck_of_the_games(scores, safe):
    assert Goal(12, 6).is_safely_met(scores) == safe


@pytest.fixture
def training_scores(monkeypatch):
    """Give a run of 200 steps four rows with these scores, and tests that earn full marks."""

    def give(*scores):
        left, take_row = list(scores), Agent.take_row
        monkeypatch.setattr(Agent, "take_row", lambda *given: replace(take_row(*given), score=left.pop(0)))

    monkeypatch.setattr("assignment3.commands.train.PROBLEMS", (replace(find_problem("pong"), steps_per_row=50),))
    monkeypatch.setattr(runner, "STEPS_BETWEEN_EARLY_TESTS", 50)
    monkeypatch.setattr(runner, "STEPS_WORTH_SAVING", 50)
    monkeypatch.setattr(AtariProblem, "play", lambda *_: [20, 21, 20, 21, 20])
    return give


def test_a_promising_run_is_tested_early_and_told_once_that_it_may_stop(train, tmp_path, training_scores):
    training_scores(20, 20, 20, 20)
    printed = train()[1]
    assert (printed.count("safely worth full marks"), printed.count("You may stop")) == (2, 1)
    assert [row.step for row in saved_record(tmp_path / "run").rows if row.greedy_score] == [100, 200]


def test_one_lucky_row_sets_off_no_test(train, tmp_path, training_scores):
    training_scores(0, 15, 0, 0)
    train()
    assert [row.step for row in saved_record(tmp_path / "run").rows if row.greedy_score] == [200]


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_without_its_state_a_run_goes_on_from_its_checkpoint_replay_and_curve(train, tmp_path, monkeypatch, damage):
    out = tmp_path / "run"
    stop_at(monkeypatch, 100)
    train()
    before, curve, reached = saved_record(out), (out / "progress.csv").read_bytes(), weights(out)
    damage(out / "resume/state.safetensors")
    printed = train(learning_rate=0, final_learning_rate=0)[1]
    assert "goes on from pong.safetensors, which is from step 100" in printed and "replay" not in printed
    record = saved_record(out)
    assert (record.seed, record.updates, record.rows[0]) == (before.seed, 80, before.rows[0])
    assert (out / "progress-1.csv").read_bytes() == curve
    torch.testing.assert_close(weights(out), reached)


def test_a_new_run_in_an_old_folder_says_so_and_keeps_the_old_curve(train, tmp_path):
    train(steps=100)
    curve = (tmp_path / "run/progress.csv").read_bytes()
    shutil.rmtree(tmp_path / "run/resume")
    assert "this is a new run. The earlier curve is kept as progress-1.csv" in train(steps=50)[1]
    assert (tmp_path / "run/progress-1.csv").read_bytes() == curve


@pytest.mark.parametrize(("gone", "words", "updates"), [(1, "50 steps of the replay", 80), (3, "The replay is", 60)])
def test_a_lost_replay_file_costs_only_its_own_steps(train, tmp_path, gone, words, updates):
    train(steps=150, evaluate_every=50)
    for path in sorted(tmp_path.glob("run/resume/replay-*"))[:gone]:
        path.unlink()
    status, printed = train(evaluate_every=50)
    assert status == 0 and words in printed and "Going on from step 150" in printed
    assert saved_record(tmp_path / "run").updates == updates


def test_a_run_from_version_1_0_goes_on_with_its_own_recipe(train, tmp_path):
    out = Path(shutil.copytree(FORMAT_1 / "breakout-run", tmp_path / "run"))
    began = Store(out).read(find_problem("breakout"))
    assert (began.record.step, began.record.settings.optimizer, began.record.settings.bfloat16) == (50, "adamw", False)
    status, printed = train(game="breakout", steps=300)
    assert status == 0 and "Going on from step 50" in printed and "replay" not in printed
    ended = Store(out).read(find_problem("breakout"))
    assert (ended.record.recipe, ended.record.settings, ended.record.updates) == ("laptop", began.record.settings, 130)
    assert ended.tensors["optimizer/0/step"] == 130
    assert read_csv(out / "progress.csv")[0] == read_csv(FORMAT_1 / "breakout-run/progress.csv")[0]
    background = load_checkpoint(out / "breakout.safetensors").network.background
    assert torch.equal(background, began.tensors["online/background"])


def test_a_quiet_run_gives_the_curve_of_a_saved_one(train, tmp_path):
    train("--seed", "1", game="breakout", evaluate_every=100, exploration_steps=400)
    quiet = make_agent(steps=200, evaluate_every=100, exploration_steps=400, **CHEAP).train_to_end()
    saved = read_csv(tmp_path / "run/progress.csv")
    assert [replace(row, seconds=0) for row in quiet] == [replace(row, seconds=0) for row in saved]
    assert [row.epsilon for row in saved] == pytest.approx([0.75, 0.5], abs=0.01)
    assert saved[-1].mean_q is not None and saved[-1].mean_return is not None
