"""`embed`: a diffusion map of a user's own table or trajectory."""

import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypedDict

from diffusion_map import DiffusionMap
from glassware.core.errors import InputError
from glassware.core.experiment import RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.types import Matrix, Row, Vector
from glassware.io.cells import is_blank, is_number
from glassware.io.columns import find_row_names
from glassware.io.files import validate_output_paths
from glassware.io.table import Table, read_table, write_table
from glassware.io.text import format_first_rows, format_list, format_section, format_table
from glassware.learning.point_cloud import Distance
from glassware.learning.scaling import is_constant
from glassware.linalg import transpose
from glassware.manifold.conformations import (
    InternalCoordinateFit,
    compute_sorted_distances,
    find_equivalence_classes,
    name_coordinates,
)
from glassware.manifold.landmarks import LANDMARK_COUNT
from glassware.metrics import compute_deviation
from glassware.xyz import Frame
from glassware_cli.fingerprint_map import (
    FingerprintColumn,
    FingerprintDistance,
    separate_fingerprints,
)
from glassware_cli.options import FileCommand, add_column_arguments, create_integer_parser
from glassware_cli.samples import OutputTable, build_output_rows, select_columns
from glassware_cli.structures import STRUCTURE_ROLE, add_structure_arguments, get_structure_column

from .samples import (
    Samples,
    extract_samples,
    format_input_summary,
    require_row_count,
    summarise_input,
)
from .trajectory import read_frames

MIN_ROWS = 5
MIN_MODE_COUNT = 6  # the spectrum shows at least this many
MIN_EXPLAINED_FRACTION = 0.5  # of a coordinate's variance, to name it after a torsion or distance


class InputDescription(TypedDict):
    lines: list[str]


class Colouring(TypedDict):
    name: str
    values: Sequence[float | str | None]  # for every output row


@dataclass(frozen=True, slots=True, kw_only=True)
class MapInput:
    """What a table or a trajectory contributes. Only a trajectory can name the coordinates."""

    samples: Samples
    names: list[str]
    lines: list[str]
    colouring: Colouring | None
    distance: Distance | None = None
    name_coordinates: Callable[[Matrix], list[InternalCoordinateFit]] | None = None


class MapResult(OutputTable):
    width: float
    automatic: bool
    landmarks: bool
    eigenvalues: Vector
    pieces: int
    above_threshold: int
    sizes: list[int]
    outliers: list[str]
    follows: list[InternalCoordinateFit | None]  # for each coordinate of a trajectory
    color: Colouring | None


def scale_by_trimmed_deviation(column: Row) -> Vector:
    """Divide by the column's standard deviation without its extremes, which may be outliers."""
    if is_constant(column):
        return [0.0] * len(column)
    trim = len(column) // 50 + 1
    trimmed = sorted(column)[trim:-trim]
    scale = compute_deviation(column if is_constant(trimmed) else trimmed)
    return [x / scale for x in column]


def _read_colour_column(table: Table, column: str) -> Colouring:
    if not any(table.get_texts(column)):
        raise InputError(f"{table.path}: column {column!r} is empty; give --color another column")
    if all(
        is_number(cell) or is_blank(cell) for cell in table.columns[column]
    ) and table.is_numeric(column):
        return {"name": column, "values": table.parse_numbers(column)}
    return {"name": column, "values": table.get_texts(column)}


def _scale_features(samples: Samples, is_raw: bool) -> tuple[Matrix, Distance | None, str]:
    """Return the rows to map, their distance unless it is Euclidean, and a sentence about both."""
    if is_raw and samples.input_type != "smiles":
        return samples.X, None, "The features are as given."
    fingerprints, X = separate_fingerprints(samples)
    if X[0] and not is_raw:
        X = transpose(map(scale_by_trimmed_deviation, zip(*X, strict=True)))
    if not fingerprints:
        return X, None, "Each is divided by its deviation."
    distance = FingerprintDistance(fingerprints)
    rows = [[index, *x] for index, x in zip(distance.indices, X, strict=True)]
    return rows, distance, "The distance between fingerprints is 1 minus their Tanimoto similarity."


