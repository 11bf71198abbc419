"""A Sphinx extension that typesets equations with KaTeX at build time."""

import json
import re
import subprocess

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from .paths import WEB_DIRECTORY


def _absorb_punctuation(equation: nodes.Element) -> str:
    """Return the TeX with the punctuation after it, which would otherwise wrap to a line alone."""
    following = equation.next_node(descend=False, siblings=True)
    if isinstance(following, nodes.Text) and (match := re.match(r"[.,;:)]+", following)):
        equation.parent.replace(following, nodes.Text(following[match.end() :]))
        return rf"{equation.astext()}\text{{{match[0]}}}"
    return str(equation.astext())


def _typeset_equations(app: Sphinx, document: nodes.document) -> None:
    """Store each equation's HTML in its node, with one Node.js process for the document."""
    equations = [*document.findall(nodes.math), *document.findall(nodes.math_block)]
    if not equations:
        return
    request = [
        {"tex": _absorb_punctuation(node), "displayMode": isinstance(node, nodes.math_block)}
        for node in equations
    ]
    response = subprocess.check_output(
        ["node", WEB_DIRECTORY / "typeset.ts"], input=json.dumps(request), encoding="utf-8"
    )
    for node, html in zip(equations, json.loads(response), strict=True):
        node["html"] = html


def _visit_equation(translator: HTML5Translator, node: nodes.Element) -> None:
    translator.body.append(node["html"])
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _typeset_equations, priority=400)  # before headings are copied
    app.add_html_math_renderer("katex", (_visit_equation, None), (_visit_equation, None))
