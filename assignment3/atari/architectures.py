"""How each provided network sees a game and which joystick positions it can choose."""

from dataclasses import dataclass

GAMES = ("pong", "breakout")
MAX_CHECKPOINT_BYTES = 20_000_000  # the largest network takes 6.8 MB
STACK = 4  # one frame does not show which way the ball is going

# The emulator's numbers for the joystick positions.
NOOP, FIRE, RIGHT, LEFT, RIGHT_FIRE, LEFT_FIRE = 0, 1, 3, 4, 11, 12


@dataclass(frozen=True)
class Architecture:
    """A network's view of the screen, and its actions."""

    screen: tuple[int, int]  # height and width that the emulator shrinks the screen to
    rows: range  # the rows that are kept
    size: int  # of the square frame that those rows are shrunk to
    actions: dict[str, tuple[tuple[str, int], ...]]  # per game: each action's name and joystick position
    transposed: tuple[str, ...] = ()  # games that are seen on their side, so that the paddle moves from row to row

    @property
    def frame_shape(self) -> tuple[int, int]:
        """Height and width of one frame."""
        return self.size, self.size


# In Breakout the button only serves, so it is held down: no agent can wait for ever after a lost life.
# In Pong it speeds the ball up, which the small network does better without. The joystick's right is up.
ARCHITECTURES = {
    "laptop": Architecture(
        screen=(105, 80),  # halving twice is much faster than shrinking once by a fraction
        rows=range(17, 97),
        size=40,
        transposed=("breakout",),
        actions={
            "pong": (("stay", NOOP), ("up", RIGHT), ("down", LEFT)),
            "breakout": (("stay", FIRE), ("right", RIGHT_FIRE), ("left", LEFT_FIRE)),
        },
    ),
    "nature": Architecture(
        screen=(84, 84),
        rows=range(84),
        size=84,
        actions={
            "pong": (
                ("stay", NOOP),
                ("fire", FIRE),
                ("up", RIGHT),
                ("down", LEFT),
                ("up+fire", RIGHT_FIRE),
                ("down+fire", LEFT_FIRE),
            ),
            "breakout": (("stay", FIRE), ("fire", FIRE), ("right", RIGHT_FIRE), ("left", LEFT_FIRE)),
        },
    ),
}
