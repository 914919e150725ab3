"""The Q-networks: a stack of frames in, one value per action out."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from assignment3.atari.architectures import ARCHITECTURES, STACK

# What the first layer sees, as a mix of the four frames (oldest first).
_FRAME_MIX = {
    "pong": torch.eye(STACK) / 32,
    # Differences make the moving ball stand out from the bricks. The last row keeps a faint still picture.
    "breakout": torch.tensor([[-1, 1, 0, 0], [0, -1, 1, 0], [0, 0, -1, 1], [0, 0, 0, 0.25]]) / 16,
}


class QNetwork(nn.Module):
    """Maps (N, H, W, 4) uint8 observations to (N, A) Q-values."""

    def __init__(self, game: str, architecture: str) -> None:
        super().__init__()
        self.game = game
        self.architecture = architecture
        self.num_actions = len(ARCHITECTURES[architecture].actions[game])


class LaptopNetwork(QNetwork):
    """A small dueling network for 40x40 frames."""

    background: Tensor
    frame_mix: Tensor

    def __init__(self, game: str) -> None:
        super().__init__(game, "laptop")
        self.register_buffer("background", torch.zeros(ARCHITECTURES["laptop"].frame_shape))
        self.register_buffer("frame_mix", _FRAME_MIX[game].clone(), persistent=False)
        self.conv1 = nn.Conv2d(STACK, 16, kernel_size=4, stride=3)  # 13x13
        self.conv2 = nn.Conv2d(16, 32, kernel_size=3, stride=2)  # 6x6
        self.conv3 = nn.Conv2d(32, 32, kernel_size=3)  # 4x4
        self.dense = nn.Linear(32 * 4 * 4, 256)
        self.norm = nn.LayerNorm(256)
        self.head = nn.Linear(256, 1 + self.num_actions)
        with torch.no_grad():  # start with every Q-value near 0
            self.head.weight *= 0.1
            self.head.bias.zero_()

    def forward(self, observations: Tensor) -> Tensor:
        background = self.background[..., None].expand(-1, -1, STACK).contiguous()
        x = observations.to(background, copy=True).sub_(background).permute(0, 3, 1, 2)
        # Mixing the filters equals mixing the frames, and there are far fewer of them.
        filters = torch.einsum("ochw,cf->ofhw", self.conv1.weight, self.frame_mix)
        x = functional.conv2d(x, filters, self.conv1.bias, self.conv1.stride).relu_()
        x = self.conv3(self.conv2(x).relu_()).relu_()
        x = self.head(self.norm(self.dense(_flatten(x))).relu_())
        value, advantages = x[:, :1], x[:, 1:]
        q: Tensor = value + advantages - advantages.mean(dim=1, keepdim=True)
        return q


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
    return LaptopNetwork(game) if architecture == "laptop" else NatureNetwork(game)
