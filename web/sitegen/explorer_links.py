"""A link from each chapter to the explorer that belongs to it."""

import re
from collections.abc import Mapping

_CHAPTER_LINK = re.compile(r"\]\(\.\./(course/\d[\w-]+\.md)\)")


def link_explorers(pages: Mapping[str, str]) -> dict[str, str]:
    """Return the chapters that an explorer's page links to, with a link back before a section."""
    chapters = {}
    for name, text in pages.items():
        if name.startswith("explorers/") and (link := _CHAPTER_LINK.search(text)):
            note = f"```{{tip}}\nThis chapter has an interactive explorer: [](../{name}).\n```\n"
            chapters[link[1]] = pages[link[1]].replace("\n## ", f"\n{note}\n## ", 1)
    return chapters
