/** Move the teacher's ridge, and see which candidate its pseudo-labels choose. */

import * as Plot from "@observablehq/plot";
import { Chart, type ChartContent, COLOURS, zipPoints } from "../chart.ts";
import { Explorer, formatMagnitude, Slider } from "./explorer.ts";

interface TeacherView {
  shift: number;
  teacher_risk: number;
  chosen_risk: number;
  x: number[];
  y: number[];
  grid: number[];
  true_curve: number[];
  teacher_curve: number[];
  chosen_curve: number[];
  risks: {
    teacher: number[];
    chosen: number[];
    source_validation: number;
    oracle: number;
  };
}

const SHIFTS = Array.from({ length: 13 }, (_, index) => 10 ** ((index - 6) / 3));
const TRIAL_COUNT = 20;

function describeTrialChart(view: TeacherView): ChartContent {
  const drawCurve = (values: number[], options: Plot.LineOptions) =>
    Plot.line(zipPoints(view.grid, values), options);
  return {
    title: "One trial",
    legend: [
      { label: "teacher", colour: COLOURS.orange, shape: "line" },
      { label: "its choice", colour: COLOURS.blue, shape: "line" },
      { label: "truth", colour: COLOURS.text, shape: "dashed" },
      { label: "source", colour: COLOURS.muted, shape: "dot" },
    ],
    plot: {
      clip: true,
      x: { label: "x" },
      y: { label: "y", domain: [-3.5, 1.5] },
      marks: [
        Plot.rectX([0], { x1: 0.5, x2: 1, fill: COLOURS.muted, fillOpacity: 0.08 }),
        Plot.text([0.75], { x: 0.75, frameAnchor: "top", dy: 6, text: () => "most of the target" }),
        Plot.dot(zipPoints(view.x, view.y), { fill: COLOURS.muted, fillOpacity: 0.35, r: 1.5 }),
        drawCurve(view.teacher_curve, { stroke: COLOURS.orange, strokeWidth: 1.5 }),
        drawCurve(view.true_curve, { stroke: COLOURS.text, strokeDasharray: "4 4" }),
        drawCurve(view.chosen_curve, { stroke: COLOURS.blue, strokeWidth: 2.5 }),
      ],
    },
  };
}

function describeRiskChart({ shift, teacher_risk, chosen_risk, risks }: TeacherView): ChartContent {
  return {
    title: `Mean of ${TRIAL_COUNT} trials`,
    legend: [
      { label: "teacher", colour: COLOURS.orange, shape: "line" },
      { label: "its choice", colour: COLOURS.blue, shape: "line" },
      { label: "oracle", colour: COLOURS.muted, shape: "dashed" },
    ],
    plot: {
      x: {
        label: "teacher's ridge",
        type: "log",
        inset: 8,
        ticks: [0.01, 0.1, 1, 10, 100],
        tickFormat: formatMagnitude,
      },
      y: {
        label: "excess risk on the target",
        type: "log",
        domain: [0.02, 0.6],
        ticks: [0.02, 0.05, 0.1, 0.2, 0.5],
        tickFormat: formatMagnitude,
      },
      marks: [
        Plot.ruleY([risks.oracle], { stroke: COLOURS.muted, strokeDasharray: "4 4" }),
        Plot.ruleX([shift], { strokeOpacity: 0.35 }),
        Plot.line(zipPoints(SHIFTS, risks.teacher), { stroke: COLOURS.orange }),
        Plot.line(zipPoints(SHIFTS, risks.chosen), {
          stroke: COLOURS.blue,
          strokeWidth: 2.5,
        }),
        Plot.dot([[shift, teacher_risk]], { fill: COLOURS.orange, r: 4.5 }),
        Plot.dot([[shift, chosen_risk]], { fill: COLOURS.blue, r: 4.5 }),
      ],
    },
  };
}

export function mountWidget(element: HTMLElement): void {
  const requestView = () =>
    explorer.request({
      shifts: SHIFTS,
      shift_index: shiftIndex.value,
      trial_count: TRIAL_COUNT,
      trial_index: trialIndex.value,
    });
  const shared = { min: 0, step: 1, value: 0, onInput: requestView };
  const shiftIndex = new Slider({
    ...shared,
    label: "Teacher's ridge",
    max: SHIFTS.length - 1,
    format: (index) => formatMagnitude(SHIFTS[index]),
  });
  const trialIndex = new Slider({
    ...shared,
    label: "Trial shown",
    max: TRIAL_COUNT - 1,
    format: (index) => `${index + 1} of ${TRIAL_COUNT}`,
  });
  const [trialChart, riskChart] = [new Chart(), new Chart()];
  const explorer = new Explorer<TeacherView>(element, {
    functionName: "teacher_ridge.compute_view",
    controls: [shiftIndex.element, trialIndex.element],
    charts: [trialChart, riskChart],
    showResult(view) {
      trialChart.draw(describeTrialChart(view));
      riskChart.draw(describeRiskChart(view));
      return {
        "Risk of the teacher": view.teacher_risk.toFixed(3),
        "Risk of its choice": view.chosen_risk.toFixed(3),
        "Source validation": view.risks.source_validation.toFixed(3),
        Oracle: view.risks.oracle.toFixed(3),
      };
    },
  });
  requestView();
}
