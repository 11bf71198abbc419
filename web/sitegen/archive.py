"""The zip file that the Python worker loads."""

from glassware.io.archive import create_zip

from .paths import WEB_DIRECTORY, Files, read_files


def create_library_zip(handout: Files) -> bytes:
    """Return the Python code and data that the worker unpacks."""
    library = {
        name: content
        for name, content in handout.items()
        if not name.startswith(("course/", "docs/", "glassware_plots/"))
    }
    return create_zip({**library, **read_files(WEB_DIRECTORY / "python", "**/*.py")})
