"""A chapter's Markdown as a page, with runnable examples and links to exercises and source."""

import inspect
import pkgutil
import re
from pathlib import Path, PurePosixPath

from exercises.grading.catalogue import EXERCISES
from tools.check_course import CODE_BLOCK, COMMENT

from .paths import ROOT

_EXERCISE_ITEM = re.compile(r"(?m)^- (Exercise (\d+), \*.*?\*)")
_FIGURE = re.compile(r"(?m)^(!\[.+\]\(.+\))\n\n\*(Figure [\d.]+\.) (.+)\*$")


def get_notebook_name(chapter_name: str) -> str:
    return f"notebooks/{PurePosixPath(chapter_name).stem}.ipynb"


def remove_comments(text: str) -> str:
    """Remove the comments that support a chapter's numbers."""
    return COMMENT.sub("", text)


def _locate_source(qualified_name: str) -> str:
    """Return the path of the file that defines a function or class, relative to the project."""
    path = Path(inspect.getfile(inspect.unwrap(pkgutil.resolve_name(qualified_name))))
    return path.relative_to(ROOT).as_posix()


def _convert_block(block: re.Match[str]) -> str:
    code = f"```python\n{block['code']}```\n"
    if block["name"]:
        path = _locate_source(block["name"])
        return f'<div class="gw-quotation">\n\nFrom [{path}](../{path})\n\n{code}\n</div>\n'
    output = f"\n```text\n{block['output']}```\n" if block["output"] else ""
    return f'<div class="gw-example" data-widget="examples/example">\n\n{code}{output}\n</div>\n'


def convert_examples(text: str) -> str:
    """Wrap each example, with its output, in a widget, and label each quotation of the library."""
    return CODE_BLOCK.sub(_convert_block, text)


def convert_chapter(name: str, text: str) -> str:
    title, _, body = convert_examples(remove_comments(text)).partition("\n")
    body = _EXERCISE_ITEM.sub(
        lambda item: f"- [{item[1]}](../exercises/{EXERCISES[int(item[2])].stem}.md)", body
    )
    body = _FIGURE.sub(
        r"<figure>\n\n\1\n\n<figcaption>\n\n**\2** \3\n\n</figcaption></figure>", body
    )
    link = f'<a href="../{get_notebook_name(name)}" download>Download as a Jupyter notebook</a>'
    return f'{title}\n\n<p class="gw-subtitle">{link}</p>\n{body}'
