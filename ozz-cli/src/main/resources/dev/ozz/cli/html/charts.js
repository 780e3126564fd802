// Draws each element that has a data-plot, with uPlot.
"use strict";

const PLOT_HEIGHT = 180;
const TONES = ["--blue", "--amber", "--green", "--violet", "--red", "--muted"];
const ROUND_SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, 86400, 604800];
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const precise = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

const tone = (name) => () => getComputedStyle(document.body).getPropertyValue(name);

function clock(seconds) {
  const whole = Math.round(seconds);
  const parts = [[Math.floor(whole / 3600), "h"], [Math.floor(whole / 60) % 60, "m"], [whole % 60, "s"]];
  return parts.filter(([count]) => count).map((part) => part.join("")).join("") || "0s";
}

function optionsFor(curves, width) {
  const scales = [...new Set(curves.map((curve) => curve.axis))];
  const look = { stroke: tone("--muted"), ticks: { show: false }, grid: { stroke: tone("--rule"), width: 1 } };
  const fromZero = { range: (plot, least, most) => [0, Math.max(1, most) * 1.05] };
  return {
    width,
    height: PLOT_HEIGHT,
    scales: { x: { time: false }, ...Object.fromEntries(scales.map((scale) => [scale, fromZero])) },
    axes: [
      { ...look, size: 28, incrs: ROUND_SECONDS, values: (plot, ticks) => ticks.map(clock) },
      ...scales.map((scale, index) => ({
        ...look,
        scale,
        size: 44,
        side: index ? 1 : 3,
        grid: { ...look.grid, show: !index },
        label: scales.length > 1 ? scale : undefined,
        labelSize: 16,
        values: (plot, ticks) => ticks.map(compact.format),
      })),
    ],
    series: [
      { label: "time", value: (plot, seconds) => (seconds === null ? "–" : clock(seconds)) },
      ...curves.map((curve, index) => ({
        label: curve.name,
        scale: curve.axis,
        stroke: tone(TONES[index % TONES.length]),
        width: 2,
        value: (plot, value) => (value === null ? "–" : precise.format(value)),
      })),
    ],
  };
}

function isZoomed(plot) {
  return plot.scales.x.min > plot.data[0][0] || plot.scales.x.max < plot.data[0].at(-1);
}

function drawCharts() {
  for (const box of document.querySelectorAll("[data-plot]")) {
    const { seconds, curves } = JSON.parse(box.dataset.plot);
    const data = [seconds, ...curves.map((curve) => curve.values)];
    if (box.plot?.series.length === data.length) {
      box.plot.setData(data, !isZoomed(box.plot));
      box.plot.setSize({ width: box.clientWidth, height: PLOT_HEIGHT });
    } else {
      box.plot?.destroy();
      box.plot = new uPlot(optionsFor(curves, box.clientWidth), data, box);
    }
  }
}

drawCharts();
addEventListener("resize", drawCharts);
document.addEventListener("refreshed", drawCharts);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
