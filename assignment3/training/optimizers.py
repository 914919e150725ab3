"""AdamW, and Muon (Jordan et al., 2024), which learns more from each batch."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from assignment3.training.hardware import has_fast_bfloat16
from assignment3.training.settings import Settings

MOMENTUM = 0.9
HIDDEN_RATE = 2.5  # times the rate of AdamW, which at that rate would make the Q-values noisy


def make_optimizer(network: nn.Module, settings: Settings, device: str) -> torch.optim.Optimizer:
    """Return the optimizer that the settings name."""
    if settings.optimizer == "muon":
        return Muon(network, settings.weight_decay, bfloat16=settings.bfloat16 and has_fast_bfloat16(device))
    return torch.optim.AdamW(network.parameters(), weight_decay=settings.weight_decay, fused=True)


def orthogonalise(matrix: Tensor) -> Tensor:
    """Return a matrix with the same singular vectors, and all singular values near 1."""
    x: Tensor = matrix / (matrix.norm() + 1e-20)
    # Each round applies 3.4445 s - 4.775 s^3 + 2.0315 s^5 to every singular value s, with no need to find them.
    for _ in range(5):
        square = x @ x.T
        x = torch.addmm(x, torch.addmm(square, square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Muon(torch.optim.AdamW):
    """Moves each hidden layer's weights equally far in every direction that their gradient holds, weak or strong.

    Biases and the last layer get AdamW. torch's own Muon takes no convolutions, and always uses bfloat16.
    """

    def __init__(self, network: nn.Module, weight_decay: float, *, bfloat16: bool) -> None:
        super().__init__(network.parameters(), weight_decay=weight_decay, fused=True)
        self.bfloat16 = bfloat16
        self.hidden = [weight for weight in network.parameters() if weight.ndim > 1][:-1]

    @torch.no_grad()
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        gradients = {weight: weight.grad for weight in self.hidden if weight.grad is not None}
        for weight, gradient in gradients.items():
            self._step_matrix(weight, gradient)
            weight.grad = None  # so that AdamW passes over it
        super().step()
        for weight, gradient in gradients.items():
            weight.grad = gradient
        return loss

    def _step_matrix(self, weight: Tensor, gradient: Tensor) -> None:
        state, group = self.state[weight], self.param_groups[0]
        if not state:
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))  # AdamW loads no state without a step
        state["momentum"].lerp_(gradient, 1 - MOMENTUM)
        matrix = gradient.lerp(state["momentum"], MOMENTUM).flatten(1)  # Nesterov's look ahead
        if self.bfloat16 and len(matrix) > 64:  # smaller matrices are faster in float32
            matrix = matrix.bfloat16()
        direction = orthogonalise(matrix).view_as(weight)
        rate = HIDDEN_RATE * group["lr"]
        size = 0.2 * math.sqrt(max(matrix.shape))  # makes the step as long as AdamW's usually is
        weight.mul_(1 - rate * group["weight_decay"]).add_(direction, alpha=-rate * size)
