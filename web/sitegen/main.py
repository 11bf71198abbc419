"""Build the site and the notebooks into site/."""

import argparse
import shutil
import subprocess
from importlib.util import find_spec

from exercises.grading.catalogue import WEEK_COUNT
from exercises.grading.handout import collect_handout_files
from glassware.core.errors import InputError
from glassware.io.archive import create_zip
from glassware.io.command import run_with_exit_status

from .archive import create_library_zip
from .pages import create_pages
from .paths import BUILD_DIRECTORY, SITE_DIRECTORY, SOURCE_DIRECTORY, WEB_DIRECTORY, write_files

REQUIRED_MODULES = ("sphinx", "myst_parser", "furo", "jupytext")


def _require_tools() -> None:
    if missing := [name for name in REQUIRED_MODULES if not find_spec(name)]:
        raise InputError(f"the build needs {', '.join(missing)}; run pip install --group site")
    if not shutil.which("npm"):
        raise InputError("the build needs npm on PATH; install Node.js 26 or later")


def _run_command(*arguments: str) -> None:
    executable = shutil.which(arguments[0]) or arguments[0]  # npm is npm.cmd on Windows
    if status := subprocess.run([executable, *arguments[1:]], cwd=WEB_DIRECTORY).returncode:
        raise InputError(f"`{' '.join(arguments)}` ended with status {status}; see its message")


def _install_npm_packages() -> None:
    """Run `npm ci`, unless the installed packages are newer than the lockfile."""
    installed = WEB_DIRECTORY / "node_modules" / ".package-lock.json"
    lockfile = WEB_DIRECTORY / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lockfile.stat().st_mtime:
        _run_command("npm", "ci", "--no-audit", "--no-fund")


def build_site(last_week: int) -> None:
    """Build from the students' handout, which has no solution. A failed build keeps site/."""
    _require_tools()
    from sphinx.cmd.build import build_main

    from .notebooks import create_notebooks

    handout = collect_handout_files(last_week)
    _install_npm_packages()
    shutil.rmtree(BUILD_DIRECTORY, ignore_errors=True)
    _run_command("node", "bundle.ts", str(BUILD_DIRECTORY / "static" / "app"))
    write_files(BUILD_DIRECTORY / "static", {"app/library.zip": create_library_zip(handout)})
    write_files(SOURCE_DIRECTORY, create_pages(handout))

    draft = BUILD_DIRECTORY / "site"
    options = ["--quiet", "--fail-on-warning", "--conf-dir", WEB_DIRECTORY / "sitegen"]
    options += ["--doctree-dir", BUILD_DIRECTORY / "doctrees", SOURCE_DIRECTORY, draft]
    if build_main(list(map(str, options))):
        raise InputError("Sphinx reported the problems above, so site/ was not changed")
    notebooks = create_notebooks(handout)
    download = {f"glassware/{name}": content for name, content in (handout | notebooks).items()}
    write_files(draft, notebooks | {"glassware.zip": create_zip(download)})

    shutil.rmtree(SITE_DIRECTORY, ignore_errors=True)
    draft.rename(SITE_DIRECTORY)
    print(f"Wrote {SITE_DIRECTORY}. To serve it: python3 -m http.server --directory site")


def main() -> int:
    parser = argparse.ArgumentParser(prog="web/build", description=__doc__)
    parser.add_argument(
        "--week",
        type=int,
        choices=range(1, WEEK_COUNT + 1),
        default=WEEK_COUNT,
        metavar="N",
        help="include only the chapters and exercises of weeks 1 to N",
    )
    options = parser.parse_args()
    return run_with_exit_status(lambda: build_site(options.week))
