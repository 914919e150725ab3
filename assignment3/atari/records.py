"""What defines a game, and what defines a recipe for learning one. catalogue.py has the records themselves."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from assignment3.training.settings import Changes, Settings

STACK = 4  # frames in an observation: one does not show which way the ball is going

# The emulator's numbers for the joystick positions.
NOOP, FIRE, UP, RIGHT, LEFT, DOWN, RIGHT_FIRE, LEFT_FIRE = 0, 1, 2, 3, 4, 5, 11, 12


@dataclass(frozen=True)
class Action:
    """One choice of the agent's."""

    name: str
    joystick: int


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game in which the player moves a paddle along a line."""

    name: str  # ale-py's name for it
    playfield: range  # the rows of the console's 210 in which play happens
    sideways: bool  # the paddle moves left and right, not up and down
    moves: tuple[Action, Action, Action]  # stay, one way, and the other way
    all_actions: tuple[Action, ...]
    step_cap: int  # a greedy agent can keep a rally going for ever, so a scored game stops here
    rallies: int  # the lost rallies that end a game
    duel: bool = False  # a rally ends with a point for either side, not with a lost life
    # For the pooled network:
    contrast: int = 1  # more than 1 where the objects are nearly the background's grey
    still: float = 0.5  # the brightness of what stands still, beside what moves


@dataclass(frozen=True, kw_only=True)
class View:
    """How the console's screen becomes a frame."""

    screen: tuple[int, int]  # the height and width to which the emulator shrinks it
    size: int  # of the square frame
    playfield_only: bool  # cut to the playfield, and turned so that the paddle moves from row to row


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A way to learn. It names classes of this package as `module:Class`, so that listing recipes needs no torch."""

    name: str  # stored in checkpoints and runs, so a new view or network needs a new name
    preset: str  # as in `--preset`
    view: View
    network: str
    settings: Settings
    tuning: Mapping[str, Changes] = field(default_factory=dict)  # for each game that does better with other settings
    augmentation: str | None = None
    all_actions: bool = False  # or else only the game's three moves
    knob: Mapping[str, float] = field(default_factory=dict)  # per game, how far a move turns the paddle's knob; else 1
    threads: int = 1  # the most that the network gains from
    only_for: str | None = None  # one game's name
    retired: bool = False  # its checkpoints play and its runs go on, but no new run takes it

    def actions(self, game: Game) -> tuple[Action, ...]:
        """Return what the network's outputs stand for."""
        return game.all_actions if self.all_actions else game.moves
