"""Sphinx's input: the handout's pages, the site's own, and pages for exercises and source files."""

import posixpath
import re
from collections.abc import Mapping
from operator import attrgetter

from exercises.grading.catalogue import CHAPTERS, EXERCISES
from exercises.grading.handout import rewrite_links

from .chapters import convert_chapter, convert_examples
from .exercise_pages import create_exercise_page, create_exercise_table
from .explorer_links import link_explorers
from .paths import WEB_DIRECTORY, Files, read_files

_SOURCE_LINK = re.compile(r"\]\(([\w./]+\.py)\)")


def _create_source_page(name: str, code: str) -> str:
    metadata = "---\norphan: true\nnosearch: true\nhide-toc: true\n---"
    return f"{metadata}\n\n# `{name}`\n\n````python\n{code}````\n"


def _link_source_pages(pages: Mapping[str, str], handout: Files) -> dict[str, str]:
    """Return the pages with each link to a Python file pointed at a new page that shows it."""
    linked_pages = {}
    for name, text in pages.items():
        for target in _SOURCE_LINK.findall(text):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
            linked_pages[f"{path}.md"] = _create_source_page(path, handout[path].decode())
        linked_pages[name] = _SOURCE_LINK.sub(r"](\1.md)", text)
    return linked_pages


def create_pages(handout: Files) -> Files:
    """Return every Markdown page and image, by its path in the site."""
    pages = {
        name: content.decode()
        for name, content in handout.items()
        if name.endswith(".md") and name != "README.md"
    }
    for chapter in CHAPTERS.values():
        if chapter.file in pages:
            pages[chapter.file] = convert_chapter(chapter.file, pages[chapter.file])

    own_pages = read_files(WEB_DIRECTORY / "pages", "**/*.md")
    for name, content in own_pages.items():
        text = rewrite_links(content.decode(), name, name, [*handout, *own_pages])
        pages[name] = convert_examples(text)

    pages |= link_explorers(pages)

    exercises = []
    for exercise in sorted(EXERCISES.values(), key=attrgetter("chapter", "number")):
        if starter := handout.get(f"exercises/starters/{exercise.file}"):
            exercises.append(exercise)
            pages[f"exercises/{exercise.stem}.md"] = create_exercise_page(
                exercise, starter.decode()
            )
    pages["exercises/index.md"] += "\n" + create_exercise_table(exercises)

    images = {name: content for name, content in handout.items() if name.endswith(".png")}
    return images | {n: text.encode() for n, text in _link_source_pages(pages, handout).items()}