def _read_table_input(options: Namespace) -> MapInput:
    table = read_table(options.file, options.encoding)
    colour_columns = [table.find_column(options.color)] if options.color else []
    if set(colour_columns) & set(map(table.find_column, options.features)):
        raise InputError(f"column {options.color!r} is the --color; take it out of --features")
    name_column, names = find_row_names(table, options.name, colour_columns)
    roles = {name_column: "the names"} | dict.fromkeys(colour_columns, "the colour")
    structure = get_structure_column(options)
    if options.smiles:
        structure = FingerprintColumn(options.smiles, "smiles")
    if structure:
        roles[table.find_column(structure.name)] = STRUCTURE_ROLE
    columns, unused = select_columns(table, options, roles, only_named=bool(options.smiles))
    samples = extract_samples(table, columns, structure=structure)
    require_row_count(table, samples, MIN_ROWS)
    X, distance, scaling = _scale_features(samples, options.raw)
    return MapInput(
        samples=replace(samples, X=X),
        names=names,
        lines=[*format_input_summary(summarise_input(table, samples, names, unused)), scaling],
        distance=distance,
        colouring=_read_colour_column(table, colour_columns[0]) if colour_columns else None,
    )


def _read_frames_with_energies(options: Namespace) -> tuple[list[Frame], Colouring | None, str]:
    """Return the frames, their energies above the lowest if they have any, and a sentence on those.

    The map needs no energies, so neither an unstated unit nor an unreadable value is an error.
    """
    for unit, unit_name in ((None, "eV"), ("eV", "the file's unit")):  # "eV" converts nothing
        unit_options = Namespace(unit=unit, encoding=options.encoding)
        try:
            frames = read_frames(options.file, unit_options, optional_labels=True)
        except InputError as error:
            problem = str(error)
            continue
        energies = [frame.energy for frame in frames]
        lowest = min((energy for energy in energies if energy is not None), default=None)
        if lowest is None:
            return frames, None, ""
        colouring: Colouring = {
            "name": f"energy above the lowest / {unit_name}",
            "values": [None if energy is None else energy - lowest for energy in energies],
        }
        return frames, colouring, f"The figure is coloured by energy, in {unit_name}."
    frames = read_frames(options.file, options)
    return frames, None, f"The figure is not coloured by energy: {problem}."


def _read_trajectory_input(options: Namespace) -> MapInput:
    column_options = [options.features, options.ignore, options.name, options.color]
    if any(column_options) or get_structure_column(options):
        raise InputError(
            f"{options.file} has no columns; leave out --features, --ignore, --name, --color, "
            "--smiles and --formula"
        )
    frames, colouring, energy_summary = _read_frames_with_energies(options)
    if len(frames) < MIN_ROWS:
        raise InputError(f"{options.file} has {len(frames)} frames; give {MIN_ROWS} or more")
    geometries = [frame.positions for frame in frames]
    classes = find_equivalence_classes(frames[0].symbols, geometries)
    X = [compute_sorted_distances(classes, positions) for positions in geometries]
    return MapInput(
        samples=Samples(features=[], X=X, row_indices=list(range(len(X))), missing_columns={}),
        names=[f"frame {i}" for i in range(1, len(X) + 1)],
        lines=[
            f"{len(X)} frames, each described by its {len(X[0])} interatomic distances, in "
            f"angstrom, sorted within {len(classes.pairs)} classes of equivalent pairs. Neither a "
            "mirror image nor renumbering equivalent atoms changes a frame's coordinates.",
            energy_summary,
        ],
        colouring=colouring,
        name_coordinates=partial(name_coordinates, classes, geometries),
    )


