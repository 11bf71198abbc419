"""A Jupyter notebook for each chapter, converted by Jupytext."""

import base64
import re

import jupytext

from exercises.grading.catalogue import CHAPTERS
from exercises.grading.handout import rewrite_links
from tools.check_course import CODE_BLOCK

from .chapters import get_notebook_name, remove_comments
from .paths import Files

_FIGURE_TARGET = re.compile(r"\]\(figures/([^)]+)\)")
_CHAPTER_TARGET = re.compile(r"\]\((\d\d-[\w-]+)\.md(?:#[^)]*)?\)")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_INSTALLATION_NOTE = (
    "*This notebook needs Python 3.14 or later, with glassware installed: run "
    "`pip install .` in the project's directory. Run the cells in order.*"
)


def _convert_block(block: re.Match[str]) -> str:
    if block["name"]:  # Jupytext leaves a block between tildes in its Markdown cell
        return f"~~~python\n{block['code']}~~~\n"
    code = re.sub(r"(?m)^from demos\b", "from glassware_demos", block["code"])  # its installed name
    return f"```python\n{code}```\n"


def _create_notebook(name: str, handout: Files) -> bytes:
    chapter_names = [chapter.file for chapter in CHAPTERS.values()]
    text = rewrite_links(remove_comments(handout[name].decode()), name, name, chapter_names)
    text = CODE_BLOCK.sub(_convert_block, _CHAPTER_TARGET.sub(r"](\1.ipynb)", text))
    title, _, body = text.partition("\n")
    notebook = jupytext.reads(
        f"{title}\n\n{_INSTALLATION_NOTE}\n{body}", {"extension": ".md", "split_at_heading": True}
    )
    notebook.metadata = {"kernelspec": _KERNEL}
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"
        if figures := _FIGURE_TARGET.findall(cell.source):
            cell.source = _FIGURE_TARGET.sub(r"](attachment:\1)", cell.source)
            cell.attachments = {
                figure: {
                    "image/png": base64.b64encode(handout[f"course/figures/{figure}"]).decode()
                }
                for figure in figures
            }
    return str(jupytext.writes(notebook, "ipynb")).encode()


def create_notebooks(handout: Files) -> dict[str, bytes]:
    names = [chapter.file for chapter in CHAPTERS.values() if chapter.file in handout]
    return {get_notebook_name(name): _create_notebook(name, handout) for name in names}
