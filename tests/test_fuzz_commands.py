"""A command on a damaged file gives a report of finite numbers or one error, and no traceback."""

import random
import re
from collections import Counter

from exercise_support import read_source
from support import FIXTURES, BaseTestCase, run_command
from test_exercises_grading import create_zip
from test_force_model import WATER, generate_frames
from test_fuzz import corrupt_text

from chem_data import load_esol, load_matbench_gaps
from exercises.grading.submission import open_submission
from glassware.xyz import write_xyz

ROUND_COUNT = 20
EXTREME_NUMBERS = ["0", "-0.0", "1e-300", "1e-30", "-1e9", "1e30", "1e99", "-1e200", "1e308"]


def replace_numbers(text, rng):
    """Replace one number, or about a third of them, by the same extreme value."""
    pattern, value = re.compile(r"-?\d+\.\d+(e-\d+)?"), rng.choice(EXTREME_NUMBERS)
    if rng.random() < 0.3:
        return pattern.sub(lambda number: value if rng.random() < 0.3 else number[0], text)
    number = rng.choice(list(pattern.finditer(text)))
    return text[: number.start()] + value + text[number.end() :]


def format_rows(header, *columns):
    rows = zip(*[column[:16] for column in columns], strict=True)
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


class TestFuzzCommands(BaseTestCase):
    def assert_reports_or_errors(self, command, name, text, *options):
        """--json refuses NaN and infinity, so status 0 also means that every number is finite."""
        rng, statuses = random.Random(0), Counter()
        for _ in range(ROUND_COUNT):
            damaged = rng.choice([corrupt_text, replace_numbers])(text, rng)
            path = self.write_file(name, damaged)
            with self.subTest(damaged):
                status, _, errors = run_command(command, path, *options, "--json")
                self.assertEqual((status, errors.count("error: ")), (2, 1) if status else (0, 0))
                statuses[status] += 1
        self.assertGreater(min(statuses[0], statuses[2]), 0, statuses)

    def format_water_frames(self, count):
        write_xyz(self.get_temporary_path("clean.xyz"), generate_frames(WATER, count))
        return self.get_temporary_path("clean.xyz").read_text()

    def test_regress_on_smiles(self):
        text = format_rows("smiles,y", *load_esol())
        self.assert_reports_or_errors("regress", "t.csv", text, "--label=y", "--smiles=smiles")

    def test_regress_on_formulas(self):
        text = format_rows("formula,y", *load_matbench_gaps()[:2])
        self.assert_reports_or_errors("regress", "t.csv", text, "--label=y", "--formula=formula")

    def test_regress_and_embed_on_numbers(self):
        _, y = load_esol()
        text = format_rows("a,b,y", y[100:], y[200:], y)
        self.assert_reports_or_errors("regress", "t.csv", text, "--label=y")
        self.assert_reports_or_errors("embed", "t.csv", text)

    def test_potential_with_forces(self):
        self.assert_reports_or_errors("potential", "m.xyz", self.format_water_frames(18))

    def test_simulate(self):
        options = "--model", FIXTURES / "potential_v1.json", "--optimize", "--frequencies"
        text = self.format_water_frames(1)
        self.assert_reports_or_errors("simulate", "m.xyz", text, *options, "--steps=3")

    def test_a_damaged_zip_file_gives_its_answer_or_a_note(self):
        rng, source = random.Random(0), read_source(2)
        content, outcomes = create_zip({"work/ex02_normal.py": source}), Counter()
        for _ in range(10 * ROUND_COUNT):
            damaged = bytearray(content)
            damaged[rng.randint(-150, 60)] = rng.randrange(256)  # in a header, at either end
            path = self.write_file("answers.zip", bytes(damaged))
            with open_submission([path], path.parent) as submission:
                texts = [s.text for sources in submission.sources.values() for s in sources]
                self.assertTrue(source in texts or submission.notes)
                outcomes[source in texts] += 1
        self.assertEqual(len(outcomes), 2)
