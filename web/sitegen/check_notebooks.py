"""Execute the notebooks in site/, outside the checkout, and compare them with the chapters."""

import sys
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from exercises.grading.catalogue import CHAPTERS
from tools.check_course import CODE_BLOCK

from .chapters import get_notebook_name
from .paths import ROOT, SITE_DIRECTORY


def check_notebook(chapter_name: str) -> list[str]:
    """Return the differences of a chapter's notebook from its outputs and figures."""
    text = (ROOT / chapter_name).read_text("utf-8")
    notebook = nbformat.read(SITE_DIRECTORY / get_notebook_name(chapter_name), as_version=4)
    nbformat.validate(notebook)
    with TemporaryDirectory() as directory:
        NotebookClient(notebook).execute(cwd=directory)
    outputs = [
        "".join(output.get("text", "") for output in cell.outputs)
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]
    examples = [block for block in CODE_BLOCK.finditer(text) if not block["name"]]
    errors = [
        f"expected\n{example['output']}but a cell printed\n{output}"
        for example, output in zip(examples, outputs, strict=True)
        if output != (example["output"] or "")
    ]
    figure_count = sum(len(cell.get("attachments", {})) for cell in notebook.cells)
    if figure_count != text.count("!["):
        errors.append(f"expected {text.count('![')} attached figures, got {figure_count}")
    return errors


def main() -> int:
    error_count = 0
    for chapter in CHAPTERS.values():
        errors = check_notebook(chapter.file)
        print(f"{get_notebook_name(chapter.file)}: {'\n'.join(errors) or 'ok'}", flush=True)
        error_count += len(errors)
    return int(error_count > 0)


if __name__ == "__main__":
    sys.exit(main())
