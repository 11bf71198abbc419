/** Place points, and step a perceptron through its updates. */

import { Chart } from "../chart.ts";
import { createButton, createElement } from "../dom.ts";
import { Explorer } from "./explorer.ts";
import {
  describePlane,
  EXTENT,
  type LabelledPoint,
  type PerceptronState,
  type Position,
} from "./perceptron-plane.ts";

const MAX_POINT_COUNT = 40;
const GRID_SPACING = 0.25;
const HIT_RADIUS = 0.2;
const DIRECTION_BY_KEY: Record<string, Position> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

// biome-ignore format: one class on each line
const EXAMPLES: Record<string, [x1: number, x2: number, label: 1 | -1][]> = {
  Separable: [
    [2, -0.5, 1], [0.5, 2, 1], [1.5, 1.25, 1], [-1, 2.5, 1],
    [0.25, -0.75, -1], [-1.5, 1, -1], [-1, -1.5, -1], [1.5, -2, -1],
  ],
  XOR: [
    [1.5, 1.5, 1], [-1.5, -1.5, 1],
    [1.5, -1.5, -1], [-1.5, 1.5, -1],
  ],
  Empty: [],
};

function snapToGrid(position: number[]): Position {
  const [x1, x2] = position.map((value) =>
    Math.max(-EXTENT, Math.min(EXTENT, Math.round(value / GRID_SPACING) * GRID_SPACING)),
  );
  return [x1, x2];
}

function describeProgress(state: PerceptronState): string {
  if (state.update_count < state.total_update_count) {
    return state.update_count === 0
      ? "All weights are zero, so every point is a mistake."
      : "The last update added the highlighted point, times its label, to w.";
  }
  if (state.mistake_indices.length === 0) return "Converged: every point is on its own side.";
  const reason =
    state.mistake_bound === null
      ? "No line separates these classes, so training would never end."
      : "A line separates these classes, but the margin is so small that more epochs are needed.";
  return `Stopped after ${state.max_epochs} epochs. ${reason}`;
}

function listMetrics(state: PerceptronState): Record<string, string> {
  const { w, b } = state.weights;
  return {
    Updates: String(state.update_count),
    Epoch: String(state.epoch),
    Mistakes: String(state.mistake_indices.length),
    "Novikoff's bound": state.mistake_bound === null ? "none" : state.mistake_bound.toFixed(0),
    w: `(${w[0].toFixed(2)}, ${w[1].toFixed(2)})`,
    b: b.toFixed(0),
  };
}

function createGroup(legend: string, ...controls: HTMLElement[]): HTMLElement {
  const toolbar = createElement("div", { className: "gw-toolbar" }, ...controls);
  return createElement("fieldset", {}, createElement("legend", {}, legend), toolbar);
}

class PerceptronExplorer {
  readonly #chart = new Chart();
  readonly #explorer: Explorer<PerceptronState>;
  #points: LabelledPoint[] = [];
  #newLabel: 1 | -1 = 1;
  #cursor: Position = [0, 0];
  #updateCount = 0;
  #state: PerceptronState | undefined;

  constructor(element: HTMLElement) {
    element.classList.add("gw-perceptron");
    this.#explorer = new Explorer(element, {
      functionName: "perceptron_steps.compute_state",
      controls: this.#createControls(),
      charts: [this.#chart],
      showResult: (state) => {
        this.#state = state;
        this.#drawPlane();
        this.#explorer.setStatus(describeProgress(state));
        return listMetrics(state);
      },
    });
    Object.assign(this.#chart.canvas, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "Plane. Arrow keys move the cursor, and Enter adds or removes a point.",
      onclick: (event: MouseEvent) => this.#togglePoint(this.#chart.locatePointer(event)),
      onkeydown: (event: KeyboardEvent) => this.#handleKey(event),
    });
    this.#loadExample("Separable");
  }

  #createControls(): HTMLElement[] {
    const radios = ([1, -1] as const).map((label) => {
      const input = createElement("input", { type: "radio", name: "label", checked: label === 1 });
      input.onchange = () => {
        this.#newLabel = label;
      };
      return createElement("label", {}, input, label === 1 ? " Class +1" : " Class −1");
    });
    const examples = Object.keys(EXAMPLES).map((name) =>
      createButton(name, () => this.#loadExample(name)),
    );
    return [
      createGroup("Start from", ...examples),
      createGroup("New points", ...radios),
      createGroup(
        "Training",
        createButton("Step", () => this.#moveByUpdates(1), "gw-primary"),
        createButton("Back", () => this.#moveByUpdates(-1)),
        createButton("Finish", () => this.#moveByUpdates(Number.MAX_SAFE_INTEGER)),
        createButton("Restart", () => this.#requestState(0)),
      ),
    ];
  }

  #loadExample(name: string): void {
    this.#setPoints(EXAMPLES[name].map(([x1, x2, label]) => ({ position: [x1, x2], label })));
  }

  #handleKey(event: KeyboardEvent): void {
    const direction = DIRECTION_BY_KEY[event.key];
    if (direction) {
      this.#cursor = snapToGrid(this.#cursor.map((x, axis) => x + GRID_SPACING * direction[axis]));
      this.#explorer.setStatus(`The cursor is at (${this.#cursor.join(", ")}).`);
      this.#drawPlane();
    } else if (event.key === "Enter" || event.key === " ") {
      this.#togglePoint(this.#cursor);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Remove the point at `target`, or add one there if there is none. */
  #togglePoint(target: Position): void {
    this.#cursor = snapToGrid(target);
    const isNear = ([x1, x2]: Position, { position }: LabelledPoint) =>
      Math.hypot(position[0] - x1, position[1] - x2) < HIT_RADIUS;
    const hit = [this.#cursor, target]
      .map((position) => this.#points.find((point) => isNear(position, point)))
      .find(Boolean);
    if (hit) {
      this.#setPoints(this.#points.filter((point) => point !== hit));
    } else if (this.#points.length < MAX_POINT_COUNT) {
      this.#setPoints([...this.#points, { position: this.#cursor, label: this.#newLabel }]);
    } else {
      this.#explorer.setStatus(`The limit is ${MAX_POINT_COUNT} points. Remove one first.`);
    }
  }

  /** Replace the points, and discard the training on the previous ones. */
  #setPoints(points: LabelledPoint[]): void {
    this.#points = points;
    this.#updateCount = 0;
    this.#state = undefined;
    const advice = this.#hasBothClasses() ? "Press Step to train." : "Add points of both classes.";
    this.#explorer.cancel(`Points: ${points.length}. ${advice}`);
    this.#drawPlane();
  }

  #hasBothClasses(): boolean {
    return new Set(this.#points.map((point) => point.label)).size === 2;
  }

  #moveByUpdates(offset: number): void {
    const total = this.#state?.total_update_count ?? Number.MAX_SAFE_INTEGER;
    this.#requestState(Math.max(0, Math.min(this.#updateCount, total) + offset));
  }

  #requestState(updateCount: number): void {
    if (!this.#hasBothClasses()) return;
    this.#updateCount = updateCount;
    this.#explorer.request({
      X: this.#points.map((point) => point.position),
      y: this.#points.map((point) => point.label),
      update_count: updateCount,
    });
  }

  #drawPlane(): void {
    this.#chart.draw(describePlane(this.#points, this.#cursor, this.#state));
  }
}

export function mountWidget(element: HTMLElement): void {
  new PerceptronExplorer(element);
}
