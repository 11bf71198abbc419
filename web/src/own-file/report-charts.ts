/** The charts of each command, from the `results` of its --json output. */

import * as Plot from "@observablehq/plot";
import { type ChartContent, COLOURS, type LegendEntry, zipPoints } from "../chart.ts";
import type { Command } from "./options.ts";

type Point = [number, number];
type Cell = string | number | null;
type Scores = { balanced_accuracy: { mean: number; sd: number } };

interface ClassifyResults {
  models: { models: Record<string, Scores>; control: Scores; chance: number };
  mistakes: { model: string; classes: string[]; confusion: number[][] };
}

interface RegressResults {
  audit: { label: string };
  models: { splits: Record<string, { measured: number[]; predicted: number[] }> };
  learning_curve: { training_counts: number[]; rmse: number[]; baseline_rmse: number };
}

interface EmbedResults {
  map: {
    header: string[];
    rows: Cell[][];
    eigenvalues: number[];
    color: { name: string; values: Cell[] } | null;
  };
}

interface HoldoutTest {
  true: number[];
  predicted: number[];
  true_forces: number[][];
  predicted_forces: number[][];
}

interface PotentialResults {
  held_out: HoldoutTest;
  extrapolation: HoldoutTest;
}

const SERIES_COLOURS = [COLOURS.blue, COLOURS.orange, COLOURS.green, COLOURS.purple];
const MAX_POINT_COUNT = 5000; // in one series; more would make the page slow
const MAX_LABEL_LENGTH = 14;
const DASHED = { stroke: COLOURS.muted, strokeDasharray: "4 4" };

