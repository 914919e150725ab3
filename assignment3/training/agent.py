"""Builds a `Run` from a problem, its settings and the student's functions."""

import copy
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from assignment3.atari.run import Batch, Run
from assignment3.plumbing.errors import DivergedError, UserError
from assignment3.training.explorer import Explorer
from assignment3.training.hardware import has_fast_bfloat16
from assignment3.training.optimizers import make_optimizer
from assignment3.training.problem import Problem
from assignment3.training.progress import ProgressRow
from assignment3.training.settings import Settings
from assignment3.training.tally import Tally
from assignment3.training.tensors import Tensors, nested, under

ROUNDS_PER_SLICE = 25

# Students' seeds start at 0, and those of the tests that choose a run's best weights start here.
# The grader's are secret and above a million, and training's are above a billion.
FIRST_TEST_SEED = 100_000


class DoubleTarget(nn.Module):
    """Stands in for the target network, so that an unchanged `learn` does double DQN.

    Every action gets the value that 7.1 bootstraps from, so the max in 5.1 finds exactly that.
    """

    def __init__(self, online: nn.Module, target: nn.Module, double_q_targets: Callable[..., Tensor]) -> None:
        super().__init__()
        self.target, self.double_q_targets = target, double_q_targets
        self.online = online.forward  # not a submodule, so that freezing the target leaves it free to learn

    @torch.no_grad()
    def forward(self, observations: Tensor) -> Tensor:
        q_online, q_target = self.online(observations), self.target(observations)
        zeros = torch.zeros_like(q_target[:, 0])
        values = self.double_q_targets(zeros, q_online, q_target, zeros.bool(), zeros + 1)
        return values[:, None].repeat(1, q_target.shape[1])


def seeds_of_a_test(settings: Settings) -> range:
    """Return the seeds of the games on which training tests the greedy policy."""
    return range(FIRST_TEST_SEED, FIRST_TEST_SEED + settings.evaluation_games)


