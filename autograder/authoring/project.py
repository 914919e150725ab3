"""Where the project's own files are, in a checkout or in an installed wheel."""

from pathlib import Path

AUTHORING = Path(__file__).parent
PACKAGES = AUTHORING.parent.parent  # holds assignment3, autograder and solutions
SOLUTIONS = PACKAGES / "solutions"
# A wheel cannot have files at its top, so it carries them in this folder (see pyproject.toml).
ROOT = AUTHORING / "root" if (AUTHORING / "root").is_dir() else PACKAGES


def solution_source(module: str) -> str:
    """Return one of the five reference files."""
    return (SOLUTIONS / f"{module}.py").read_text("utf-8")
