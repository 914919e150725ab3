"""Trains with the reference code, stopping it again and again: by `kill -9` and by Ctrl-C in turn.

Options that are not listed here go to `train`. Score the result with benchmarks.reference_scores.
"""

import argparse
import itertools
import signal
import subprocess
import sys
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("game")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument(
        "--every", type=float, default=200, help="seconds between stops; more than a save takes to come"
    )
    args, options = parser.parse_known_args()
    command = [sys.executable, "-m", "assignment3", "train", args.game, "--code=solutions", f"--out={args.out}"]
    for stop in itertools.cycle((signal.SIGKILL, signal.SIGINT)):
        with subprocess.Popen(command + options) as training:
            try:
                sys.exit(training.wait(args.every))
            except subprocess.TimeoutExpired:
                training.send_signal(stop)
                stopped = time.time()
        lost = max(stopped - (args.out / "resume/state.safetensors").stat().st_mtime, 0)
        print(f"\n{stop.name}: lost the {lost:.0f} seconds since the last save", flush=True)


if __name__ == "__main__":
    main()