def compute_map(data: MapInput, options: Namespace) -> MapResult:
    samples, names = data.samples, data.names
    k, n = options.components, len(samples.X)
    model = DiffusionMap(
        max(k, min(MIN_MODE_COUNT, n - 1)),
        options.width,
        alpha=options.alpha,
        distance=data.distance,
    ).fit(samples.X)
    labels, outliers = model.cluster_labels(model.count_by_gap()), set(model.outliers_)
    coordinates = [x[:k] for x in model.embedding_]
    fits = data.name_coordinates(coordinates) if data.name_coordinates else []
    rows = [
        [*x, label + 1, "yes" if i in outliers else "no"]
        for i, (x, label) in enumerate(zip(coordinates, labels, strict=True))
    ]
    return {
        "width": model.width_,
        "automatic": options.width is None,
        "landmarks": model.uses_landmarks_,
        "eigenvalues": model.eigenvalues_,
        "pieces": model.n_pieces_,
        "above_threshold": model.count_clusters(),
        "sizes": [size for _, size in Counter(labels).most_common()],
        "outliers": select_items(select_items(names, samples.row_indices), model.outliers_),
        "follows": [fit if fit["r2"] >= MIN_EXPLAINED_FRACTION else None for fit in fits],
        "color": data.colouring,
        "header": ["name", *[f"psi_{j + 1}" for j in range(k)], "cluster", "outlier", "note"],
        "rows": build_output_rows(samples, names, rows),
    }


def format_input(data: InputDescription) -> str:
    return format_section("Input", *data["lines"])


def format_internal_coordinates(follows: list[InternalCoordinateFit | None]) -> str:
    return " ".join(
        f"psi_{j} follows {fit['name']}, with R^2 = {fit['r2']:.2f}."
        if fit
        else f"psi_{j} follows no single torsion or distance."
        for j, fit in enumerate(follows, 1)
    )


def format_map(data: MapResult) -> str:
    spectrum = [
        [j, f"{v:.6f}", f"{max(0.0, 1.0 - v):.2e}"] for j, v in enumerate(data["eigenvalues"])
    ]
    return format_section(
        f"The map at width {data['width']:.4g}"
        + (", the median of local widths chosen from the data" if data["automatic"] else ""),
        f"The walk is on {LANDMARK_COUNT} landmarks, from which the other rows are interpolated."
        if data["landmarks"]
        else "",
        format_table(["mode", "eigenvalue", "1 - eigenvalue"], spectrum[1:]),
        f"Connected pieces: {data['pieces']}. Clusters, by the gap in the spectrum: "
        f"{len(data['sizes'])}, with {format_list(data['sizes'])} rows. Eigenvalues above 1 - "
        f"10^-2.5, a count that also grows as the width shrinks: {data['above_threshold']}. "
        f"Outliers, which get coordinates but do not shape the map: "
        f"{format_list(data['outliers'])}.",
        format_internal_coordinates(data["follows"]),
        format_first_rows(data["header"], data["rows"]),
    )


def compute_sections(options: Namespace, settings: RunSettings) -> Iterator[Section]:
    validate_output_paths([options.out], [options.file])
    is_xyz = re.search(r"(?i)xyz(\.gz)?$", options.file)
    data = (_read_trajectory_input if is_xyz else _read_table_input)(options)
    try:
        result = compute_map(data, options)
    except InputError as error:
        raise InputError(f"{options.file}: {error}") from None
    if options.out:
        write_table(options.out, result["header"], result["rows"])
    yield Section(
        "input", InputDescription(lines=[line for line in data.lines if line]), format_input
    )
    yield Section("map", result, format_map)


def add_arguments(parser: ArgumentParser) -> None:
    add_column_arguments(parser)
    add_structure_arguments(parser, "chemical formulas to turn into element statistics")
    add = parser.add_argument
    add("--components", type=create_integer_parser(1, 10), default=2, metavar="N")
    add("--width", type=float, help="of the kernel exp(-d^2 / width); default: from the data")
    add("--alpha", type=float, default=0.0, help="density normalisation, from 0 (default) to 1")
    add("--color", metavar="COLUMN", help="colours the figure, and is not a feature")
    add("--raw", action="store_true", help="do not standardise columns, as they share one unit")


COMMAND = FileCommand(
    name="embed",
    summary="make a diffusion map of your own table or XYZ trajectory",
    title="a diffusion map",
    example="spectra.csv --components 3 --out map.csv",
    output="the coordinates and clusters",
    add_arguments=add_arguments,
    compute_sections=compute_sections,
)
