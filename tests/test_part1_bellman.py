"""Part 1: Bellman sweeps. The cases are data, in assignment3/checks/public/."""


def test_1_1_q_and_v(check):
    check("1.1")


def test_1_2_policy_evaluation(check):
    check("1.2")


def test_1_3_policy_improvement(check):
    check("1.3")


def test_1_4_q_iteration(check):
    check("1.4")
