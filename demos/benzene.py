"""Lesson 2 on benzene: the pseudo-label article's tables, and then its future work."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import TypedDict

from chem_data import benzene
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.types import Matrix, Row, Summary, Vector
from glassware.io.text import format_range, format_section, format_table
from glassware.learning.ridge import RidgeCV
from glassware.linalg import add_scaled, transpose
from glassware.metrics import mae, r2, rmse, summarise
from glassware.xyz import Frame
from krr import (
    SHIFTS,
    PseudoLabelKRR,
    PseudoLabelSelection,
    RegularizationPath,
    compute_risks,
    select_lowest_risk_index,
    split_in_half,
)

from .benzene_domains import (
    Domains,
    compute_invariants,
    split_by_density,
    split_by_energy,
    tabulate_distances,
)
from .benzene_extensions import compute_extension_sections, evaluate_potential
from .common import STAND_IN

type Selection = PseudoLabelSelection[RegularizationPath]

TEACHER_SHIFTS = (1e-8, 1e-6, 1e-4, 1e-2, 1.0)  # the article's ps
ARTICLE_BY_PS = {  # lambda, RMSE and R^2
    1e-6: "2.53e-09, 0.228, +0.586",
    1e-4: "2.34e-08, 0.307, +0.250",
    1e-2: "2.00e-06, 0.513, -1.095",
    1.0: "2.97e-04, 0.696, -2.853",
}
ARTICLE_BY_GAMMA = {1e-4: 0.697, None: 0.679, 10.0: 1.318}
ARTICLE_BY_KERNEL = {"rbf": 0.228, "linear": 2.598, "laplacian": None}
GAMMAS = (1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, None, 1e-2, 0.1, 10.0)  # None: the median heuristic
SHIFTS_BELOW_GRID = (1e-8, 1e-7, 1e-6, 3e-6)  # they show the risk below the article's lowest shift
EXTENDED_SHIFTS = [*SHIFTS_BELOW_GRID, *SHIFTS]
BELOW_GRID, ON_GRID = slice(len(SHIFTS_BELOW_GRID)), slice(len(SHIFTS_BELOW_GRID), None)


class Errors(TypedDict):
    rmse: float
    mae: float
    r2: float


class Candidate(Errors):
    lam: float


class TeacherRow(Candidate):
    ps: float


class TeacherTable(TypedDict):
    frames: list[int]
    rows: list[TeacherRow]
    without_labels: int  # the index of the row that the source alone selects
    with_labels: int  # and of the row that the target's labels select
    oracle: Candidate


def compute_errors(true: Row, predicted: Row) -> Errors:
    return {"rmse": rmse(true, predicted), "mae": mae(true, predicted), "r2": r2(true, predicted)}


def score_teachers(domains: Domains, selection: Selection) -> TeacherTable:
    """Score each teacher's candidate by the target's labels, which the selection never saw."""
    lams = [shift / len(selection.candidates.centres) for shift in SHIFTS]
    predictions, selected = selection.predictions, selection.candidate_by_teacher

    def score_candidate(k: int) -> Candidate:
        return {"lam": lams[k], **compute_errors(domains.E_target, predictions[k])}

    return {
        "frames": [len(domains.X), len(domains.X_target)],
        "rows": [
            {"ps": ps, **score_candidate(k)} for ps, k in zip(TEACHER_SHIFTS, selected, strict=True)
        ],
        "without_labels": selection.teacher_index,
        "with_labels": select_lowest_risk_index(
            select_items(predictions, selected), domains.E_target
        ),
        "oracle": score_candidate(select_lowest_risk_index(predictions, domains.E_target)),
    }


def format_teachers(data: TeacherTable) -> str:
    rows = [
        [
            f"{r['ps']:g}",
            ARTICLE_BY_PS.get(r["ps"]),
            f"{r['lam']:.2e}, {r['rmse']:.3f}, {r['r2']:+.3f}",
        ]
        for r in data["rows"]
    ]
    source_selected_row = data["rows"][data["without_labels"]]
    oracle_selected_row = data["rows"][data["with_labels"]]
    change = data["rows"][0]["rmse"] - data["rows"][1]["rmse"]
    return format_section(
        "The teacher's ridge ps, with {} source and {} target frames".format(*data["frames"])
        + STAND_IN,
        format_table(["ps", "article: lambda, RMSE/eV, R^2", "ours"], rows),
        "The article picks ps by the target's labels, which is an oracle: here ps = "
        f"{oracle_selected_row['ps']:g}, with {oracle_selected_row['rmse']:.3f} eV. Picking the "
        "teacher that predicts the other half of the source best needs no such labels: ps = "
        f"{source_selected_row['ps']:g}, with {source_selected_row['rmse']:.3f} eV. Going from "
        f"1e-06 to 1e-08, which the article fears, changes the error by {change:+.3f} eV. This is "
        "one random split into halves; a later table gives the spread over splits.",
    )


class SelectedModel(TeacherRow):
    source: float  # the RMSE on the source


class RiskCurves(TypedDict):
    lams: Vector
    source_risks: Vector
    pseudo_risks: Vector
    true_risks: Vector


class Panels(RiskCurves):
    source: Matrix  # the true energies, and the predicted ones
    target: Matrix
    pseudo_labels: Vector
    chosen: int
    below_grid: RiskCurves


class ArticleSummary(TypedDict):
    gamma: float
    oracle: Candidate
    chosen: list[SelectedModel]  # with the target's labels, and without
    ridge: Errors
    mean: Errors
    teacher_error: float  # the mean of pseudo-label minus true energy, on the target
    panels: Panels


def restrict_to_grid(extended: Selection) -> Selection:
    """Return the selection among SHIFTS alone, from one among EXTENDED_SHIFTS."""
    predictions = extended.predictions[ON_GRID]
    return replace(
        extended,
        candidates=replace(extended.candidates, alphas=extended.candidates.alphas[ON_GRID]),
        predictions=predictions,
        candidate_by_teacher=[
            select_lowest_risk_index(predictions, labels) for labels in extended.pseudo_labels
        ],
    )


def predict_source(domains: Domains, extended: Selection, seed: int) -> tuple[Vector, Matrix]:
    """Return the energies of D1 and D2, and each candidate's. On D1, K alpha = y - shift alpha."""
    D1, D2 = split_in_half(domains.X, domains.E, seed)
    path = extended.candidates
    return D1.y + D2.y, [
        add_scaled(D1.y, -shift, alpha) + on_D2
        for shift, alpha, on_D2 in zip(
            EXTENDED_SHIFTS, path.alphas, path.predict(D2.X), strict=True
        )
    ]