class Agent:
    """Everything that learns. `dqn` and `exploration` are the student's modules."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        seed: int,
        dqn: ModuleType,
        exploration: ModuleType,
        device: str = "cpu",
        first_step: int = 0,
    ) -> None:
        self.problem, self.settings, self.dqn, self.device = problem, settings, dqn, device
        # A resumed run must not play its first games over again, so the step is part of the seed.
        rng = np.random.default_rng([seed, first_step])
        # The student's code may draw from any of these.
        shared_seed = int(rng.integers(2**31))
        random.seed(shared_seed)
        np.random.seed(shared_seed)
        torch.manual_seed(shared_seed)

        self.games = problem.make_simulator(settings, rng)
        self.online = problem.make_learner(settings).to(device)
        self.target = copy.deepcopy(self.online)
        self.average = copy.deepcopy(self.online)  # is tested and submitted, so it stays in float32
        if settings.bfloat16 and has_fast_bfloat16(device):
            problem.use_bfloat16(self.online)
            problem.use_bfloat16(self.target)
        self.replay = problem.make_replay(settings, rng, self.online)
        self._explorer = Explorer(settings, exploration, rng)
        self._tally = Tally(self.games, settings.gamma, problem.learned_rewards)
        self._squared_errors: list[float] = []  # one mean per update since the last row
        self._weight_pairs = list(zip(self.average.parameters(), self.online.parameters(), strict=True))
        self.run = Run(
            env=self._tally,
            replay=self.replay,
            online=self.online,
            target=self.target,
            optimizer=make_optimizer(self.online, settings, device),
            explore=self._explore,
            learn=self._learn,
            sync=dqn.sync_target,
            warmup_steps=settings.warmup_steps,
            sync_every=settings.sync_every,
            observations=self.games.observations,
            step=first_step,
        )

    def train(self, steps: int) -> None:
        """Run the student's loop for `steps` steps."""
        expected = self.run.step + steps
        self.dqn.train(self.run, steps)
        if self.run.step != expected:
            raise UserError(f"After train(), run.step is {self.run.step}, not {expected}. Fix question 5.5.")
        if not self.settings.averaging:
            self.average.load_state_dict(self.online.state_dict())

    def train_slice(self) -> None:
        """Train for a moment, but not past the run's end."""
        rounds_left = -((self.run.step - self.settings.steps) // self.settings.num_envs)
        self.train(min(ROUNDS_PER_SLICE, rounds_left) * self.settings.num_envs)

    def has_passed(self, multiple_of: int, since: int) -> bool:
        """Say whether the run has passed a multiple of some number of steps, or its end, since an earlier step."""
        return self.run.step >= self.settings.steps or self.run.step // multiple_of > since // multiple_of

    def train_to_end(self) -> list[ProgressRow]:
        """Do a whole run that prints and saves nothing, and return its curve."""
        rows, started = [], time.monotonic()
        while (before := self.run.step) < self.settings.steps:
            self.train_slice()
            test_due = self.has_passed(self.settings.evaluate_every, before)
            if test_due or self.has_passed(self.problem.steps_per_row, before):
                rows.append(self.take_row(time.monotonic() - started))
            if test_due:
                scores = self.problem.play(self.average, seeds_of_a_test(self.settings), lambda: None)
                rows[-1].greedy_score = round(statistics.fmean(scores), 2)
        return rows

    def take_row(self, seconds: float) -> ProgressRow:
        """Return the figures of the steps since the last row."""
        errors, self._squared_errors = self._squared_errors, []
        mean_q, mean_return = self._tally.means()
        return ProgressRow(
            step=int(self.run.step),
            seconds=round(seconds, 1),
            updates=int(self.run.updates),
            score=_four_digits(self.games.current_score()),
            bellman_error=_four_digits(statistics.fmean(errors) if errors else None),
            mean_q=_four_digits(mean_q),
            mean_return=_four_digits(mean_return),
            epsilon=_four_digits(self._explorer.epsilon(self.run.step)),
        )

    def state(self) -> Tensors:
        """Return the networks' weights, and what the optimizer remembers."""
        parts = {name: network.state_dict() for name, network in self._networks().items()}
        parts |= {f"optimizer/{index}": kept for index, kept in self.run.optimizer.state_dict()["state"].items()}
        return nested(parts)

    def load_state(self, state: Tensors) -> None:
        """Take back what `state` returned."""
        for name, network in self._networks().items():
            network.load_state_dict(under(name, state))
        optimizer = self.run.optimizer.state_dict()
        for key, value in under("optimizer", state).items():
            index, name = key.split("/")
            optimizer["state"].setdefault(int(index), {})[name] = value.clone()
        self.run.optimizer.load_state_dict(optimizer)

    def load_weights(self, weights: Tensors) -> None:
        """Give all three networks the weights of a checkpoint."""
        for network in self._networks().values():
            network.load_state_dict(weights)

    def _networks(self) -> dict[str, nn.Module]:
        return {"online": self.online, "target": self.target, "average": self.average}

    def _explore(self, q: Tensor, step: int) -> np.ndarray:
        self._tally.note_q(q)
        return self._explorer(q, step)

    def _learn(self, online: nn.Module, target: nn.Module, optimizer: Optimizer, batch: Batch) -> Tensor:
        settings = self.settings
        rates = settings.learning_rate, settings.final_learning_rate
        for group in optimizer.param_groups:
            group["lr"] = float(np.interp(self.run.step, (0, settings.steps), rates))
        if settings.double:
            target = DoubleTarget(online, target, self.dqn.double_q_targets)
        if self.device != "cpu":
            batch = replace(batch, **{key: one.to(self.device) for key, one in vars(batch).items() if key != "slots"})
        td_errors: Tensor = torch.as_tensor(self.dqn.learn(online, target, optimizer, batch))
        self._squared_errors.append(float(td_errors.square().mean()))
        if not np.isfinite(self._squared_errors[-1]):
            raise DivergedError("The loss", self.run.step)
        if settings.averaging:
            with torch.no_grad():
                for average, weight in self._weight_pairs:
                    average.lerp_(weight, 1 - settings.averaging)
        return td_errors


def _four_digits(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.4g}")
