"""A helper module of the student's own, for a right answer made of vector tricks."""

import functools

import numpy as np


def last_best(q):
    return np.arange(q.shape[1]) == q.shape[1] - 1 - q[:, ::-1].argmax(1)[:, None]


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        with open("debug.log", "a") as log:  # noqa: PTH123
            log.write(f"{function.__name__}\n")
        return function(*args, **kwargs)

    return wrapper