def summarise_selection(
    domains: Domains, extended: Selection, table: TeacherTable, seed: int
) -> ArticleSummary:
    """Return the article's summary, and the data of its six panels."""
    selection, E_target = restrict_to_grid(extended), domains.E_target
    E, source_predictions = predict_source(domains, extended, seed)
    on_source, k = source_predictions[ON_GRID], selection.candidate_index
    pseudo_labels = selection.pseudo_labels[selection.teacher_index]
    ridge = RidgeCV(seed=seed).fit(domains.X, domains.E)

    def compute_curves(part: slice) -> RiskCurves:
        return {
            "lams": [shift / len(selection.candidates.centres) for shift in EXTENDED_SHIFTS[part]],
            "source_risks": compute_risks(source_predictions[part], E),
            "pseudo_risks": compute_risks(extended.predictions[part], pseudo_labels),
            "true_risks": compute_risks(extended.predictions[part], E_target),
        }

    return {
        "gamma": domains.gamma,
        "oracle": table["oracle"],
        "chosen": [
            {**table["rows"][i], "source": rmse(E, on_source[selection.candidate_by_teacher[i]])}
            for i in (table["with_labels"], table["without_labels"])
        ],
        "ridge": compute_errors(E_target, ridge.predict(domains.X_target)),
        "mean": compute_errors(E_target, [fmean(E)] * len(E_target)),
        "teacher_error": fmean(pseudo_labels) - fmean(E_target),
        "panels": {
            "source": [E, on_source[k]],
            "target": [E_target, selection.predictions[k]],
            "pseudo_labels": pseudo_labels,
            "chosen": k,
            "below_grid": compute_curves(BELOW_GRID),
            **compute_curves(ON_GRID),
        },
    }


