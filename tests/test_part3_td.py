"""Part 3: temporal-difference learning. The cases are data, in assignment3/checks/public/."""


def test_3_1_q_learning_update(check):
    check("3.1")


def test_3_2_sarsa_updates(check):
    check("3.2")


def test_3_3_q_learning_episode(check):
    check("3.3")


def test_3_4_sarsa_episode(check):
    check("3.4")
