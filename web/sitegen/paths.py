"""The directories that the build reads and writes."""

from collections.abc import Mapping
from pathlib import Path

type Files = Mapping[str, bytes]  # content by relative POSIX path

ROOT = Path(__file__).resolve().parents[2]
WEB_DIRECTORY = ROOT / "web"
BUILD_DIRECTORY = WEB_DIRECTORY / ".build"
SOURCE_DIRECTORY = BUILD_DIRECTORY / "source"  # Sphinx's input
SITE_DIRECTORY = ROOT / "site"


def read_files(directory: Path, pattern: str) -> Files:
    paths = sorted(directory.glob(pattern))
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def write_files(directory: Path, files: Files) -> None:
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
