"""For each question, a function from a random generator to the inputs of its cases."""

from collections.abc import Callable, Iterator
from functools import partial

from numpy.random import Generator

from assignment3.checks.cases import Case
from autograder.authoring.generators import part1, part2, part3, part4, part5

GENERATORS: dict[str, Callable[[Generator], Iterator[Case]]] = {
    "1.1": part1.q_and_v,
    "1.2": part1.evaluation,
    "1.3": part1.improvement,
    "1.4": part1.q_iteration,
    "2.1": part2.schedule,
    "2.2": part2.epsilon_greedy,
    "2.3": part2.boltzmann,
    "2.4": part2.sampling,
    "3.1": part3.q_learning_update,
    "3.2": part3.sarsa_updates,
    "3.3": partial(part3.episodes, "q_learning_episode"),
    "3.4": partial(part3.episodes, "sarsa_episode"),
    "4.1": part4.fitted_step,
    "5.1": partial(part5.targets, "bellman_targets", ("next_q",)),
    "5.2": part5.error,
    "5.3": part5.sync,
    "5.4": part5.learn,
    "5.5": part5.loop,
    "7.1": partial(part5.targets, "double_q_targets", ("next_q_online", "next_q_target")),
}
