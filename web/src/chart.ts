/** A titled Observable Plot chart that follows the width of its container. */

import * as Plot from "@observablehq/plot";
import { createElement } from "./dom.ts";

export const COLOURS = {
  blue: "var(--gw-series-1)",
  orange: "var(--gw-series-2)",
  green: "var(--gw-series-3)",
  purple: "var(--gw-series-4)",
  text: "var(--gw-text)",
  muted: "var(--gw-muted)",
};

/** A scale for numbers, from low to high, that is visible on light and dark backgrounds. */
const NUMBER_COLOURS = ["#2f7fd1", "#2fb59a", "#e3b52d", "#e0562b"];

export interface LegendEntry {
  label: string;
  colour?: string;
  shape: "dot" | "square" | "ring" | "line" | "dashed" | "gradient";
}

export interface ChartContent {
  title: string;
  legend: LegendEntry[];
  /** Height divided by width. */
  aspectRatio?: number;
  plot: Plot.PlotOptions;
}

function createLegendItem({ label, colour = "", shape }: LegendEntry): HTMLElement {
  const swatch = createElement("span", { className: `gw-swatch gw-swatch-${shape}` });
  swatch.style.color = colour;
  if (shape === "gradient") swatch.style.background = `linear-gradient(90deg, ${NUMBER_COLOURS})`;
  return createElement("li", {}, swatch, label);
}

export class Chart {
  /** Holds the SVG element, which every `draw` replaces. */
  readonly canvas = createElement("div", { className: "gw-chart-canvas" });
  readonly #title = createElement("figcaption");
  readonly #legend = createElement("ul", { className: "gw-legend" });
  readonly element = createElement(
    "figure",
    { className: "gw-chart" },
    this.#title,
    this.canvas,
    this.#legend,
  );
  #content: ChartContent | undefined;
  #plot: ReturnType<typeof Plot.plot> | undefined;
  #width = 0;

  constructor() {
    new ResizeObserver(() => {
      if (this.canvas.clientWidth !== this.#width) requestAnimationFrame(() => this.#render());
    }).observe(this.canvas);
  }

  draw(content: ChartContent): void {
    this.#content = content;
    this.#title.textContent = content.title;
    this.#legend.replaceChildren(...content.legend.map(createLegendItem));
    this.#render();
  }

  /** Return the data coordinates of a pointer event. */
  locatePointer(event: MouseEvent): [number, number] {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [
      this.#plot?.scale("x")?.invert?.(event.clientX - left),
      this.#plot?.scale("y")?.invert?.(event.clientY - top),
    ];
  }

  #render(): void {
    this.#width = this.canvas.clientWidth;
    if (!this.#content || !this.#width) return;
    const { title, aspectRatio = 0.8, plot } = this.#content;
    this.#plot = Plot.plot({
      width: this.#width,
      height: Math.round(this.#width * aspectRatio),
      marginTop: 26,
      marginRight: 16,
      marginBottom: 40,
      marginLeft: 44,
      ariaLabel: title,
      style: { fontFamily: "inherit", fontSize: "12px" },
      color: { type: "linear", range: NUMBER_COLOURS, interpolate: "lab", unknown: COLOURS.muted },
      ...plot,
      x: { labelAnchor: "center", labelArrow: "none", labelOffset: 36, ticks: 5, ...plot.x },
      y: { labelArrow: "none", grid: true, ticks: 6, ...plot.y },
    });
    this.#plot.role = "img";
    this.canvas.replaceChildren(this.#plot);
  }
}

/** Return the points [x[i], y[i]]. */
export function zipPoints(x: number[], y: number[]): [number, number][] {
  return x.map((value, index) => [value, y[index]]);
}
