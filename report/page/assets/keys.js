// Gives the keyboard what the pointer has in a live chart, since ECharts has no keys of its own.
/** @import {Option, Plot} from "./types.d.ts" */
/** @typedef {{plot: Plot, seriesIndex: number, dataIndex: number, name: string, x: number, words: string}} Stop */

/** @param {Element | null} box */
const plotIn = (box) => /** @type {Plot} */ (echarts.getInstanceByDom(/** @type {HTMLElement} */ (box)));

/** @param {Plot} plot */
const optionOf = (plot) => /** @type {Option} */ (/** @type {unknown} */ (plot.getOption()));

/**
 * Lists the items of a panel that have tips, in tracks. A track is a series, or a row of a heatmap.
 * @param {Plot} plot
 */
function tracksOf(plot) {
  const { series, xAxis: [across], yAxis: [up], tooltip } = optionOf(plot);
  const title = plot.getDom().previousElementSibling?.textContent;
  const isLine = [tooltip].flat()[0].trigger === "axis"; // whose items have only their values
  return series.flatMap(({ name = "", form, data }, seriesIndex) => {
    /** @type {Stop[][]} */
    const rows = [];
    data.forEach(({ name: tip, value: [x, y] }, dataIndex) => {
      if (!tip) return;
      const lines = isLine ? [`${across.name}: ${across.data?.[x] ?? x}`, `${up.name}: ${tip}`] : tip.split("\n");
      const words = [title, name, ...lines].filter(Boolean).join("; ");
      (rows[form === "cells" ? y : 0] ??= []).push({ plot, seriesIndex, dataIndex, name, x, words });
    });
    return rows.filter(Boolean).map((row) => row.sort((a, b) => a.x - b.x));
  });
}

/** Scales the zoom's window, and moves it if the stop is out of view. @param {Stop} stop @param {number} factor */
function zoom({ plot, x }, factor) {
  const { dataZoom: [now] = [], xAxis, yAxis } = optionOf(plot);
  if (!now || (factor === 1 && x >= now.startValue && x <= now.endValue)) return;
  const { type, data, ...axis } = (now.yAxisIndex ? yAxis : xAxis)[0];
  const [min, max] = data ? [0, data.length - 1] : [Number(axis.min), Number(axis.max)];
  const [to, from] = type === "log" ? [Math.log, Math.exp] : [Number, Number];
  const least = data ? 1 : Math.abs(to(x)) * 1e-12;
  const width = Math.min(to(max) - to(min), factor * Math.max(least, to(now.endValue) - to(now.startValue)));
  const start = Math.max(to(min), Math.min(to(max) - width, to(x) - width / 2));
  const percent = (/** @type {number} */ at) => (100 * (from(at) - min)) / (max - min);
  const ends = width < to(max) - to(min) ? [percent(start), percent(start + width)] : [0, 100];
  plot.dispatchAction({ type: "dataZoom", dataZoomIndex: 0, start: ends[0], end: ends[1] });
}

/** @param {Stop} stop */
function leave({ plot }) {
  plot.dispatchAction({ type: "updateAxisPointer", currTrigger: "leave" });
  plot.dispatchAction({ type: "downplay" });
}

/** Shows a stop's tip, and returns its words. @param {Stop} stop @param {Plot} legend */
function visit(stop, legend) {
  const { plot, seriesIndex, dataIndex, name } = stop;
  const [{ selected }] = /** @type {{selected: Record<string, boolean>}[]} */ (legend.getOption().legend);
  if (selected[name] === false) return `${name} is hidden.`;
  zoom(stop, 1);
  plot.getDom().scrollIntoView({ block: "nearest" });
  plot.dispatchAction({ type: "highlight", seriesIndex, dataIndex });
  plot.dispatchAction({ type: "showTip", seriesIndex, dataIndex });
  return stop.words;
}

/** @param {HTMLElement} frame @param {Element} status */
function listen(frame, status) {
  /** @type {Stop[][] | undefined} */
  let tracks;
  let [track, at] = [0, 0];
  frame.addEventListener("blur", () => tracks?.length && leave(tracks[track][at]));
  frame.addEventListener("keydown", (event) => {
    const begun = Boolean(status.textContent);
    const all = (tracks ??= [...frame.querySelectorAll(".plot")].map(plotIn).flatMap(tracksOf));
    if (!all.length || event.ctrlKey || event.metaKey || event.altKey) return;
    const [stop, legend] = [all[track][at], plotIn(frame.querySelector(".legend div"))];
    /** @param {number} step */
    function changeTrack(step) {
      track = (track + step + all.length) % all.length;
      const distances = all[track].map(({ x }) => Math.abs(x - stop.x));
      at = distances.indexOf(Math.min(...distances));
    }
    /** @type {Record<string, () => unknown>} */
    const actions = {
      ArrowRight: () => (at = Math.min(at + 1, all[track].length - 1)), ArrowLeft: () => (at = Math.max(at - 1, 0)),
      ArrowDown: () => changeTrack(1), ArrowUp: () => changeTrack(-1),
      Home: () => (at = 0), End: () => (at = all[track].length - 1),
      Enter: () => stop.name && legend.dispatchAction({ type: "legendToggleSelect", name: stop.name }),
      "+": () => zoom(stop, 0.5), "=": () => zoom(stop, 0.5), "-": () => zoom(stop, 2), 0: () => zoom(stop, Infinity),
    };
    if (event.key === "Escape") leave(stop);
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    leave(stop);
    if (begun || !event.key.startsWith("Arrow")) actions[event.key](); // the first arrow shows the first stop
    status.textContent = visit(all[track][at], legend);
  });
}

for (const figure of document.querySelectorAll("figure.chart")) {
  const [frame, status] = figure.querySelectorAll(".frame, [role=status]");
  listen(/** @type {HTMLElement} */ (frame), status);
}