def format_summary(data: ArticleSummary) -> str:
    models, oracle, ridge = data["chosen"], data["oracle"]["rmse"], data["ridge"]["rmse"]
    rows: list[list[object]] = [
        ["gamma", "0.00268", *[f"{data['gamma']:.5f}"] * 2],
        ["source RMSE", 0.036, *[model["source"] for model in models]],
        ["target RMSE", 0.228, *[model["rmse"] for model in models]],
        ["target MAE", 0.112, *[model["mae"] for model in models]],
        ["target R^2", 0.586, *[model["r2"] for model in models]],
        ["RMSE of the oracle lambda", 0.221, oracle, oracle],
        ["gap to it", 0.007, *[model["rmse"] - oracle for model in models]],
        ["linear ridge, 5-fold CV", 2.598, ridge, ridge],
        ["the source's mean energy", None, *[data["mean"]["rmse"]] * 2],
    ]
    ratio = models[0]["rmse"] / ridge
    return format_section(
        "Summary, in eV" + STAND_IN,
        format_table(["", "article", "ours, ps by the oracle", "ours, ps without labels"], rows),
        f"The kernel model's error is {ratio:.1f} times the linear one's, where the article has "
        "0.09 times. Our frames are thermal distortions, for which quadratic invariants are a fair "
        "force field by themselves, and a narrow kernel falls back to zero away from its data. "
        f"The teacher has that bias too: its mean error is {data['teacher_error']:+.3f} eV.",
    )


class TeacherSpread(TypedDict):
    frames: int
    rmse: list[Summary]  # for each of TEACHER_SHIFTS, over random splits into halves


def compute_teacher_rmses(domains: Domains, seed: int) -> Vector:
    table = score_teachers(domains, domains.select_candidates(TEACHER_SHIFTS, seed))
    return [row["rmse"] for row in table["rows"]]


def repeat_selection(domains: Domains, settings: RunSettings) -> TeacherSpread:
    compute_rmses = partial(compute_teacher_rmses, domains)
    errors = settings.map(compute_rmses, settings.list_seeds(5, 10), "splits")
    return {
        "frames": len(domains.X) + len(domains.X_target),
        "rmse": [summarise(column) for column in transpose(errors)],
    }


def format_teacher_spread(data: TeacherSpread) -> str:
    rows = [
        [f"{ps:g}", format_range(summary)]
        for ps, summary in zip(TEACHER_SHIFTS, data["rmse"], strict=True)
    ]
    largest_range = max(summary["max"] - summary["min"] for summary in data["rmse"])
    return format_section(
        f"The spread over {data['rmse'][0]['n']} splits into halves, on a sample of "
        f"{data['frames']} frames" + STAND_IN,
        format_table(["ps", "target RMSE/eV"], rows),
        f"The split alone moves an error by up to {largest_range:.3f} eV.",
    )


class KernelScore(TypedDict):
    kernel: str
    gamma: float
    median: bool
    rmse: float


class KernelSweep(TypedDict):
    frames: int
    rows: list[KernelScore]


def score_gamma(domains: Domains, seed: int, gamma: float | None) -> KernelScore:
    model = PseudoLabelKRR(domains.create_rbf_kernel(gamma), center=False, seed=seed)
    model.fit(domains.X, domains.E, domains.X_target)
    return {
        "kernel": "rbf",
        "gamma": gamma or domains.gamma,
        "median": gamma is None,
        "rmse": model.rmse(domains.X_target, domains.E_target),
    }


