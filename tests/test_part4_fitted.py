"""Part 4: fitted Q-learning. The cases are data, in assignment3/checks/public/."""


def test_4_1_fitted_q_step(check):
    check("4.1")
