"""`submit`: writes the zip to upload, and says what it would score."""

import statistics
import sys
from pathlib import Path

from assignment3.checks.local import Checker
from assignment3.checks.summary import table_row, verdict_row
from assignment3.course import Course
from assignment3.errors import UserError
from assignment3.files import write_atomically, zip_bytes
from assignment3.loader import PACKAGE_FOLDER, find_helpers
from assignment3.update import edited_provided_files


def _sources(code: Path, course: Course) -> dict[str, bytes]:
    def read(name: str) -> bytes | None:
        paths = [folder / f"{name[:200]}.py" for folder in (code, *[code.parent] * (code == PACKAGE_FOLDER))]
        return next((path.read_bytes() for path in paths if path.is_file()), None)

    paths = [code / f"{module}.py" for module in course.modules]
    sources = {path.name: path.read_bytes() for path in paths if path.is_file()}
    return sources | find_helpers(sources.values(), read)


def _best_checkpoint(game: str, games: int, chosen: Path | None, code: Path) -> tuple[float, Path] | None:
    """Return the best mean score among the checkpoints at hand, and its file."""
    name = f"{game}.safetensors"
    places = [Path(name), code / name, code / "checkpoints" / name, *sorted(Path("runs").rglob(name))]
    candidates = [chosen] if chosen else [path for path in places if path.is_file()]
    scored = []
    for path in candidates:
        from assignment3.atari.checkpoint import CheckpointError, load_checkpoint
        from assignment3.atari.evaluation import evaluate_with_bar

        try:
            scored.append((statistics.fmean(evaluate_with_bar(load_checkpoint(path, game).network, games)), path))
        except CheckpointError as error:
            if chosen:
                raise
            print(f"Left out {path}: {error}", file=sys.stderr)
    return max(scored, default=None)


def make_submission(code: Path, course: Course, chosen: dict[str, Path | None], out: Path) -> None:
    """Write the zip, finished or not, and print the table of points."""
    if out.suffix.lower() != ".zip":
        raise UserError(f"--out must name a .zip file, not {out}.")
    checker = Checker(code, course)
    best = {game: _best_checkpoint(game, rule.games, chosen[game], code) for game, rule in course.games.items()}
    files = _sources(code, course) | {
        f"{game}.safetensors": found[1].read_bytes() for game, found in best.items() if found
    }
    write_atomically(out, zip_bytes(files))  # before the checks, so that even code that crashes Python is handed in

    total = 0.0
    for question in course.questions:
        out_of = course.points[question.number]
        if question.module:
            verdict = checker.check(question.number)
            points, row = verdict.points(out_of), verdict_row(course, question, verdict)
        elif found := best[question.game]:
            points = course.games[question.game].points(found[0], out_of)
            row = table_row(course, question, points, f"mean {found[0]:.1f}, from {found[1]}")
        else:
            points, row = 0, table_row(course, question, 0, f"no checkpoint in runs/; name one with --{question.game}")
        total += points
        print(row)
    print(f"{'Expected mark':29}{total:6g} / {course.total:g}")
    print("The grader adds hidden cases" + (" and plays other games." if course.games else "."))
    for name in edited_provided_files(PACKAGE_FOLDER.parent):
        print(f"You changed {name}. The grader uses the course's own copy.")
    print(f"\nWrote {out}, with {', '.join(files) or 'nothing in it'}. Upload it to Gradescope.")
