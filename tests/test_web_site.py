"""The site's pages and Python archive, without Node.js or a browser. web/check tests the rest."""

import io
import json
import posixpath
import re
import zipfile
from functools import cache

from exercise_support import read_source
from support import BaseTestCase, run_python

from exercises.grading.catalogue import EXERCISES
from exercises.grading.handout import collect_handout_files
from web.sitegen.archive import create_library_zip
from web.sitegen.chapters import convert_chapter
from web.sitegen.exercise_pages import create_exercise_page
from web.sitegen.pages import create_pages

CALL_SCRIPT = """
import json, sys
from glassware_web.bridge import call_function
for name, arguments in json.loads(sys.argv[1]):
    chunks = []
    outcome = call_function(name, json.dumps(arguments), lambda label: None, chunks.append)
    print(json.dumps({**json.loads(outcome), "output": "".join(chunks)}))
"""


@cache
def open_library_zip():
    return zipfile.ZipFile(io.BytesIO(create_library_zip(collect_handout_files())))


class TestSitePages(BaseTestCase):
    def test_a_quotation_is_not_runnable(self):
        text = (
            "# Title\n\n<!-- source: perceptron.score -->\n```python\ndef score(): ...\n```\n\n"
            "```python\nprint(1)\n```\n\n```text\n1\n```\n\n<!-- check: True -->\n"
            "- Exercise 1, *One update by hand*.\n"
        )
        page = convert_chapter("course/02-perceptron.md", text)
        [example] = re.findall(r'(?s)data-widget="examples/example">(.*?)</div>', page)
        self.assertEqual(example.strip(), "```python\nprint(1)\n```\n\n```text\n1\n```")
        self.assertIn("[perceptron.py](../perceptron.py)", page)
        self.assertIn("(../exercises/ex01_update.md)", page)
        self.assertNotIn("<!--", page)

    def test_a_task_stays_text(self):
        starter = (
            '"""Exercise 2. Title.\n\nIs a<b, or\n`a * b`?\n\n    x = 1\n\n'
            'Rubric for the essay:\n    1  One\n       more.\n    3  Two.\n"""\n'
        )
        page = create_exercise_page(EXERCISES[2], starter)
        self.assertIn("<p>Is a&lt;b, or <code>a * b</code>?</p>\n\n```text\nx = 1\n```", page)
        self.assertIn("<td>1</td><td>One more.</td></tr><tr><td>3</td><td>Two.</td>", page)

    def test_a_site_for_one_week_links_to_no_later_page(self):
        pages = create_pages(collect_handout_files(1))
        self.assertEqual(
            sorted(name[10:14] for name in pages if name.startswith("exercises/ex")),
            ["ex01", "ex02", "ex03", "ex04", "ex20"],
        )
        self.assertNotIn("course/03-evaluation.md", pages)
        for name in (name for name in pages if name.endswith(".md")):
            for target in re.findall(r"\]\(([\w./-]+\.(?:md|py))[)#]", pages[name].decode()):
                path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
                self.assertIn(path, pages, name)


class TestSiteWorker(BaseTestCase):
    def call_functions(self, *calls):
        """Return the outcome of each call, from one process that has only the archive."""
        directory = self.get_temporary_path("library")
        open_library_zip().extractall(directory)
        process = run_python("-S", "-E", "-c", CALL_SCRIPT, json.dumps(calls), cwd=directory)
        self.assertEqual(process.stderr, b"")
        return [json.loads(line) for line in process.stdout.splitlines()]

    def test_the_archive_has_the_starters_and_no_solution(self):
        names = open_library_zip().namelist()
        self.assertEqual(
            [name for name in names if re.search(r"solution|/ex\d\d_", name)],
            [f"exercises/starters/{exercise.file}" for exercise in EXERCISES.values()],
        )

    def test_an_example_starts_from_the_names_of_the_one_before(self):
        codes = [(0, "x = 1\ndef f(): return 1 / x"), (1, "x += 1\nprint(f())")]
        codes += [codes[1], (2, "\nx = 0\nf()")]
        _, first, repeated, failed = self.call_functions(
            *[("glassware_web.examples.run_example", {"index": i, "code": c}) for i, c in codes]
        )
        self.assertEqual([first["output"], repeated["output"]], ["0.5\n", "0.5\n"])
        self.assertEqual(failed["value"]["line"], 3)
        self.assertRegex(failed["value"]["message"], r'(?s)"Example 1", line 2.*ZeroDivisionError')

    def test_an_imported_answer_is_loaded_again_after_an_edit(self):
        mistake = read_source(1).replace("b + eta * y", "b")
        for module in ("ex02_normal", "exercises.starters.ex02_normal"):
            importer = {"ex01_update.py": f"from {module} import *\nprint('hidden')"}
            jobs = [
                {"number": 1, "answers": importer | {"ex02_normal.py": code}}
                for code in (mistake, read_source(1))
            ]
            wrong, right = self.call_functions(
                *[("glassware_web.answers.check_answer", job) for job in jobs]
            )
            self.assertEqual(
                wrong["value"]["functions"], [["by_hand", "passed"], ["update", "wrong"]]
            )
            self.assertEqual((right["value"]["summary"], right["output"]), ("passed", ""))

    def test_a_mistake_is_told_apart_from_a_bug(self):
        mistake, bug = self.call_functions(
            ("chem_data.parse_smiles", {"smiles": "C("}), ("chem_data.parse_smiles", {})
        )
        self.assertEqual([mistake["is_input_error"], bug["is_input_error"]], [True, False])
        self.assertNotIn("Traceback", mistake["error"])
        self.assertIn("TypeError", bug["error"])
