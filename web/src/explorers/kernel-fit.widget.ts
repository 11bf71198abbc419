/** Move gamma and lambda on a kernel ridge regression. */

import * as Plot from "@observablehq/plot";
import { Chart, type ChartContent, COLOURS, zipPoints } from "../chart.ts";
import { createButton } from "../dom.ts";
import { Explorer, formatMagnitude, Slider } from "./explorer.ts";

interface KernelFit {
  gamma: number;
  lam: number;
  lengths: number[];
  energies: number[];
  grid: number[];
  true_curve: number[];
  fitted_curve: number[];
  training_rmse: number;
  leave_one_out_rmse: number;
  true_rmse: number;
  noise: number;
  errors: { lambdas: number[]; training: number[]; leave_one_out: number[] };
}

const MAX_PLOTTED_RMSE = 2;

function describeFitChart(fit: KernelFit): ChartContent {
  return {
    title: "The fit",
    legend: [
      { label: "samples", colour: COLOURS.text, shape: "dot" },
      { label: "fit", colour: COLOURS.blue, shape: "line" },
      { label: "true curve", colour: COLOURS.muted, shape: "dashed" },
    ],
    plot: {
      clip: true,
      x: { label: "bond length / Å" },
      y: { label: "energy / eV", domain: [-1, 6] },
      marks: [
        Plot.line(zipPoints(fit.grid, fit.true_curve), {
          stroke: COLOURS.muted,
          strokeDasharray: "4 4",
        }),
        Plot.line(zipPoints(fit.grid, fit.fitted_curve), {
          stroke: COLOURS.blue,
          strokeWidth: 2.5,
        }),
        Plot.dot(zipPoints(fit.lengths, fit.energies), { fill: COLOURS.text, r: 2.5 }),
      ],
    },
  };
}

function describeErrorChart(fit: KernelFit): ChartContent {
  const { lambdas, training, leave_one_out } = fit.errors;
  return {
    title: `Errors at γ = ${formatMagnitude(fit.gamma)}`,
    legend: [
      { label: "training", colour: COLOURS.green, shape: "line" },
      { label: "leave-one-out", colour: COLOURS.orange, shape: "line" },
      { label: "noise", colour: COLOURS.muted, shape: "dashed" },
    ],
    plot: {
      x: {
        label: "λ",
        type: "log",
        ticks: [1e-8, 1e-6, 1e-4, 1e-2, 1],
        tickFormat: formatMagnitude,
      },
      y: { label: "RMSE / eV", domain: [0, MAX_PLOTTED_RMSE] },
      marks: [
        Plot.ruleY([fit.noise], { stroke: COLOURS.muted, strokeDasharray: "4 4" }),
        Plot.ruleX([fit.lam], { strokeOpacity: 0.35 }),
        Plot.line(zipPoints(lambdas, training), { stroke: COLOURS.green, strokeWidth: 2 }),
        Plot.line(zipPoints(lambdas, leave_one_out), {
          stroke: COLOURS.orange,
          strokeWidth: 2,
          clip: true,
        }),
        Plot.dot([[fit.lam, fit.training_rmse]], { fill: COLOURS.green, r: 4.5 }),
        Plot.dot([[fit.lam, fit.leave_one_out_rmse]], { fill: COLOURS.orange, r: 4.5, clip: true }),
      ],
    },
  };
}

export function mountWidget(element: HTMLElement): void {
  let seed = 0;
  const requestFit = () =>
    explorer.request({ gamma: 10 ** logGamma.value, lam: 10 ** logLambda.value, seed });
  const shared = {
    step: 0.25,
    format: (exponent: number) => formatMagnitude(10 ** exponent),
    onInput: requestFit,
  };
  const logGamma = new Slider({ ...shared, label: "γ, in Å⁻²", min: -2, max: 3, value: 1 });
  const logLambda = new Slider({ ...shared, label: "Penalty λ", min: -8, max: 1, value: -3 });
  const resample = createButton("New samples", () => {
    seed += 1;
    requestFit();
  });
  const [fitChart, errorChart] = [new Chart(), new Chart()];
  const explorer = new Explorer<KernelFit>(element, {
    functionName: "kernel_fit.compute_fit",
    controls: [logGamma.element, logLambda.element, resample],
    charts: [fitChart, errorChart],
    showResult(fit) {
      fitChart.draw(describeFitChart(fit));
      errorChart.draw(describeErrorChart(fit));
      return {
        "Training RMSE": `${fit.training_rmse.toFixed(2)} eV`,
        "Leave-one-out RMSE": `${fit.leave_one_out_rmse.toFixed(2)} eV`,
        "RMSE from the true curve": `${fit.true_rmse.toFixed(2)} eV`,
      };
    },
  });
  requestFit();
}
