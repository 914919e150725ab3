"""Runs the student's loop in slices, and between them reports, tests the greedy policy and saves."""

import signal
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType

from filelock import FileLock, Timeout
from torch import nn
from tqdm import tqdm

from assignment3.plumbing.errors import UserError
from assignment3.training import hardware
from assignment3.training.agent import Agent, seeds_of_a_test
from assignment3.training.opening import Request, open_run
from assignment3.training.record import Record
from assignment3.training.reporter import Reporter
from assignment3.training.store import SavedReplay, Store
from assignment3.training.tensors import under

SECONDS_PER_SAVE = 30
STEPS_BETWEEN_EARLY_TESTS = 150_000
STEPS_WORTH_SAVING = 100_000  # nearer to the end, the last test will do
ROWS_THAT_PROMISE = 5  # one row alone may be luck
PAUSES_FOR_A_HELD_FILE = (0.1, 1, 3, 10, 15)  # seconds


class _StoppedError(Exception):
    """Ctrl-C came during a test of the greedy policy."""


def run_training(request: Request, dqn: ModuleType, exploration: ModuleType) -> Record:
    """Start the requested run, or go on with it."""
    request.out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(request.out / ".lock", timeout=0):
            session = _Session(request)
            session.train(dqn, exploration)
            session.say_where_things_stand()
            return session.record
    except Timeout:
        raise UserError(f"Another run is training in {request.out}. Stop it, or choose another --out folder.") from None


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a request, so that the run is saved between slices and not within one."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _patiently(save: Callable[[], None]) -> None:
    """On Windows a backup or a virus scan can hold a file for a moment, which is no reason to end a run."""
    for pause in PAUSES_FOR_A_HELD_FILE:
        with suppress(PermissionError):
            return save()
        time.sleep(pause)
    return save()


