"""The embed command, and the automatic diffusion map behind it."""

import csv
import json
import random
import warnings
from collections import Counter
from importlib import import_module
from itertools import combinations, islice
from math import cos, dist, exp, pi, radians, sin
from pathlib import Path

from support import (
    FIXTURES,
    BaseTestCase,
    generate_gaussian_rows,
    generate_swiss_roll,
    import_or_skip,
    run_command,
    run_json_command,
)

from demos.butane import compute_chiral_features, draw_carbon_positions, draw_dihedral
from demos.spiral import create_spiral
from diffusion_map import DiffusionMap
from glassware.io.files import read_lines
from glassware.manifold.conformations import (
    compute_sorted_distances,
    compute_torsion_cosine,
    find_equivalence_classes,
    name_coordinates,
)
from glassware.metrics import compute_correlation, spearman
from glassware.xyz import iterate_xyz

DATA_DIRECTORY = Path(__file__).parent.parent / "glassware" / "data"


def fit_automatic_map(X, component_count=2):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return DiffusionMap(component_count).fit(X)


def count_cluster_sizes(X):
    return sorted(Counter(fit_automatic_map(X).cluster_labels()).values())


def replicate_rows(rows, replicate_count, noise):
    rng = random.Random(1)
    return [[rng.gauss(v, noise) for v in row] for row in rows for _ in range(replicate_count)]


def read_ethanol_frames(frame_count):
    return list(islice(iterate_xyz(DATA_DIRECTORY / "ethanol_train.xyz.gz"), frame_count))


class EmbedTestCase(BaseTestCase):
    def write_csv(self, header, rows):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        return self.write_file("in.csv", "\n".join(lines))

    def write_bond_scan(self, comment_template):
        frames = [
            f"2\n{comment_template.format(k - 9.5)}\nH 0 0 0\nH 0 0 {0.7 + k / 100}\n"
            for k in range(30)
        ]
        return self.write_file("scan.xyz", "".join(frames))

    def write_coloured_table(self):
        rows = [
            ["$a$" if i % 3 else "_b", a, b, "" if i == 4 else 10.5 * i]
            for i, (a, b) in enumerate(generate_gaussian_rows(20, 2))
        ]
        rows[2][1] = ""
        return self.write_csv("kind,a,b,yield", rows)

    def assert_usage_error(self, pattern, *arguments):
        status, out, err = run_command("embed", *arguments)
        self.assertEqual((status, out), (2, ""))
        self.assertRegex(err, pattern)


