"""A page for each exercise, made from its starter, and the table of all exercises."""

import ast
import re
import textwrap
from collections.abc import Sequence
from html import escape

from exercises.grading.catalogue import CHAPTERS, Exercise
from exercises.grading.verdict import explain_timeout

# Four times the command line's timeout, because Python is about that much slower in a browser.
TIMEOUT_SECONDS = 40
_RUBRIC_ITEM = re.compile(r"(?ms)^ {4}(\d) {2}(.*?)(?=^ {4}\d {2}|\Z)")
_CODE_SPAN = re.compile(r"`([^`]+)`")


def _format_text(text: str) -> str:
    return _CODE_SPAN.sub(r"<code>\1</code>", escape(" ".join(text.split())))


def _format_paragraph(paragraph: str) -> str:
    """Return HTML, because a task is plain text whose * and _ are not Markdown."""
    if paragraph.startswith("Rubric for the essay:"):
        rows = "".join(
            f"<tr><td>{marks}</td><td>{_format_text(criterion)}</td></tr>"
            for marks, criterion in _RUBRIC_ITEM.findall(paragraph)
        )
        header = "<thead><tr><th>marks</th><th>rubric for the essay</th></tr></thead>"
        return f'<table class="docutils gw-rubric">{header}<tbody>{rows}</tbody></table>'
    if paragraph.startswith(" "):
        return f"```text\n{textwrap.dedent(paragraph)}\n```"
    return f"<p>{_format_text(paragraph)}</p>"


def _format_chapter_link(exercise: Exercise) -> str:
    return f"[Chapter {exercise.chapter}](../{CHAPTERS[exercise.chapter].file})"


def create_exercise_page(exercise: Exercise, starter: str) -> str:
    task = ast.get_docstring(ast.parse(starter), clean=False) or ""
    instructions = "Replace each `raise NotImplementedError` by your code, and press Check."
    if exercise.essay:
        instructions += " Write your essay between the quotes of `ESSAY`."
    if "exercises.given" in starter:
        instructions += " The supplied helpers are in [exercises/given.py](given.py)."
    attributes = (
        f'class="gw-exercise" data-widget="exercises/exercise" data-file="{exercise.file}" '
        f'data-number="{exercise.number}" data-timeout-seconds="{TIMEOUT_SECONDS}" '
        f'data-timeout-hint="{escape(explain_timeout(TIMEOUT_SECONDS).hint)}"'
    )
    blocks = [
        f"# Exercise {exercise.number}. {exercise.title}",
        '<div class="gw-subtitle">',
        f"{_format_chapter_link(exercise)} · [All exercises](index.md)",
        "</div>",
        *map(_format_paragraph, task.strip().split("\n\n")[1:]),
        instructions,
        f"<div {attributes}>",
        f"````python\n{starter}````",
        "</div>",
    ]
    return "\n\n".join(blocks) + "\n"


def create_exercise_table(exercises: Sequence[Exercise]) -> str:
    """Return the table and the navigation entries. The page's script fills the status cells."""
    lines = ["| exercise | chapter | essay | status |", "|---|---|---|---|"]
    entries = []
    for exercise in exercises:
        title = f"{exercise.number}. {exercise.title}"
        cells = [
            f"[{title}]({exercise.stem}.md)",
            _format_chapter_link(exercise),
            "yes" if exercise.essay else "",
            f'<span data-status-of="{exercise.file}"></span>',
        ]
        lines.append(f"| {' | '.join(cells)} |")
        entries.append(f"{title} <{exercise.stem}>")
    return "\n".join([*lines, "", "```{toctree}", ":hidden:", "", *entries, "```", ""])
