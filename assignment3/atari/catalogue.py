"""Every game and every recipe. No other source file names one; docs/adding-a-game.md says how to add yours."""

from assignment3.atari.records import FIRE, LEFT, LEFT_FIRE, NOOP, RIGHT, RIGHT_FIRE, Action, Game, Recipe, View
from assignment3.training.settings import Settings

MAX_CHECKPOINT_BYTES = 20_000_000  # the largest network takes 6.8 MB

# Where the button only serves, it is held down: no agent can wait for ever after a lost life.
_SERVING = Action("stay", FIRE), Action("right", RIGHT_FIRE), Action("left", LEFT_FIRE)

_GAMES = (
    Game(
        name="pong",
        playfield=range(34, 194),
        sideways=False,
        # The button speeds the ball up, which a small network does better without. The joystick's right is up.
        moves=(Action("stay", NOOP), Action("up", RIGHT), Action("down", LEFT)),
        all_actions=(
            Action("stay", NOOP),
            Action("fire", FIRE),
            Action("up", RIGHT),
            Action("down", LEFT),
            Action("up+fire", RIGHT_FIRE),
            Action("down+fire", LEFT_FIRE),
        ),
        step_cap=10_000,
        rallies=21,
        duel=True,
    ),
    Game(
        name="breakout",
        playfield=range(34, 194),
        sideways=True,
        moves=_SERVING,
        all_actions=(Action("stay", FIRE), Action("fire", FIRE), *_SERVING[1:]),
        step_cap=3000,
        rallies=5,
        still=0.25,  # or else the bricks drown out the ball
    ),
    Game(
        name="kaboom",
        playfield=range(30, 190),
        sideways=True,
        moves=_SERVING,
        all_actions=(Action("stay", FIRE), *_SERVING[1:]),
        step_cap=3000,
        rallies=1,  # the emulator does not report a lost bucket
        contrast=4,
    ),
)
GAMES = {game.name: game for game in _GAMES}

# Halving the screen twice is much faster than shrinking it once by a fraction.
_SMALL = View(screen=(105, 80), size=40, playfield_only=True)

RECIPES = (
    Recipe(
        name="pooled",
        preset="laptop",
        view=_SMALL,
        network="networks:PooledNetwork",
        augmentation="augmentation:MirrorAndShift",
        settings=Settings(
            steps=650_000,
            num_envs=32,
            n_step=2,
            optimizer="muon",
            bfloat16=True,
            sync_every=25,
            augment=True,
            epsilon_end=0.005,
            averaging=0.997,
            evaluate_every=750_000,
            evaluation_games=16,
        ),
        # A full turn moves the paddle 23 pixels in a step, and it is 16 long: enough to return a ball, but not to aim.
        knob={"pong": 0.5},
        tuning={
            "pong": {
                "steps": 600_000,
                "num_envs": 40,
                "n_step": 6,
                "sync_every": 50,
                "replay_steps": 150_000,
                "evaluation_games": 6,
            },
            "kaboom": {"steps": 250_000},
        },
    ),
    Recipe(
        name="nature",
        preset="nature",
        view=View(screen=(84, 84), size=84, playfield_only=False),
        network="networks:NatureNetwork",
        all_actions=True,
        threads=4,
        settings=Settings(
            steps=3_000_000,
            num_envs=4,
            batch_size=32,
            n_step=1,
            learning_rate=1e-4,
            final_learning_rate=1e-4,
            weight_decay=0.0,
            bfloat16=True,
            sync_every=250,
            replay_steps=100_000,
            priority_exponent=0.0,
            exploration_steps=100_000,
            epsilon_end=0.1,
            averaging=0.0,
            evaluate_every=50_000,
        ),
    ),
    # Preset `laptop` of version 1.0.
    Recipe(
        name="laptop",
        preset="laptop",
        only_for="pong",
        retired=True,
        view=_SMALL,
        network="retired:GridNetwork",
        settings=Settings(),
    ),
    Recipe(
        name="laptop",
        preset="laptop",
        only_for="breakout",
        retired=True,
        view=_SMALL,
        network="retired:RowNetwork",
        augmentation="augmentation:MirrorAndShift",
        settings=Settings(num_envs=32, n_step=5, final_learning_rate=1e-4, augment=True, evaluation_games=16),
    ),
)
DEFAULT_RECIPE = RECIPES[0]


def find_recipe(game: str, name: str) -> Recipe | None:
    """Return the recipe that a checkpoint or a run names, if there is one for that game."""
    fitting = (recipe for recipe in RECIPES if recipe.name == name and recipe.only_for in (None, game))
    return next(fitting, None) if game in GAMES else None
