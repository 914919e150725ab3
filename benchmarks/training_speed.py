"""Steps a second while learning, beside Stable-Baselines3's DQN and the bare emulator. Needs a quiet machine.

Each measurement has a process of its own. They take turns, and the medians are compared.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any


def _rate(advance: Callable[[int], object], steps: int, seconds: float) -> float:
    advance(steps)  # not timed: first calls are slow
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        advance(steps)
        done += steps
    return done / (time.perf_counter() - start)


def baseline(game: str, seconds: float) -> dict[str, float]:
    """Stable-Baselines3 with the RL Zoo's Atari settings, past its warm-up and its epsilon schedule."""
    import ale_py
    import gymnasium
    from stable_baselines3 import DQN
    from stable_baselines3.common.env_util import make_atari_env
    from stable_baselines3.common.vec_env import VecFrameStack

    gymnasium.register_envs(ale_py)
    env = VecFrameStack(make_atari_env(f"{game.title()}NoFrameskip-v4", seed=0), 4)
    zoo: dict[str, Any] = {"buffer_size": 100_000, "learning_rate": 1e-4, "batch_size": 32, "train_freq": 4}
    zoo |= {"target_update_interval": 1000, "exploration_final_eps": 0.01}
    model = DQN("CnnPolicy", env, learning_starts=100, exploration_initial_eps=0.01, device="cpu", **zoo)
    return {"rate": _rate(lambda steps: model.learn(steps, reset_num_timesteps=False), 160, seconds)}


def ours(preset: str, game: str, seconds: float) -> dict[str, float]:
    """The reference loop, with the share of the main thread's time that each part takes."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # as the command line does
    from assignment3.atari import hardware
    from assignment3.atari.agent import Agent
    from assignment3.atari.settings import choose_settings
    from solutions import dqn, exploration

    hardware.tune_process(preset)
    settings = choose_settings(game, preset, {"warmup_steps": 640, "exploration_steps": 1})
    agent = Agent(game, preset, settings, 0, dqn, exploration)
    agent.train(640)
    spent: Counter[str] = Counter()

    def timed(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        start = time.perf_counter_ns()
        result = function(*arguments)
        spent[name] += time.perf_counter_ns() - start
        return result

    parts = {"learn": (agent.run, "learn"), "sample": (agent.replay, "sample"), "wait": (agent.games, "receive")}
    for name, (owner, attribute) in parts.items():
        setattr(owner, attribute, partial(timed, name, getattr(owner, attribute)))
    rate = _rate(partial(timed, "all", agent.train), 25 * settings.num_envs, seconds)
    return {"rate": rate} | {name: spent[name] / spent["all"] for name in parts}


def emulator(threads: int, game: str, seconds: float) -> dict[str, float]:
    """The emulator alone, with random actions."""
    import numpy as np

    from assignment3.atari.emulator import Games

    games, rng = Games(game, "laptop", range(8), threads=threads), np.random.default_rng(0)

    def advance(steps: int) -> None:
        for _ in range(steps // 8):
            games.send(rng.integers(3, size=8))
            games.receive()

    return {"rate": _rate(advance, 800, seconds / 3)}


BUSY = "laptop, one core busy"
MEASUREMENTS: dict[str, Callable[[str, float], dict[str, float]]] = {
    "Stable-Baselines3": baseline,
    "laptop": partial(ours, "laptop"),
    "nature": partial(ours, "nature"),
    BUSY: partial(ours, "laptop"),
    "emulator, one thread": partial(emulator, 1),
    "emulator, two threads": partial(emulator, 2),
}


@contextmanager
def _busy_core(wanted: bool) -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", f"while {wanted}: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="pong", choices=("pong", "breakout"))
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=MEASUREMENTS, help="make one measurement, and print it as JSON")
    args = parser.parse_args()
    if args.only:
        print(json.dumps(MEASUREMENTS[args.only](args.game, args.seconds)))
        return

    results: dict[str, list[dict[str, float]]] = {name: [] for name in MEASUREMENTS}
    for _ in range(args.repeats):
        for name, found in results.items():
            command = [sys.executable, "-m", "benchmarks.training_speed", *sys.argv[1:], "--only", name]
            with _busy_core(name == BUSY):
                done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, check=True)
            found.append(json.loads(done.stdout.splitlines()[-1]))
    rate = {name: statistics.median(one["rate"] for one in found) for name, found in results.items()}
    for name, found in results.items():
        each = ", ".join(f"{one['rate']:.0f}" for one in found)
        shares = ", ".join(f"{part} {share:.0%}" for part, share in found[-1].items() if part != "rate")
        print(f"{name:24}{rate[name]:6.0f} steps/s  ({each})  {shares}")
    for preset in ("laptop", "nature"):
        print(f"{preset} over Stable-Baselines3: {rate[preset] / rate['Stable-Baselines3']:.2f}x")
    print(f"speed left with one core busy: {rate[BUSY] / rate['laptop']:.0%}")


if __name__ == "__main__":
    main()
