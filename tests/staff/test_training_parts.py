"""The pieces around the student's loop, each by itself."""

import numpy as np
import pytest
import torch
from torch import nn

from assignment3.atari.run import Outcome
from assignment3.commands.train import find_problem
from assignment3.training import hardware
from assignment3.training.agent import DoubleTarget
from assignment3.training.optimizers import HIDDEN_RATE, Muon, orthogonalise
from assignment3.training.tally import Tally
from solutions import dqn


def test_the_double_setting_gives_learn_the_targets_of_7_1():
    online, target, seen = torch.nn.Linear(3, 4), torch.nn.Linear(3, 4), torch.randn(8, 3)
    rest = torch.arange(8) % 2 == 0, torch.rand(8)
    through = dqn.bellman_targets(seen[:, 0], DoubleTarget(online, target, dqn.double_q_targets)(seen), *rest)
    torch.testing.assert_close(through, dqn.double_q_targets(seen[:, 0], online(seen), target(seen), *rest))


@pytest.mark.parametrize(("gpu_seconds", "chosen"), [(0.001, "cuda"), (1.0, "cpu")])
def test_a_gpu_is_used_only_where_it_is_faster(monkeypatch, gpu_seconds, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(hardware, "seconds_per_update", lambda device, *_: gpu_seconds if device == "cuda" else 0.02)
    assert hardware.choose_device("auto", find_problem("pong"), find_problem("pong").defaults) == chosen


def test_a_gradient_step_can_be_timed():
    assert 0 < hardware.seconds_per_update("cpu", find_problem("pong"), find_problem("pong").defaults) < 60


def test_orthogonalising_keeps_the_directions_and_evens_out_their_strengths():
    torch.manual_seed(0)
    u, _, v = torch.linalg.svd(torch.randn(4, 9), full_matrices=False)
    result = u.T @ orthogonalise(u * torch.tensor([50.0, 10, 3, 1]) @ v) @ v.T
    torch.testing.assert_close(result, result.diag().diag(), atol=1e-3, rtol=0)
    assert result.diag().tolist() == pytest.approx([1] * 4, abs=0.35)


def test_muon_follows_torchs_own_on_hidden_layers_and_adamw_on_the_rest():
    def make():
        torch.manual_seed(0)
        return nn.Sequential(nn.Linear(20, 8), nn.Linear(8, 2))

    ours, theirs = make(), make()
    hidden, *rest = theirs.parameters()
    reference = torch.optim.Muon(
        [hidden], HIDDEN_RATE * 1e-3, weight_decay=0.1, momentum=0.9, adjust_lr_fn="match_rms_adamw"
    )
    optimizers = [Muon(ours, 0.1, bfloat16=False), reference, torch.optim.AdamW(rest, weight_decay=0.1)]
    for _ in range(5):
        for one, other in zip(ours.parameters(), theirs.parameters(), strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=5e-5 * HIDDEN_RATE, rtol=0)


class Scripted:
    num_envs = 1

    def __init__(self, *steps):
        self.steps = iter(steps)

    def send(self, actions):
        pass

    def receive(self):
        return Outcome(None, *(np.array([value]) for value in next(self.steps)))


@pytest.mark.parametrize(
    ("steps", "means"),
    [
        ([(0, False, False), (4, True, False)], (8, (0.5 + 1) / 2)),
        ([(0, False, False), (4, True, False), (0, False, True), (1, False, False)], (8, (0.5 + 1) / 2)),
        ([(1, False, False), (1, False, False), (0, False, True)], (8, (1 + 0.5 + 2 + 1 + 4) / 2)),
        ([(1, False, False)], (None, None)),
    ],
)
def test_q_values_are_paired_with_the_returns_of_episodes_that_ended(steps, means):
    tally = Tally(Scripted(*steps), 0.5, np.sign)
    for _ in steps:
        tally.note_q(torch.tensor([[9.0, 8.0]]))
        tally.send(np.array([1]))
        tally.receive()
    assert tally.means() == tally.means() == means