class _Session:
    """One sitting of a run."""

    def __init__(self, request: Request) -> None:
        self.request, self.store = request, Store(request.out)
        opening = open_run(request, self.store)
        self.problem, self.record, self.best, self.state = opening.problem, opening.record, opening.best, opening.state
        self.reporter = Reporter(request.out, self.problem, request.goal.score if request.goal else None)

    def train(self, dqn: ModuleType, exploration: ModuleType) -> None:
        problem, record, settings = self.problem, self.record, self.record.settings
        hardware.tune_process(problem)
        if record.finished:
            if self.best.weights is None:  # the file was moved away; the last weights can still be had
                network = problem.make_network(settings)
                network.load_state_dict(under("average", self.state))
                self._test(network, threading.Event())
            return
        hardware.require_memory(problem, settings, resuming=record.step > 0)
        device = hardware.choose_device(self.request.device, problem, settings)
        self.started = self.saved_at = time.monotonic()
        self.earlier_seconds = record.seconds
        self.agent = Agent(problem, settings, record.seed, dqn, exploration, device, record.step)
        if record.step:
            self._restore()
        begins = f"Going on from step {record.step:,}" if record.step else "Starting"
        with _stop_requests() as stop:
            print(f"{begins}: {record.game}, preset {problem.preset}, seed {record.seed}, on {device}.", flush=True)
            with tqdm(total=settings.steps, initial=record.step, unit="step", unit_scale=True, smoothing=0.02) as bar:
                self._loop(stop, bar)

    def say_where_things_stand(self) -> None:
        record, path = self.record, self.best.path
        if record.finished:
            print(f"This run is finished. To train it further, add --set steps={2 * record.settings.steps}.")
        else:
            print(f"Saved at step {record.step:,} of {record.settings.steps:,}. Run the same command to go on.")
        if self.best.weights:
            label = self.best.weights.label
            tested = "have not been tested" if label.score is None else f"scored {label.score:.1f} in their test"
            print(f"{path} has the weights of step {label.step:,}, which {tested}.")

    def _restore(self) -> None:
        if self.state:
            self.agent.load_state(self.state)
        elif self.best.weights:
            self.agent.load_weights(self.best.weights.tensors)
        self.agent.run.updates = self.record.updates
        recovered = self.store.restore_replay(self.agent, self.state)
        if recovered.lost or (isinstance(self.agent.replay, SavedReplay) and not recovered.held):
            lost = f"{recovered.lost:,} steps of the replay are" if recovered.held else "The replay is"
            print(
                f"{lost} not in {self.store.folder}, or damaged. New play will take their place; the weights are whole."
            )

    def _loop(self, stop: threading.Event, bar: tqdm) -> None:
        record, agent, run = self.record, self.agent, self.agent.run
        deadline = time.monotonic() + 60 * self.request.minutes
        while True:
            agent.train_slice()
            score = agent.games.current_score()
            if score is not None:
                bar.set_postfix_str(f"score {score:.1f}", refresh=False)
            bar.update(min(run.step, record.settings.steps) - bar.n)

            done = run.step >= record.settings.steps or time.monotonic() >= deadline
            test_due = done or self._is_test_due()
            last_row = record.rows[-1].step if record.rows else 0
            if run.step > last_row and (
                test_due or stop.is_set() or agent.has_passed(self.problem.steps_per_row, last_row)
            ):
                record.rows.append(agent.take_row(self._seconds()))
            if test_due:
                self._save()
                with suppress(_StoppedError):
                    record.rows[-1].greedy_score = round(self._test(agent.average, stop), 2)
                    record.tested_step = run.step
            stopping = done or stop.is_set()
            if test_due or stopping or time.monotonic() - self.saved_at >= SECONDS_PER_SAVE:
                self._save()
                self.reporter.report(record)
            if stopping:
                return

    def _is_test_due(self) -> bool:
        record, goal, step = self.record, self.request.goal, self.agent.run.step
        if self.agent.has_passed(record.settings.evaluate_every, record.tested_step):
            return True
        # A test takes seconds, so an extra one is made only when it may well bring the news of full marks.
        recent = [row.score for row in record.rows[-ROWS_THAT_PROMISE:] if row.score is not None]
        if goal is None or record.safe_step is not None or not recent or statistics.fmean(recent) < goal.score:
            return False
        steps_left = record.settings.steps - step
        return step - record.tested_step >= STEPS_BETWEEN_EARLY_TESTS and steps_left >= STEPS_WORTH_SAVING

    def _test(self, network: nn.Module, stop: threading.Event) -> float:
        """Play the greedy policy, and make it the file to submit if it is the best so far."""

        def give_up_if_asked() -> None:
            if stop.is_set():
                raise _StoppedError

        record, goal, path = self.record, self.request.goal, self.best.path
        scores = self.problem.play(network, seeds_of_a_test(record.settings), give_up_if_asked)
        score, to_beat = statistics.fmean(scores), self.best.score_to_beat(record, give_up_if_asked)
        news = f"Step {record.step:,}: the greedy policy scores {score:.1f} in its test"
        if score < to_beat:
            tqdm.write(f"{news}; {path} scores {to_beat:.1f}, and stays.")
            return score
        _patiently(lambda: self.best.replace(network, record, score))
        tqdm.write(f"{news}; saved as {path}.")
        if goal and goal.is_safely_met(scores):
            record.safe_step = record.safe_step or record.step
            may_stop = "" if record.step >= record.settings.steps else " You may stop here with Ctrl-C."
            tqdm.write(f"That is safely worth full marks, which need {goal.score:g}.{may_stop}")
        elif goal and score >= goal.score:
            tqdm.write(f"That is above the {goal.score:g} of full marks, but within the luck of so few games.")
        return score

    def _save(self) -> None:
        self.record.seconds = self._seconds()
        _patiently(lambda: self.store.save(self.agent, self.record))
        _patiently(lambda: self.best.offer_untested(self.agent.average, self.record))
        self.saved_at = time.monotonic()

    def _seconds(self) -> float:
        return self.earlier_seconds + time.monotonic() - self.started
