"""The Q-networks: a stack of frames in, one value per action out."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn import functional

from assignment3.atari.architectures import ARCHITECTURES, STACK


class QNetwork(nn.Module):
    """Maps (N, H, W, 4) uint8 observations to (N, A) Q-values."""

    def __init__(self, game: str, architecture: str) -> None:
        super().__init__()
        self.game = game
        self.architecture = architecture
        self.num_actions = len(ARCHITECTURES[architecture].actions[game])


class LaptopNetwork(QNetwork, ABC):
    """What the two small networks share: 40x40 frames less their background, and a dueling head."""

    background: Tensor

    def __init__(self, game: str) -> None:
        super().__init__(game, "laptop")
        self.register_buffer("background", torch.zeros(ARCHITECTURES["laptop"].frame_shape))
        self.dense = nn.Linear(self.add_first_layers(), 256)
        self.norm = nn.LayerNorm(256)
        self.head = nn.Linear(256, 1 + self.num_actions)
        with torch.no_grad():  # start with every Q-value near 0
            self.head.weight *= 0.1
            self.head.bias.zero_()

    @abstractmethod
    def add_first_layers(self) -> int:
        """Make the layers that `features` uses, and return how many features it gives."""

    @abstractmethod
    def features(self, x: Tensor) -> Tensor:
        """Map (N, H, W, 4) differences from the background to (N, F)."""

    def forward(self, observations: Tensor) -> Tensor:
        background = self.background[..., None].expand(-1, -1, STACK).contiguous()
        x = self.features(observations.to(background, copy=True).sub_(background))
        x = self.head(self.norm(self.dense(x)).relu_())
        value, advantages = x[:, :1], x[:, 1:]
        q: Tensor = value + advantages - advantages.mean(dim=1, keepdim=True)
        return q


class PongNetwork(LaptopNetwork):
    """Three ordinary convolutions."""

    def add_first_layers(self) -> int:
        self.conv1 = nn.Conv2d(STACK, 16, kernel_size=4, stride=3)  # 13x13
        self.conv2 = nn.Conv2d(16, 32, kernel_size=3, stride=2)  # 6x6
        self.conv3 = nn.Conv2d(32, 32, kernel_size=3)  # 4x4
        return 32 * 4 * 4

    def features(self, x: Tensor) -> Tensor:
        # Scaling the filters equals scaling the frames, and there are far fewer of them.
        x = functional.conv2d(x.permute(0, 3, 1, 2), self.conv1.weight / 32, self.conv1.bias, self.conv1.stride)
        return _flatten(self.conv3(self.conv2(x.relu_()).relu_()).relu_())


class BreakoutNetwork(LaptopNetwork):
    """Reads each row of the transposed screen whole, and then slides only along the paddle's line.

    That is less work than sliding both ways, and learns Breakout as fast.
    """

    frame_mix: Tensor

    def add_first_layers(self) -> int:
        # Differences make the moving ball stand out from the bricks. The last row keeps a faint still picture.
        frame_mix = torch.tensor([[-1, 1, 0, 0], [0, -1, 1, 0], [0, 0, -1, 1], [0, 0, 0, 0.25]]) / 16
        self.register_buffer("frame_mix", frame_mix, persistent=False)
        self.rows = nn.Linear(self.background.shape[1] * STACK, 32)  # 40 positions
        # Conv1d would copy its input to put the channels first.
        self.conv1 = nn.Conv2d(32, 48, kernel_size=(1, 4), stride=(1, 2))  # 19
        self.conv2 = nn.Conv2d(48, 48, kernel_size=(1, 3), stride=(1, 2))  # 9
        return 48 * 9

    def features(self, x: Tensor) -> Tensor:
        # Mixing the weights equals mixing the frames, and there are far fewer of them.
        weights = (self.rows.weight.view(-1, STACK) @ self.frame_mix).view_as(self.rows.weight)
        rows = functional.linear(x.reshape(-1, self.rows.in_features), weights, self.rows.bias).relu_()
        x = rows.view(len(x), 1, -1, self.rows.out_features).permute(0, 3, 1, 2)
        return _flatten(self.conv2(self.conv1(x).relu_()).relu_())


class NatureNetwork(QNetwork):
    """The network of Mnih et al. (2015), for 84x84 frames."""

    def __init__(self, game: str) -> None:
        super().__init__(game, "nature")
        self.conv1 = nn.Conv2d(STACK, 32, kernel_size=8, stride=4)  # 20x20
        self.conv2 = nn.Conv2d(32, 64, kernel_size=4, stride=2)  # 9x9
        self.conv3 = nn.Conv2d(64, 64, kernel_size=3)  # 7x7
        self.dense = nn.Linear(64 * 7 * 7, 512)
        self.head = nn.Linear(512, self.num_actions)

    def forward(self, observations: Tensor) -> Tensor:
        x = observations.to(self.head.weight, copy=True).mul_(1 / 255).permute(0, 3, 1, 2)
        for conv in (self.conv1, self.conv2, self.conv3):
            x = conv(x).relu_()
        q: Tensor = self.head(self.dense(_flatten(x)).relu_())
        return q


def _flatten(x: Tensor) -> Tensor:
    # Channels are last in memory, where CPU convolutions are fastest, so this order needs no copy.
    return x.permute(0, 2, 3, 1).flatten(1)


def make_network(game: str, architecture: str) -> QNetwork:
    """Return an untrained network."""
    if architecture == "nature":
        return NatureNetwork(game)
    return PongNetwork(game) if game == "pong" else BreakoutNetwork(game)
