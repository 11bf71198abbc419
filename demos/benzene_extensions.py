"""The second half of the benzene experiment: the article's future work, and a usable potential."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from statistics import fmean
from typing import TypedDict

from glassware.core.experiment import RunSettings, Section
from glassware.core.indexing import select_items
from glassware.core.types import Summary, Vector
from glassware.core.validation import create_random_generator
from glassware.io.text import format_range, format_section, format_table
from glassware.linalg import add_scaled
from glassware.metrics import rmse, summarise
from glassware.simulation import compute_kinetic_energy, integrate_velocity_verlet
from glassware.xyz import Frame, get_energies
from krr import (
    KRR,
    NystromKRR,
    select_lowest_risk_index,
    select_most_uncertain,
    split_in_half,
)
from potential import Potential

from .benzene_domains import Domains, split_frames
from .common import STAND_IN

FIXED_SHIFT = 1e-5  # lambda n, in the comparisons that do not tune lambda
NEW_LABEL_COUNTS = (0, 10, 20, 40)
TIME_STEP = 0.25  # fs
STEP_COUNT = 100
ARTICLE_RMSE = 0.228  # eV


class CentreScore(TypedDict):
    centres: int
    rmse: float


class NystromScores(TypedDict):
    frames: int
    rows: list[CentreScore]  # the last is exact KRR


def score_centres(domains: Domains, n_centres: int | None) -> CentreScore:
    k, lam = domains.create_rbf_kernel(), FIXED_SHIFT / len(domains.X)
    model = NystromKRR(k, lam=lam, n_centres=n_centres) if n_centres else KRR(k, lam=lam)
    error = model.fit(domains.X, domains.E).rmse(domains.X_target, domains.E_target)
    return {"centres": n_centres or len(domains.X), "rmse": error}


def format_nystrom(data: NystromScores) -> str:
    *_, half, exact = data["rows"]
    rows = [[r["centres"], r["centres"] / exact["centres"], r["rmse"]] for r in data["rows"]]
    return format_section(
        f"Nystrom's method, on a sample of {data['frames']} frames" + STAND_IN,
        format_table(["centres", "share of the kernel matrix", "target RMSE/eV"], rows),
        f"With {half['centres']} centres, the error is {half['rmse'] / exact['rmse']:.2f} times "
        "that of exact KRR, in the last row.",
    )


class ActiveLearning(TypedDict):
    frames: int
    batches: Sequence[int]
    errors: dict[str, list[Summary]]  # by strategy, "variance" or "random"
    wins: int


def run_active_trial(domains: Domains, seed: int) -> dict[str, Vector]:
    """Start from half of the source. Label from one half of the target, and score on the other."""
    initial, _ = split_in_half(domains.X, domains.E, seed)
    pool, test = split_in_half(domains.X_target, domains.E_target, seed)
    k, max_count = domains.create_rbf_kernel(), max(NEW_LABEL_COUNTS)

    def compute_error(added: list[int]) -> float:
        X, E = initial.X + select_items(pool.X, added), initial.y + select_items(pool.y, added)
        return KRR(k, lam=FIXED_SHIFT / len(X), center=False).fit(X, E).rmse(test.X, test.y)

    orders = {
        "variance": select_most_uncertain(k, initial.X, pool.X, max_count, FIXED_SHIFT),
        "random": create_random_generator(seed).sample(range(len(pool.X)), max_count),
    }
    initial_error = compute_error([])
    return {
        name: [initial_error] + [compute_error(order[:n]) for n in NEW_LABEL_COUNTS[1:]]
        for name, order in orders.items()
    }


def compare_active_learning(domains: Domains, settings: RunSettings) -> ActiveLearning:
    results = settings.map(partial(run_active_trial, domains), settings.list_seeds(3, 8), "splits")
    return {
        "frames": len(domains.X) + len(domains.X_target),
        "batches": NEW_LABEL_COUNTS,
        "errors": {
            name: [summarise(errors) for errors in zip(*[r[name] for r in results], strict=True)]
            for name in results[0]
        },
        "wins": sum(r["variance"][-1] < r["random"][-1] for r in results),
    }


def format_active_learning(data: ActiveLearning) -> str:
    columns = [map(format_range, data["errors"][name]) for name in ("variance", "random")]
    return format_section(
        f"Active learning, on a sample of {data['frames']} frames: RMSE/eV" + STAND_IN,
        format_table(
            ["new labels", "by largest variance", "at random"],
            zip(data["batches"], *columns, strict=True),
        ),
        f"After {data['batches'][-1]} labels, the variance is ahead in {data['wins']} of "
        f"{data['errors']['random'][0]['n']} splits.",
    )


class SelectionErrors(TypedDict):
    shift: float  # of the mean energy, from the source to the target
    source: float
    pseudo: float
    oracle: float


class SplitComparison(TypedDict):
    frames: int
    splits: dict[str, SelectionErrors]


def compare_selection_rules(seed: int, domains: Domains) -> SelectionErrors:
    selection = domains.select_candidates([1e-6], seed)
    _, D2 = split_in_half(domains.X, domains.E, seed)
    errors = [rmse(domains.E_target, predicted) for predicted in selection.predictions]
    return {
        "shift": fmean(domains.E_target) - fmean(domains.E),
        "source": errors[select_lowest_risk_index(selection.candidates.predict(D2.X), D2.y)],
        "pseudo": errors[selection.candidate_index],
        "oracle": min(errors),
    }


def format_splits(data: SplitComparison) -> str:
    splits = data["splits"]
    header = ["split", "target is higher by", "source validation", "pseudo-labels", "oracle"]
    rows = [[name, r["shift"], r["source"], r["pseudo"], r["oracle"]] for name, r in splits.items()]
    fraction = splits["by density"]["shift"] / splits["by energy"]["shift"]
    return format_section(
        f"A split by density, on a sample of {data['frames']} frames: RMSE/eV" + STAND_IN,
        format_table(header, rows),
        "A split by energy needs every energy, and one by density needs none. It recovers "
        f"{fraction:.0%} of the shift in energy between the domains.",
    )


class PotentialScore(TypedDict):
    variable: str
    degree: int
    width: float
    lam: float
    rmse: float


def score_potential(model: Potential, target: list[Frame]) -> PotentialScore:
    return {
        "variable": model.variable_,
        "degree": model.degree_,
        "width": model.width_,
        "lam": model.lam_,
        "rmse": rmse(get_energies(target), model.energies(target)),
    }


def format_potential(data: PotentialScore) -> str:
    return format_section(
        "A better model: `Potential`, on the same source and target" + STAND_IN,
        format_table(
            ["", "article", "ours"], [["target RMSE/eV", ARTICLE_RMSE, f"{data['rmse']:.4f}"]]
        ),
        f"From the source alone it chose {data['variable']} variables, degree {data['degree']}, "
        f"and a kernel {data['width']:g} times wider than the median heuristic's. Pseudo-labels "
        f"chose lambda = {data['lam']:.1e}. The error is {data['rmse'] / ARTICLE_RMSE:.2f} times "
        "the article's.",
    )


class Dynamics(TypedDict):
    step: float
    potential: Vector
    kinetic: Vector


def simulate_from_rest(model: Potential, frame: Frame, step_count: int) -> Dynamics:
    integrator = integrate_velocity_verlet(model.forces, frame.symbols, frame.positions, TIME_STEP)
    states = list(islice(integrator, step_count + 1))
    return {
        "step": TIME_STEP,
        "potential": model.energies([positions for positions, _ in states]),
        "kinetic": [compute_kinetic_energy(frame.symbols, velocities) for _, velocities in states],
    }


def format_dynamics(data: Dynamics) -> str:
    total = add_scaled(data["potential"], 1.0, data["kinetic"])
    rows = [
        [
            f"{i * data['step']:g}",
            *[f"{e[i]:.4f}" for e in (data["potential"], data["kinetic"], total)],
        ]
        for i in range(0, len(total), 20)
    ]
    return format_section(
        "Molecular dynamics on that potential, by velocity Verlet",
        format_table(["time/fs", "potential/eV", "kinetic/eV", "total/eV"], rows),
        f"Up to {max(data['kinetic']):.3f} eV turns into motion, while the total stays within "
        f"{max(total) - min(total):.4f} eV.",
    )


def evaluate_potential(frames: list[Frame], seed: int) -> list[Section]:
    """Fit a `Potential` on the source, score it on the target, and run dynamics on it."""
    source, target = split_frames(frames)
    model = Potential(seed=seed).fit(source, [frame.positions for frame in target])
    return [
        Section("potential", score_potential(model, target), format_potential),
        Section("dynamics", simulate_from_rest(model, source[0], STEP_COUNT), format_dynamics),
    ]


def compute_extension_sections(
    settings: RunSettings, domains: Domains, density_domains: Domains
) -> Iterator[Section]:
    frame_count = len(domains.X) + len(domains.X_target)
    centre_counts = [len(domains.X) // divisor for divisor in (8, 4, 2)]
    rows = settings.map(partial(score_centres, domains), [*centre_counts, None], "centres")
    yield Section("nystrom", NystromScores(frames=frame_count, rows=rows), format_nystrom)
    yield Section("active", compare_active_learning(domains, settings), format_active_learning)
    by_energy, by_density = settings.map(
        partial(compare_selection_rules, settings.seed),
        [domains, density_domains],
        "splits",
    )
    splits = {"by energy": by_energy, "by density": by_density}
    yield Section("splits", SplitComparison(frames=frame_count, splits=splits), format_splits)
