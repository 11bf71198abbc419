/** The plane of the perceptron explorer: its points, its boundary and its keyboard cursor. */

import * as Plot from "@observablehq/plot";
import { type ChartContent, COLOURS } from "../chart.ts";

export type Position = [number, number];

export interface LabelledPoint {
  position: Position;
  label: 1 | -1;
}

interface Weights {
  w: Position;
  b: number;
}

export interface PerceptronState {
  update_count: number;
  total_update_count: number;
  epoch: number;
  max_epochs: number;
  weights: Weights;
  previous_weights: Weights | null;
  updated_index: number | null;
  mistake_indices: number[];
  mistake_bound: number | null;
}

/** Both coordinates of a point lie between -EXTENT and EXTENT. */
export const EXTENT = 3;
const LINE_LENGTH = 100; // long enough to leave the frame, which clips it

/** Return the point at `across` from the boundary in the direction of w, and `along` it. */
function locateFromBoundary({ w, b }: Weights, across: number, along: number): Position {
  const length = Math.hypot(...w);
  const offset = across - b / length;
  return [(offset * w[0] - along * w[1]) / length, (offset * w[1] + along * w[0]) / length];
}

function hasBoundary(weights: Weights | null | undefined): weights is Weights {
  return Boolean(weights) && Math.hypot(...(weights as Weights).w) > 1e-9;
}

function drawBoundary(weights: Weights, options: Plot.LineOptions): Plot.Markish {
  const ends = [-LINE_LENGTH, LINE_LENGTH].map((along) => locateFromBoundary(weights, 0, along));
  return Plot.line(ends, options);
}

function drawHalfPlane(weights: Weights, sign: number, fill: string): Plot.Markish {
  const corners = [
    locateFromBoundary(weights, 0, -LINE_LENGTH),
    locateFromBoundary(weights, sign * LINE_LENGTH, 0),
    locateFromBoundary(weights, 0, LINE_LENGTH),
  ];
  return Plot.line(corners, { fill, fillOpacity: 0.12 });
}

function drawState(points: LabelledPoint[], state: PerceptronState): Plot.Markish[] {
  const { weights, previous_weights, updated_index, mistake_indices } = state;
  const selectPositions = (indices: number[]) => indices.map((index) => points[index].position);
  return [
    hasBoundary(weights) ? drawHalfPlane(weights, 1, COLOURS.blue) : null,
    hasBoundary(weights) ? drawHalfPlane(weights, -1, COLOURS.orange) : null,
    hasBoundary(previous_weights)
      ? drawBoundary(previous_weights, { stroke: COLOURS.muted, strokeDasharray: "4 4" })
      : null,
    hasBoundary(weights) ? drawBoundary(weights, { strokeWidth: 2 }) : null,
    Plot.dot(selectPositions(updated_index === null ? [] : [updated_index]), {
      r: 16,
      fill: COLOURS.green,
      fillOpacity: 0.35,
    }),
    Plot.dot(selectPositions(mistake_indices), { r: 10.5, strokeWidth: 1.25 }),
  ];
}

export function describePlane(
  points: LabelledPoint[],
  cursor: Position,
  state: PerceptronState | undefined,
): ChartContent {
  const selectClass = (label: number) =>
    points.filter((point) => point.label === label).map((point) => point.position);
  const domain = [-EXTENT - 0.3, EXTENT + 0.3];
  return {
    title: "The points and the boundary",
    legend: [
      { label: "+1", colour: COLOURS.blue, shape: "dot" },
      { label: "−1", colour: COLOURS.orange, shape: "square" },
      { label: "mistake", colour: COLOURS.text, shape: "ring" },
      { label: "last update", colour: COLOURS.green, shape: "dot" },
      { label: "previous boundary", colour: COLOURS.muted, shape: "dashed" },
    ],
    aspectRatio: 1,
    plot: {
      clip: true,
      x: { label: "x₁", domain, grid: true, ticks: 6 },
      y: { label: "x₂", domain },
      marks: [
        state ? drawState(points, state) : null,
        Plot.dot(selectClass(1), { fill: COLOURS.blue, r: 6 }),
        Plot.dot(selectClass(-1), { fill: COLOURS.orange, r: 6, symbol: "square" }),
        Plot.dot([cursor], { symbol: "plus", r: 10, className: "gw-cursor" }),
      ],
    },
  };
}
