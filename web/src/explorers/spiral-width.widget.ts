/** Move the width of a diffusion map, and see whether it unrolls a spiral. */

import * as Plot from "@observablehq/plot";
import { Chart, type ChartContent, COLOURS } from "../chart.ts";
import { Explorer, formatMagnitude, Slider } from "./explorer.ts";

interface SpiralMap {
  points: number[][];
  coordinate: number[];
  walker_index: number;
  step_probabilities: number[];
  eigenvalue: number;
  piece_count: number;
  spearman: number;
  pca_spearman: number;
}

const MIN_DRAWN_PROBABILITY = 1e-3;

function describeSpiralChart(map: SpiralMap): ChartContent {
  const walker = map.points[map.walker_index];
  const steps = map.points
    .map((point, index) => ({ point, probability: map.step_probabilities[index] }))
    .filter((step) => step.probability >= MIN_DRAWN_PROBABILITY);
  return {
    title: "The spiral from above",
    legend: [
      { label: "a walker", colour: COLOURS.text, shape: "ring" },
      { label: "its likely steps", colour: COLOURS.text, shape: "line" },
    ],
    aspectRatio: 0.9,
    plot: {
      marginTop: 8,
      marginRight: 8,
      marginBottom: 8,
      marginLeft: 8,
      x: { axis: null, domain: [-0.8, 0.85] },
      y: { axis: null, grid: false, domain: [-0.77, 0.71] },
      marks: [
        Plot.line(map.points, { stroke: COLOURS.muted, strokeOpacity: 0.2, curve: "catmull-rom" }),
        Plot.link(steps, {
          x1: walker[0],
          y1: walker[1],
          x2: (step) => step.point[0],
          y2: (step) => step.point[1],
          strokeOpacity: (step) => Math.min(1, 1.5 * Math.sqrt(step.probability)),
          strokeWidth: (step) => 1 + 5 * step.probability,
        }),
        Plot.dot(map.points, { fill: map.coordinate, r: 4.5 }),
        Plot.dot([walker], { r: 7.5 }),
      ],
    },
  };
}

function describeCoordinateChart({ coordinate }: SpiralMap): ChartContent {
  const points = coordinate.map((value, index) => [index / (coordinate.length - 1), value]);
  return {
    title: "The map",
    legend: [{ label: "first coordinate, in both charts", shape: "gradient" }],
    aspectRatio: 0.9,
    plot: {
      inset: 5,
      x: { label: "position along the curve" },
      y: { label: "first coordinate", nice: true },
      marks: [Plot.dot(points, { fill: coordinate, r: 3.5 })],
    },
  };
}

export function mountWidget(element: HTMLElement): void {
  const requestMap = () => explorer.request({ width: 10 ** logWidth.value });
  const logWidth = new Slider({
    label: "Width ε",
    min: -3.5,
    max: 0,
    step: 0.125,
    value: 0,
    format: (exponent) => formatMagnitude(10 ** exponent),
    onInput: requestMap,
  });
  const [spiralChart, coordinateChart] = [new Chart(), new Chart()];
  const explorer = new Explorer<SpiralMap>(element, {
    functionName: "spiral_width.compute_map",
    controls: [logWidth.element],
    charts: [spiralChart, coordinateChart],
    showResult(map) {
      spiralChart.draw(describeSpiralChart(map));
      coordinateChart.draw(describeCoordinateChart(map));
      return {
        "Rank correlation": map.spearman.toFixed(3),
        "With PCA": map.pca_spearman.toFixed(3),
        "Eigenvalue μ₁": map.eigenvalue.toFixed(4),
        "Connected pieces": String(map.piece_count),
      };
    },
  });
  requestMap();
}
