"""Part 5: deep Q-learning. The cases are data, in assignment3/checks/public/."""

import pytest


def test_5_1_bellman_targets(check):
    check("5.1")


def test_5_2_bellman_error(check):
    check("5.2")


def test_5_3_sync_target(check):
    check("5.3")


def test_5_4_learn(check):
    check("5.4")


def test_5_5_train(check):
    check("5.5")


@pytest.mark.parametrize("problem", ["one_reward", "state_and_action", "delayed_reward", "corridor"])
def test_probe_whole_dqn(probe, problem):
    """Unscored: your parts 2 and 5, working together, must learn Q-values that are known."""
    probe(problem)


def test_7_1_double_q_targets(check):
    check("7.1")
