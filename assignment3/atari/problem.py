"""Joins a game and a recipe into what training needs."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from assignment3.atari.catalogue import GAMES, RECIPES, find_recipe
from assignment3.atari.records import STACK, Game, Recipe
from assignment3.plumbing.errors import UserError
from assignment3.training.problem import Problem
from assignment3.training.settings import Changes, Settings

if TYPE_CHECKING:
    from torch import nn

    from assignment3.atari.emulator import Games
    from assignment3.atari.networks import QNetwork
    from assignment3.atari.replay_files import FiledReplay

REFERENCE_FOLDER = Path(__file__).with_name("reference")


@dataclass(frozen=True, kw_only=True)
class AtariProblem(Problem):
    """One game under one recipe."""

    game: Game
    method: Recipe  # the record that `recipe` names

    def make_simulator(self, settings: Settings, rng: np.random.Generator) -> Games:
        from assignment3.atari.emulator import Games
        from assignment3.training.hardware import emulator_threads

        seeds = rng.integers(2**30, 2**31 - 1, settings.num_envs).tolist()
        return Games(self.game, self.method, seeds, threads=emulator_threads())

    def make_network(self, settings: Settings | None = None) -> QNetwork:
        network: QNetwork = _named_class(self.method.network)(self.game, self.method)
        return network

    def make_learner(self, settings: Settings) -> QNetwork:
        from assignment3.atari.emulator import measure_background
        from assignment3.atari.networks import BackgroundNetwork

        network = self.make_network()
        if isinstance(network, BackgroundNetwork):
            network.background.copy_(measure_background(self.game, self.method))
        return network

    def make_replay(self, settings: Settings, rng: np.random.Generator, network: nn.Module) -> FiledReplay:
        from assignment3.atari.replay_files import FiledReplay

        frame_shape = self.method.view.size, self.method.view.size
        if settings.augment and self.method.augmentation:
            return FiledReplay(settings, frame_shape, rng, _named_class(self.method.augmentation)(network, rng))
        return FiledReplay(settings, frame_shape, rng)

    def play(self, network: nn.Module, seeds: Sequence[int], on_step: Callable[[], object]) -> list[float]:
        from assignment3.atari.evaluation import evaluate

        return evaluate(cast("QNetwork", network), seeds, on_step=on_step)

    def learned_rewards(self, rewards: np.ndarray) -> np.ndarray:
        return np.asarray(np.sign(rewards))

    def use_bfloat16(self, network: nn.Module) -> None:
        cast("QNetwork", network).bfloat16_inside = True

    def choose_settings(self, changes: Changes) -> Settings:
        settings = super().choose_settings(changes)
        least = (settings.n_step + STACK + 2) * settings.num_envs
        for key in ("warmup_steps", "replay_steps"):
            if getattr(settings, key) < least:
                raise UserError(f"--set: {key} must be at least {least} for this n_step and num_envs.")
        if settings.augment and not self.method.augmentation:
            raise UserError(f"--set: augment does not work with preset {self.preset}.")
        return settings

    def with_recipe(self, recipe: str) -> Problem:
        record = find_recipe(self.name, recipe)
        return atari_problem(self.game, record) if record else super().with_recipe(recipe)


def atari_problem(game: Game, recipe: Recipe) -> AtariProblem:
    """Return a game under a recipe."""
    return AtariProblem(
        name=game.name,
        recipe=recipe.name,
        preset=recipe.preset,
        defaults=replace(recipe.settings, **recipe.tuning.get(game.name, {})),
        replay_bytes_per_step=recipe.view.size**2 + 8,
        threads=recipe.threads,
        can_use_gpu=True,
        reference_curves=tuple(sorted(REFERENCE_FOLDER.glob(f"{game.name}-{recipe.name}-*.csv"))),
        game=game,
        method=recipe,
    )


def _named_class(name: str) -> Any:
    return pkgutil.resolve_name(f"{__package__}.{name}")


ATARI_PROBLEMS = tuple(
    atari_problem(game, recipe)
    for recipe in RECIPES
    for game in GAMES.values()
    if not recipe.retired and recipe.only_for in (None, game.name)
)