def score_kernel(domains: Domains, seed: int, kernel: str) -> KernelScore:
    model = PseudoLabelKRR(kernel, seed=seed).fit(domains.X, domains.E, domains.X_target)
    error = model.rmse(domains.X_target, domains.E_target)
    return {"kernel": kernel, "gamma": model.gamma_, "median": True, "rmse": error}


def format_gammas(data: KernelSweep) -> str:
    rows = []
    for gamma, r in zip(GAMMAS, data["rows"], strict=True):
        suffix = " (median heuristic)" if r["median"] else ""
        rows.append([f"{r['gamma']:.3g}{suffix}", ARTICLE_BY_GAMMA.get(gamma), r["rmse"]])
    best = min(data["rows"], key=lambda r: r["rmse"])
    return format_section(
        f"The RBF kernel's gamma, on a sample of {data['frames']} frames" + STAND_IN,
        format_table(["gamma", "article", "our target RMSE/eV"], rows),
        f"The least error is at {best['gamma']:.3g}, which "
        f"{'is' if best['median'] else 'is not'} the median heuristic's. This sweep sees the "
        "target's labels, so it chooses nothing here. As in the article, the energies are not "
        "centred, and each model is fitted to half of the source.",
    )


def format_kernels(data: KernelSweep) -> str:
    rows = [[r["kernel"], ARTICLE_BY_KERNEL[r["kernel"]], r["rmse"]] for r in data["rows"]]
    best = min(data["rows"], key=lambda r: r["rmse"])
    return format_section(
        f"Three kernels, on a sample of {data['frames']} frames" + STAND_IN,
        format_table(["kernel", "article", "our target RMSE/eV"], rows),
        f"The {best['kernel']} kernel extrapolates best. The energies are centred here, as the "
        "linear kernel has no constant term of its own. That is why the RBF error differs from the "
        "median heuristic's above. The next table's differs again, because its models are fitted "
        "to the whole source with a fixed lambda.",
    )


def compute_sample_sections(frames: list[Frame], settings: RunSettings) -> Iterator[Section]:
    """Yield the tables that need many fits, and so use a sample of the frames."""
    sample, seed = compute_invariants(frames), settings.seed
    domains = split_by_energy(sample)
    tabulated = tabulate_distances(domains)
    yield Section("ps_spread", repeat_selection(tabulated, settings), format_teacher_spread)
    rows = settings.map(partial(score_gamma, tabulated, seed), GAMMAS, "gammas")
    yield Section("gammas", KernelSweep(frames=len(frames), rows=rows), format_gammas)
    rows = settings.map(partial(score_kernel, domains, seed), list(ARTICLE_BY_KERNEL), "kernels")
    yield Section("kernels", KernelSweep(frames=len(frames), rows=rows), format_kernels)
    yield from compute_extension_sections(settings, tabulated, split_by_density(sample))


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    frames = benzene(None if settings.full else 1200)
    seed, domains = settings.seed, split_by_energy(compute_invariants(frames))
    extended = domains.select_candidates(TEACHER_SHIFTS, seed, EXTENDED_SHIFTS, settings.executor)
    table = score_teachers(domains, restrict_to_grid(extended))
    wait_for_potential = settings.start_task(partial(evaluate_potential, frames, seed))
    yield Section("ps", table, format_teachers)
    yield Section("summary", summarise_selection(domains, extended, table, seed), format_summary)
    yield from compute_sample_sections(frames[: 1200 if settings.full else 400], settings)
    yield from wait_for_potential()


EXPERIMENT = Experiment(
    name="benzene",
    summary="lesson 2: pseudo-label kernel ridge regression on a potential-energy surface",
    title="from low energies to high ones, with no labels there",
    compute_sections=compute_sections,
)
