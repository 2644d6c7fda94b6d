"""The paths that a command is given, checked before it spends seconds on importing Rasa."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

from rasa_joint_slu.errors import JointSluError


def require_existing(option: str, paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise JointSluError(f"{option} {path}: no such file or folder.")


def require_folder(option: str, path: Path) -> None:
    """`path` is a folder, or can become one."""
    for place in (path, *path.parents):
        if place.exists() and not place.is_dir():
            raise JointSluError(f"{option} {path}: {place} is a file, not a folder.")


def add_model_and_data(parser: ArgumentParser, use_of_data: str) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        default=Path("models"),
        metavar="PATH",
        help="a trained model, or a folder's newest (default: models)",
    )
    parser.add_argument(
        "--data",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help=f"the training data, {use_of_data} (default: data)",
    )


def data_or_default(given: list[Path]) -> list[Path]:
    """For a command that also works without the training data."""
    require_existing("--data", given)
    return given or list(filter(Path.exists, [Path("data")]))
