import csv
import gzip
import random
import warnings
from unittest import mock

from support import FIXTURES, BaseTestCase

from glassware.io.columns import find_row_names, select_feature_columns
from glassware.io.files import validate_output_paths, write_text
from glassware.io.table import read_table, write_table
from glassware_cli.class_labels import parse_class_labels

CLEAN = "name,x,y\nNaCl,1.5,20\n水,-0.25,1200.5\n"


def format_rows(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


class TestReading(BaseTestCase):
    def read_text_as_table(self, text, name="t.csv", **options):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return read_table(self.write_file(name, text), **options)

    def test_every_form_gives_the_clean_result(self):
        tables = [
            self.read_text_as_table(text)
            for text in [
                CLEAN,
                "\ufeff" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace(",", "\t"),
                CLEAN.replace(",", " , "),
                CLEAN.replace(",", "   "),
                CLEAN.replace(",", ";").replace(".", ","),
                CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
                CLEAN.replace("1200.5", '"1,200.5"'),
                CLEAN + "Total,1.25,1220.5\n",
                "Gaps, measured in May\n\n" + CLEAN,
                "Gaps,,\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
                CLEAN.replace("\n", ",,\n"),
            ]
        ]
        tables.append(self.read_text_as_table(gzip.compress(CLEAN.encode()), "t.csv.gz"))
        tables.append(self.read_text_as_table(CLEAN.encode("gbk"), encoding="gbk"))
        for table in tables:
            actual = (
                list(table.columns),
                table.get_texts("name"),
                table.parse_numbers("x"),
                table.parse_numbers("y"),
            )
            self.assertEqual(
                actual, (["name", "x", "y"], ["NaCl", "水"], [1.5, -0.25], [20, 1200.5])
            )

    def test_a_title_is_reported(self):
        with self.assertWarnsRegex(UserWarning, "the header is line 2"):
            read_table(self.write_file("t.csv", "Gaps\n" + CLEAN))

    def test_a_units_row_is_reported_and_gives_the_clean_result(self):
        expected = self.read_text_as_table(CLEAN).columns
        for units in [
            ",eV,g/mol",
            "-,[eV],[-]",
            "units,kJ mol-1,J/(mol·K)",
            ",Å^3,",
            ",°C,wt%",
            ",1/cm,1",
            ",cm⁻¹,counts",
            ",(log units)",
        ]:
            path = self.write_file("t.csv", CLEAN.replace("\n", f"\n{units}\n", 1))
            with self.assertWarnsRegex(UserWarning, "line 2 holds units"):
                table = read_table(path)
            self.assertEqual((table.columns, table.lines), (expected, [3, 4]))

    def test_a_first_sample_is_not_taken_for_units(self):
        for sample in ["K,,", "K,n.d.,NA", "K,5 eV,3 g", "K,eV,3", "K,(0.5),", "K,<LOD,failed"]:
            table = self.read_text_as_table(CLEAN.replace("\n", f"\n{sample}\n", 1))
            self.assertEqual(table.get_texts("name"), ["K", "NaCl", "水"])

    def test_unknown_units_are_named_as_a_possible_cause(self):
        table = self.read_text_as_table(CLEAN.replace("\n", "\n,furlongs,counts\n", 1))
        self.assert_raises_input_error("line 2.*holds units", table.parse_numbers, "x")

    def test_numbers_as_column_names(self):
        table = read_table(FIXTURES / "cases" / "spectra-numeric-names.csv")
        self.assertEqual(list(table.columns), ["sample", "400", "450", "500", "550", "kind"])
        self.assertEqual((len(table.lines), table.parse_numbers("400")[0]), (12, 0.927))
        rng = random.Random(0)
        for names in [[0, 1, 2], [254, 280], [4000.5, 3998.1, 3001.7], range(900, 100, -100)]:
            rows = [names, *[[rng.random() for _ in names] for _ in range(10)]]
            table = self.read_text_as_table(format_rows(rows))
            self.assertEqual(list(table.columns), list(map(str, names)))

    def test_a_first_sample_is_not_taken_for_a_header(self):
        rng = random.Random(0)
        for draw in [rng.random, lambda: rng.randrange(4)] * 100:
            width = rng.randint(2, 6)
            rows = [[f"s{i}", *[draw() for _ in range(width)]] for i in range(12)]
            self.assert_raises_input_error(
                "are numbers", self.read_text_as_table, format_rows(rows)
            )

    def test_unnamed_index_columns(self):
        table = read_table(FIXTURES / "cases" / "pandas-index-two-columns.csv")
        self.assertEqual((len(table.lines), table.parse_numbers("gap")[0]), (12, 8.5))
        for text in [",gap\nNaCl,8.5\nKBr,7.4\n", ",,gap\na,NaCl,8.5\nb,KBr,7.4\n"]:
            self.assertEqual(self.read_text_as_table(text).parse_numbers("gap"), [8.5, 7.4])

    def test_summary_rows(self):
        with self.assertWarns(UserWarning) as caught:
            table = read_table(FIXTURES / "cases" / "mean-and-sd-rows.csv")
        self.assertEqual((len(table.lines), len(caught.warnings)), (12, 2))
        for labels, expected in {
            ("C", "N", "Mean", "Std. Dev.", "n", "RSD (%)"): ["C", "N"],
            ("S", "Se"): ["S", "Se"],
            ("average", "good", "average"): ["average", "good", "average"],
        }.items():
            table = self.read_text_as_table("name,x\n" + format_rows([x, 1] for x in labels))
            self.assertEqual(table.get_texts("name"), expected)

    def test_the_file_decides_an_ambiguous_mark(self):
        table = read_table(FIXTURES / "cases" / "german-thousands.csv")
        self.assertEqual(table.parse_numbers("Masse")[2:4], [974, 1011])
        self.assertEqual(table.parse_numbers("Dichte")[0], 1.834)
        for text, expected in {
            "x,y\n974,1\n1.011,2\n": [974, 1.011],
            "x\ty\n974\t0.5\n1,011\t2\n": [974, 1011],
            "x;y\n1.200;1,2-diol\n1.011;ethanol\n": [1.2, 1.011],
        }.items():
            self.assertEqual(self.read_text_as_table(text).parse_numbers("x"), expected)
        for text in [
            "x;y\n974;1\n1.011;2\n",
            "x;y\n9;0.5\n1,011;2\n",
            "x\ty\n9\t1,834\n1.011\t1,594\n",
        ]:
            table = self.read_text_as_table(text)
            self.assert_raises_input_error("line 3.*ambiguous", table.parse_numbers, "x")

    def test_a_fingerprint_table_fits_the_column_limit(self):
        rows = [[f"bit{j}" for j in range(2100)], [0] * 2100, [1] * 2100]
        self.assertEqual(
            self.read_text_as_table(format_rows(rows)).parse_numbers("bit2099"), [0, 1]
        )

    def test_missing_values_and_sodium(self):
        table = self.read_text_as_table("el,x\nNa,1\nNA,\nK,n/a\n")
        self.assertEqual(
            (table.get_texts("el"), table.parse_numbers("x")), (["Na", None, "K"], [1, None, None])
        )

    def test_mistakes_name_their_line(self):
        for text, pattern in {
            CLEAN + "KCl,1\n": "t.csv, line 4: 2 cells",
            "1,2\n3,4\n": "line 1: these are numbers",
            "a,a\n1,2\n": "2 columns are called 'a'",
            'a,b\n1,"2\n3,4\n': "line 2.*quotation",
            "a,b\n": "no rows",
            "": "no rows",
            "名称,x\n盐,1".encode("gbk"): "--encoding",
            CLEAN.encode("utf-16"): "--encoding",
        }.items():
            self.assert_raises_input_error(pattern, self.read_text_as_table, text)
        self.assert_raises_input_error("save it as CSV", self.read_text_as_table, b"PK", "t.xlsx")
        self.assert_raises_input_error(
            "more than 1 rows", self.read_text_as_table, CLEAN, max_rows=1
        )
        self.assert_raises_input_error(
            "line 4, column 'x'",
            self.read_text_as_table(CLEAN + "KCl,1.2 eV,3\n").parse_numbers,
            "x",
        )
        self.assert_raises_input_error(
            "ambiguous", self.read_text_as_table('a,b\nu,"1,234"\n').parse_numbers, "b"
        )

    def test_columns_get_their_roles(self):
        table = self.read_text_as_table(
            "No.,name,CID,n_C,rare,ok\n1,a,702,2,,Yes\n2,b,887,3,,yes\n3,c,6,4,7,NO\n"
        )
        self.assertEqual(find_row_names(table, None), ("name", ["a", "b", "c"]))
        unused = {
            "No.": "a row number",
            "name": "text",
            "CID": "a row number",
            "rare": "mostly empty",
        }
        self.assertEqual(
            select_feature_columns(table, [], [], {}), (["n_C"], {**unused, "ok": "text"})
        )
        self.assertEqual(select_feature_columns(table, ["cid"], [], {})[0], ["CID"])
        self.assertEqual(parse_class_labels(table, "ok", None), ["Yes", "Yes", "NO"])
        self.assertEqual(parse_class_labels(table, "n_C", 3.0), ["< 3", ">= 3", ">= 3"])


class TestWriting(BaseTestCase):
    def test_text_stays_text(self):
        write_table(
            self.get_temporary_path("o.csv"),
            ["@a"],
            [["=1+1"], ["-2"], [-2.5], ["(+)-camphor, 水"]],
        )
        rows = csv.reader(self.get_temporary_path("o.csv").read_text("utf-8-sig").splitlines())
        self.assertEqual(list(rows), [["'@a"], ["'=1+1"], ["-2"], ["-2.5"], ["(+)-camphor, 水"]])

    def test_a_failed_write_leaves_the_old_file_alone(self):
        path = self.write_file("o.txt", "old")
        with mock.patch("os.replace", side_effect=OSError(28, "No space left")):
            self.assert_raises_input_error("No space left", write_text, path, "new")
        self.assertEqual((list(self.directory.iterdir()), path.read_text()), ([path], "old"))

    def test_an_input_is_never_an_output(self):
        path = self.write_file("in.csv", CLEAN)
        self.assert_raises_input_error(
            "would overwrite",
            validate_output_paths,
            [self.directory / "x" / ".." / "in.csv"],
            [path],
        )
        self.assert_raises_input_error(
            "would overwrite", validate_output_paths, [self.get_temporary_path("o")] * 2, []
        )
        self.assert_raises_input_error(
            "cannot write", validate_output_paths, [self.directory / "x" / "o"], []
        )
