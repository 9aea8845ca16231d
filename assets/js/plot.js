// Draws the figures that Python made, and keeps them the size of their place.
import { config } from "./config.js";
import { fileName } from "./dom.js";
import { state } from "./store.js";

const resizer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const [{ width, height }, { layout }] = [contentRect, /** @type {any} */ (target)];
    if (width && height && layout && (layout.width !== width || layout.height !== height)) window.Plotly.relayout(target, { width, height });
  }
});

export function drawPlot(element, { data, layout }, { width, height }) {
  resizer.observe(element);
  // Lines that were hidden in the legend stay so, until another study is opened.
  const legend = { ...layout.legend, uirevision: state.home.id };
  return window.Plotly.react(element, data, { ...layout, legend, ...(width && { width, height }) }, config.plotOptions);
}

export function downloadPlot(element, name, format) {
  const size = { width: 1100 * state.magnify, height: Math.max(element.clientHeight, 480 * state.magnify) };
  window.Plotly.downloadImage(element, { format, filename: fileName(name), ...size, scale: format === "png" ? 3 : 1 });
}

/** @returns {any} */
export const mainPlot = (name) => document.getElementById(`${name}-plot`);

/** The figure of a panel or a view. @returns {any} */
export const shownPlot = () => [...document.querySelectorAll(".figure-room .js-plotly-plot")].find((plot) => plot.checkVisibility());