class TestLocalWidths(BaseTestCase):
    def test_one_gaussian_cloud_is_one_cluster(self):
        for dimension in (1, 2, 5, 20):
            for seed in range(3):
                X = generate_gaussian_rows(100, dimension, seed)
                self.assertEqual(count_cluster_sizes(X), [100])

    def test_sparse_swiss_rolls_are_unrolled(self):
        for seed in range(10):
            X, turns = generate_swiss_roll(300, seed)
            first_coordinate = [row[0] for row in DiffusionMap(1).fit_transform(X)]
            self.assertGreater(abs(spearman(first_coordinate, turns)), 0.99)

    def test_a_randomly_sampled_circle_stays_closed(self):
        rng = random.Random(0)
        angles = [rng.uniform(0.0, 2.0 * pi) for _ in range(200)]
        _, first, second = fit_automatic_map([[cos(a), sin(a)] for a in angles]).eigenvalues_
        self.assertLess((1.0 - second) / (1.0 - first), 2.0)  # 1 for a circle, and 4 for an arc

    def test_concentric_circles_are_two_clusters(self):
        circles = [
            [r * cos(k * pi / 60), r * sin(k * pi / 60)] for r in (1, 1.4) for k in range(120)
        ]
        labels = fit_automatic_map(replicate_rows(circles, 1, 0.02)).cluster_labels()
        self.assertEqual(sorted([labels[:120], labels[120:]]), [[0] * 120, [1] * 120])

    def test_sparsely_sampled_barriers_separate_the_basins_of_butane(self):
        rng = random.Random(0)
        angles = [draw_dihedral(rng) for _ in range(400)]
        geometries = [draw_carbon_positions(phi, rng) for phi in angles]
        model = fit_automatic_map(list(map(compute_chiral_features, geometries)))
        self.assertEqual(model.count_by_gap(), 3)

    def test_replicates_of_one_cloud_are_one_cluster(self):
        for sample_count, replicate_count in ((30, 3), (25, 10)):
            X = replicate_rows(generate_gaussian_rows(sample_count, 3), replicate_count, 0.01)
            self.assertEqual(count_cluster_sizes(X), [len(X)])

    def test_more_clusters_than_components_are_found(self):
        centres = [[8.0 * (k % 4), 8.0 * (k // 4)] for k in range(12)]
        self.assertEqual(count_cluster_sizes(replicate_rows(centres, 25, 1.0)), [25] * 12)

    def test_clusters_that_are_smaller_than_a_neighbourhood_are_found(self):
        for spread in (2.0, 3.0):
            centres = [[spread * v for v in x] for x in generate_gaussian_rows(20, 20, 1)]
            labels = fit_automatic_map(replicate_rows(centres, 12, 1.0)).cluster_labels()
            self.assertEqual(sorted(labels[::12]), list(range(20)))
            self.assertEqual(labels, [label for label in labels[::12] for _ in range(12)])

    def test_a_grid_with_unequal_spacings_is_one_cluster(self):
        self.assertEqual(count_cluster_sizes([[k % 20, 2 * (k // 20)] for k in range(200)]), [200])

    def test_the_walk_follows_the_documented_kernel(self):
        model = DiffusionMap().fit(generate_gaussian_rows(30, 2))
        x, scales, expected = model.points_[7], model.scales_, [0.0] * len(model.points_)
        for j in model.neighbours_[7]:
            width = 1.2 * ((scales[7] + scales[j]) / 2) ** 2
            expected[j] = exp(-(dist(x, model.points_[j]) ** 2) / width) / width**0.5
        self.assert_close(model.transitions([x]), [[k / sum(expected) for k in expected]])

    def test_both_solvers_agree(self):
        X = generate_gaussian_rows(40, 3)
        fast, dense = (DiffusionMap(solver=name).fit_transform(X) for name in ("auto", "jacobi"))
        self.assert_close(fast, dense, 1e-6)


class TestEmbedTable(EmbedTestCase):
    def embed_case(self, name):
        return run_json_command("embed", FIXTURES / "cases" / f"{name}.csv")["map"]

    def assert_clusters_are_drawn_apart(self, result):
        for a, b in combinations(result["rows"][::5], 2):
            if a[3] != b[3]:
                self.assertGreater(dist(a[1:3], b[1:3]), 0.1)

    def test_clusters_of_unequal_density(self):
        result = self.embed_case("unequal-density")
        self.assertEqual([row[3] for row in result["rows"]], [1] * 400 + [2] * 40)
        self.assert_clusters_are_drawn_apart(result)

    def test_near_duplicates(self):
        self.assertEqual(self.embed_case("near-duplicates")["sizes"], [360] * 3)

    def test_many_clusters(self):
        result = self.embed_case("many-clusters")
        self.assertEqual(result["sizes"], [25] * 8)
        self.assert_clusters_are_drawn_apart(result)

    def test_no_row_dominates_the_first_coordinate_of_a_small_table(self):
        rows = run_json_command("embed", DATA_DIRECTORY / "molecules.csv")["map"]["rows"]
        squares = [row[1] ** 2 for row in rows]
        self.assertLess(max(squares) / sum(squares), 0.2)

    def test_an_outlier_at_any_distance_leaves_the_first_coordinate(self):
        rows = [[a, a + 0.3 * b, a + 0.3 * c] for a, b, c in generate_gaussian_rows(20, 3)]
        for offset in (1.5, 3, 6, 100):
            path = self.write_csv("a,b,c", [*rows, [0, offset, -offset]])
            first = [row[1] for row in run_json_command("embed", path)["map"]["rows"][:20]]
            self.assertGreater(abs(spearman(first, [row[0] for row in rows])), 0.9)

    def test_an_outlier_and_an_incomplete_row_are_reported(self):
        rows = [[f"p{i}", *x] for i, x in enumerate(create_spiral(200))]
        path = self.write_csv("name,x,y,z", [*rows, ["=far", 1e4, 0, 0], ["gap", "", 0, 0]])
        output_path = self.get_temporary_path("out.csv")
        status, out, _ = run_command("embed", path, "--out", output_path)
        _, *points, far, gap = csv.reader(read_lines(output_path))
        self.assertGreater(abs(spearman([float(row[1]) for row in points], range(200))), 0.99)
        self.assertEqual((status, far[0], far[4], gap[5]), (0, "'=far", "yes", "no value for x"))
        self.assertIn("=far", out)

    def test_two_small_clusters(self):
        rows = [[a + 40 * (i < 10), b] for i, (a, b) in enumerate(generate_gaussian_rows(30, 2))]
        actual = run_json_command("embed", self.write_csv("a,b", rows), "--raw")["map"]
        self.assertEqual([row[3] for row in actual["rows"]], [2] * 10 + [1] * 20)

    def test_the_colour_column_is_not_a_feature(self):
        path = self.write_coloured_table()
        coloured = run_json_command("embed", path, "--color", "Yield")["map"]
        ignored = run_json_command("embed", path, "--ignore", "yield")["map"]
        self.assertEqual(coloured["rows"], ignored["rows"])
        self.assertEqual(coloured["color"]["values"][:5], [0.0, 10.5, 21.0, 31.5, None])

    def test_invalid_options(self):
        self.assert_usage_error("no column to use", self.write_file("in.csv", "a,b\nx,y\n"))
        path = self.write_coloured_table()
        self.assert_usage_error("width must be", path, "--width", "nan")
        self.assert_usage_error("no column 'z'", path, "--color", "z")
        self.assert_usage_error("--features", path, "--color", "a", "--features", "a", "b")
        self.assert_usage_error("has no columns", self.write_bond_scan(""), "--color", "a")


class TestEmbedTrajectory(EmbedTestCase):
    def test_a_bond_scan_follows_its_distance(self):
        result = run_json_command("embed", self.write_bond_scan(""))["map"]
        self.assertEqual((result["rows"][4][0], result["color"]), ("frame 5", None))
        self.assert_close(abs(spearman([row[1] for row in result["rows"]], range(30))), 1.0)
        self.assertEqual(result["follows"][0]["name"], "the distance H1-H2")

    def test_energies_colour_the_map_with_or_without_a_unit(self):
        for template, unit in (("energy: {} eV", "eV"), ("energy: {}", "the file's unit")):
            colouring = run_json_command("embed", self.write_bond_scan(template))["map"]["color"]
            self.assertEqual(colouring["name"], f"energy above the lowest / {unit}")
            self.assert_close(colouring["values"], list(range(30)))

    def test_an_invalid_energy_is_reported_and_the_map_is_made(self):
        results = run_json_command("embed", self.write_bond_scan("energy=nan"))
        self.assertEqual((len(results["map"]["rows"]), results["map"]["color"]), (30, None))
        self.assertIn("not coloured by energy", results["input"]["lines"][-1])

    def test_ethanol_follows_the_hydroxyl_torsion(self):
        lines = islice(read_lines(DATA_DIRECTORY / "ethanol_train.xyz.gz"), 11 * 200)
        path = self.write_file("in.xyz", "\n".join(line.rstrip() for line in lines))
        result = run_json_command("embed", path)["map"]
        self.assertEqual(result["follows"][0]["name"], "the torsion C2-C1-O3-H9")
        cosines = [
            compute_torsion_cosine(f.positions, (1, 0, 2, 8)) for f in read_ethanol_frames(200)
        ]
        self.assertGreater(
            compute_correlation(cosines, [row[1] for row in result["rows"]]) ** 2, 0.8
        )

    def test_renumbering_atoms_changes_no_feature(self):
        def compute_features(symbols, geometries):
            classes = find_equivalence_classes(symbols, geometries)
            return [compute_sorted_distances(classes, positions) for positions in geometries]

        frames, rng = read_ethanol_frames(20), random.Random(0)
        symbols, order, renumbered = frames[0].symbols, rng.sample(range(9), 9), []
        for frame in frames:
            r = frame.positions
            exchanged = [*r[:3], *rng.sample(r[3:5], 2), *rng.sample(r[5:8], 3), r[8]]
            renumbered.append([exchanged[i] for i in order])
        self.assertEqual(
            compute_features([symbols[i] for i in order], renumbered),
            compute_features(symbols, [frame.positions for frame in frames]),
        )

    def test_noise_follows_no_internal_coordinate(self):
        frames = read_ethanol_frames(100)
        geometries = [frame.positions for frame in frames]
        classes = find_equivalence_classes(frames[0].symbols, geometries)
        fits = name_coordinates(classes, geometries, generate_gaussian_rows(100, 3))
        self.assertLess(max(fit["r2"] for fit in fits), 0.25)

    def test_the_torsion_cosine_of_a_constructed_chain(self):
        positions = draw_carbon_positions(70.0, random.Random(0))
        self.assert_close(compute_torsion_cosine(positions, (0, 1, 2, 3)), cos(radians(70.0)))


class TestEmbedFigure(EmbedTestCase):
    def draw_map_axes(self, *arguments):
        import_or_skip("matplotlib")
        results = json.loads(run_command("embed", *arguments, "--json")[1])["results"]
        return import_module("glassware_plots.embed").draw_embed_report(results).axes[0]

    def test_numbers_colour_their_own_rows(self):
        ax = self.draw_map_axes(self.write_coloured_table(), "--color", "yield")
        missing, coloured = ax.collections
        self.assertEqual(len(missing.get_offsets()), 1)
        expected = [10.5 * i for i in range(20) if i not in (2, 4)]
        self.assertEqual(coloured.get_array().tolist(), expected)

    def test_texts_are_listed_in_the_legend(self):
        ax = self.draw_map_axes(self.write_coloured_table(), "--color", "kind", "--ignore", "yield")
        self.assertEqual([text.get_text() for text in ax.get_legend().texts], [r"\$a\$", "_b"])
        self.assertEqual([len(series.get_offsets()) for series in ax.collections], [12, 7])

    def test_an_axis_names_its_distance(self):
        self.assertIn("H1-H2", self.draw_map_axes(self.write_bond_scan("")).get_xlabel())
