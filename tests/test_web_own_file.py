"""The Python side of the site's page for a student's own file."""

import contextlib
import io
import json
import shlex

from glassware.io.files import DATA_DIRECTORY
from tests.support import FIXTURES, BaseTestCase, run_command, run_json_command
from web.python.glassware_web.own_file import commands, estimates, tables


def run_page_command(command, path, options):
    """Return the result and the printed text."""
    with contextlib.redirect_stdout(io.StringIO()) as text:
        return commands.run_command(command, str(path), options, "out.csv"), text.getvalue()


class OwnFileTest(BaseTestCase):
    def write_table(self, name, header, row_count=12):
        rows = [f"{i * i % 7}.5,{i * 3 % 11}.5,{i % 5}.1" for i in range(row_count)]
        return self.write_file(name, "\n".join([header, *rows]))

    def test_one_run_gives_the_text_the_json_and_the_file_of_the_command_line(self):
        path, out = self.write_table("a.csv", "a,b,c"), self.get_temporary_path("native.csv")
        options = {"features": ["a", "b"], "raw": True, "seed": "3", "color": "", "ignore": []}
        result, text = run_page_command("embed", path, options)
        arguments = ["embed", path, "--features", "a", "b", "--raw", "--seed", 3]
        self.assertEqual(json.loads(json.dumps(result["results"])), run_json_command(*arguments))
        self.assertEqual(text, run_command(*arguments, "--out", out)[1].split("\n", 2)[2])
        self.assertEqual(result["output"].encode(), out.read_bytes())

    def test_names_that_look_like_options_are_values(self):
        self.write_table("-a b.csv", "-x,--json,--")
        with contextlib.chdir(self.directory):
            options = {"label": "--", "features": ["-x", "--json"]}
            result, text = run_page_command("regress", "-a b.csv", options)
            status, native_text, _ = run_command(*shlex.split(result["command_line"])[2:])
        self.assertIn("Features: -x, --json.", text)
        self.assertEqual(status, 0)
        self.assertIn(text, native_text)

    def test_the_parsers_message_is_an_input_error_without_the_usage(self):
        self.assert_raises_input_error(
            "^argument --formula: not allowed with argument --smiles$",
            run_page_command,
            "regress",
            "a.csv",
            {"smiles": "a", "formula": "b"},
        )

    def test_a_warning_is_printed_in_every_run(self):
        path = self.write_table("a.csv", "A title\na,b,c")
        for _ in range(2):
            self.assertRegex(run_page_command("embed", path, {})[1], "^warning: .* is line 2")

    def test_the_columns_are_those_of_the_librarys_reader(self):
        path = self.write_file("a.csv", "Title\n\nT/°C;my  name;n\n1,5;a;1\n2,5;b;2\n", "cp1252")
        preview = tables.preview_table(str(path), "cp1252")
        self.assertEqual(preview["row_count"], 2)
        self.assertEqual([c["name"] for c in preview["columns"]], ["T/°C", "my name", "n"])
        self.assert_raises_input_error("--encoding", tables.preview_table, str(path), "")


class EstimateTest(BaseTestCase):
    def estimate(self, command, path, **options):
        return estimates.estimate_reference_seconds(command, str(path), options)

    def test_classroom_files_take_seconds_and_large_ones_minutes(self):
        gaps, bbbp = DATA_DIRECTORY / "band_gaps.csv", DATA_DIRECTORY / "bbbp.csv"
        self.assertLess(self.estimate("classify", gaps, label="gap_ev", threshold="3"), 20)
        self.assertLess(self.estimate("embed", FIXTURES / "water.xyz.gz"), 20)
        self.assertGreater(self.estimate("classify", bbbp, label="penetrates", smiles="smiles"), 60)
        self.assertGreater(self.estimate("potential", DATA_DIRECTORY / "ethanol_train.xyz.gz"), 120)

    def test_fewer_equations_lower_the_estimate_of_a_force_fit(self):
        path = DATA_DIRECTORY / "ethanol_train.xyz.gz"
        reduced = self.estimate("potential", path, **{"max-equations": "600"})
        self.assertLess(reduced, self.estimate("potential", path) / 5)

    def test_a_mistake_is_left_for_the_command_to_report(self):
        gaps = DATA_DIRECTORY / "band_gaps.csv"
        self.assertEqual(self.estimate("regress", DATA_DIRECTORY / "bbbp.csv"), 0.0)
        self.assertEqual(self.estimate("regress", gaps, label="absent"), 0.0)
        self.assertEqual(self.estimate("potential", gaps), 0.0)