function shortenText(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/** Return evenly spaced items, at most MAX_POINT_COUNT of them. */
function subsampleItems<Item>(items: Item[]): Item[] {
  const stride = Math.ceil(items.length / MAX_POINT_COUNT);
  return items.filter((_, index) => index % stride === 0);
}

function drawDots<Item>(items: Item[], options: Plot.DotOptions): Plot.Markish {
  const r = items.length > 400 ? 2 : 3;
  return Plot.dot(subsampleItems(items), { r, fillOpacity: 0.7, ...options });
}

/** Return one series for each name, with the first on top, and the line predicted = true. */
function describeParity(
  title: string,
  xLabel: string,
  series: Record<string, Point[]>,
): ChartContent {
  const values = Object.values(series).flat(2);
  const domain = [Math.min, Math.max].map((select) => values.reduce((a, b) => select(a, b)));
  const entries = Object.entries(series);
  return {
    title,
    legend: entries.map(([label], k) => ({ label, colour: SERIES_COLOURS[k], shape: "dot" })),
    plot: {
      inset: 6,
      x: { label: xLabel, domain },
      y: { label: "predicted", domain },
      marks: [
        Plot.line(zipPoints(domain, domain), DASHED),
        entries.map(([, points], k) => drawDots(points, { fill: SERIES_COLOURS[k] })).reverse(),
      ],
    },
  };
}

function describeScores({ models, control, chance }: ClassifyResults["models"]): ChartContent {
  const rows = Object.entries({ ...models, "shuffled labels": control }).map(([name, scores]) => ({
    name,
    ...scores.balanced_accuracy,
  }));
  return {
    title: "Held-out scores",
    legend: [
      { label: "mean and deviation", colour: COLOURS.blue, shape: "dot" },
      { label: "chance", colour: COLOURS.muted, shape: "dashed" },
    ],
    plot: {
      marginLeft: 100,
      x: { label: "balanced accuracy", domain: [0, 1] },
      y: { label: null, domain: rows.map((row) => row.name), ticks: undefined },
      marks: [
        Plot.ruleX([chance], DASHED),
        Plot.ruleY(rows, {
          y: "name",
          x1: (row) => Math.max(0, row.mean - row.sd),
          x2: (row) => Math.min(1, row.mean + row.sd),
          stroke: COLOURS.blue,
          strokeWidth: 2,
        }),
        Plot.dot(rows, { x: "mean", y: "name", fill: COLOURS.blue, r: 4 }),
      ],
    },
  };
}

function describeConfusion(mistakes: ClassifyResults["mistakes"]): ChartContent {
  const cells = mistakes.confusion.flatMap((counts, y) => {
    const total = counts.reduce((a, b) => a + b);
    return counts.map((count, x) => ({
      x,
      y,
      count,
      opacity: 0.06 + (0.45 * count) / (total || 1),
    }));
  });
  const formatClass = (index: number) => shortenText(mistakes.classes[index], MAX_LABEL_LENGTH);
  const axis = { tickFormat: formatClass, ticks: undefined, tickSize: 0, grid: false };
  const isCrowded = mistakes.classes.length > 2;
  return {
    title: `Answers of ${mistakes.model}, over all splits`,
    legend: [],
    aspectRatio: isCrowded ? 1 : undefined,
    plot: {
      marginLeft: 104,
      marginBottom: isCrowded ? 90 : 40,
      x: {
        ...axis,
        label: "predicted class",
        labelOffset: isCrowded ? 86 : 36,
        tickRotate: isCrowded ? -45 : 0,
      },
      y: { ...axis, label: "true class", labelAnchor: "top" },
      marks: [
        Plot.cell(cells, { x: "x", y: "y", fill: COLOURS.blue, fillOpacity: "opacity", rx: 3 }),
        Plot.text(cells, { x: "x", y: "y", text: "count" }),
      ],
    },
  };
}

function describeClassify(results: ClassifyResults): ChartContent[] {
  return [describeScores(results.models), describeConfusion(results.mistakes)];
}

function describeRegress({ audit, models, learning_curve: curve }: RegressResults): ChartContent[] {
  const series = Object.entries(models.splits).map(([name, split]) => [
    `${name} split`,
    zipPoints(split.measured, split.predicted),
  ]);
  const xLabel = `measured ${shortenText(audit.label, 30)}`;
  const points = zipPoints(curve.training_counts, curve.rmse);
  return [
    describeParity("Held-out predictions", xLabel, Object.fromEntries(series)),
    {
      title: "Learning curve",
      legend: [
        { label: "kernel ridge", colour: COLOURS.blue, shape: "line" },
        { label: "the mean", colour: COLOURS.muted, shape: "dashed" },
      ],
      plot: {
        x: { label: "training rows", zero: true },
        y: { label: "RMSE", zero: true, nice: true },
        marks: [
          Plot.ruleY([curve.baseline_rmse], DASHED),
          Plot.line(points, { stroke: COLOURS.blue, strokeWidth: 2, marker: "dot" }),
        ],
      },
    },
  ];
}

interface Colouring {
  legend: LegendEntry[];
  fill: Plot.ChannelValueSpec;
}

function colourByNumber(numbers: number[]): Colouring {
  const sorted = numbers.toSorted((a, b) => a - b);
  const label = [0, -1].map((index) => Number(sorted.at(index)?.toPrecision(3))).join(" to ");
  return { legend: [{ label, shape: "gradient" }], fill: "value" };
}

/** Give each of the most frequent values its own colour, and all others one more. */
function colourByCategory(values: Cell[]): Colouring {
  const groups = [...Map.groupBy(values, (value) => value)];
  const names = groups.sort((a, b) => b[1].length - a[1].length).map(([name]) => name);
  const getColour = (name: Cell) => SERIES_COLOURS[names.indexOf(name)] ?? COLOURS.muted;
  const legend = names.slice(0, SERIES_COLOURS.length).map(
    (name): LegendEntry => ({
      label: shortenText(String(name), 30),
      colour: getColour(name),
      shape: "dot",
    }),
  );
  if (names.length > legend.length) {
    legend.push({ label: "others", colour: COLOURS.muted, shape: "dot" });
  }
  return { legend, fill: { value: (point) => getColour(point.value), scale: null } };
}

function describeEmbed({ map }: EmbedResults): ChartContent[] {
  const hasSecondCoordinate = map.header.includes("psi_2");
  const points = map.rows
    .map((row, index) => ({
      name: row[0],
      x: row[1],
      y: hasSecondCoordinate ? row[2] : index + 1,
      value: map.color ? map.color.values[index] : `cluster ${row[map.header.indexOf("cluster")]}`,
    }))
    .filter((point) => point.x !== null);
  const values = points.map((point) => point.value).filter((value) => value !== null);
  const isNumeric = values.length > 0 && values.every((value) => typeof value === "number");
  const { legend, fill } = isNumeric ? colourByNumber(values) : colourByCategory(values);
  const gaps = map.eigenvalues.map((value, mode) => [mode, Math.max(0, 1 - value)]).slice(1);
  return [
    {
      title: map.color ? `The map, coloured by ${shortenText(map.color.name, 60)}` : "The map",
      legend,
      plot: {
        inset: 6,
        x: { label: "psi_1" },
        y: { label: hasSecondCoordinate ? "psi_2" : "row" },
        marks: [drawDots(points, { x: "x", y: "y", fill, title: "name" })],
      },
    },
    {
      title: "The spectrum",
      legend: [],
      plot: {
        marginLeft: 56,
        x: { label: "mode", type: "point", ticks: undefined },
        y: { label: "1 − eigenvalue", zero: true, nice: true },
        marks: [Plot.dot(gaps, { fill: COLOURS.blue, r: 4 })],
      },
    },
  ];
}

function describePotential({ held_out, extrapolation }: PotentialResults): ChartContent[] {
  const createSeries = (getPoints: (test: HoldoutTest) => Point[]) => ({
    "random frames": getPoints(held_out),
    "highest energies": getPoints(extrapolation),
  });
  const lowest = Math.min(...held_out.true, ...extrapolation.true);
  const energies = createSeries((test) =>
    zipPoints(test.true, test.predicted).map(([x, y]) => [x - lowest, y - lowest]),
  );
  const forces = createSeries((test) =>
    zipPoints(test.true_forces.flat(), test.predicted_forces.flat()),
  );
  const charts = [describeParity("Held-out energies", "energy above the lowest / eV", energies)];
  if (Object.values(forces).some((points) => points.length > 0)) {
    charts.push(describeParity("Held-out forces", "force component / (eV/Å)", forces));
  }
  return charts;
}

export function describeCharts(command: Command, results: unknown): ChartContent[] {
  switch (command) {
    case "classify":
      return describeClassify(results as ClassifyResults);
    case "regress":
      return describeRegress(results as RegressResults);
    case "embed":
      return describeEmbed(results as EmbedResults);
    case "potential":
      return describePotential(results as PotentialResults);
  }
}
