"""Part 2: exploration. The cases are data, in assignment3/checks/public/."""


def test_2_1_linear_schedule(check):
    check("2.1")


def test_2_2_epsilon_greedy(check):
    check("2.2")


def test_2_3_boltzmann(check):
    check("2.3")


def test_2_4_sample_actions(check):
    check("2.4")
