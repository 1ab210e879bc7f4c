// Replaces each still chart with a live one. It adds to go-echarts' options what JSON or go-echarts cannot hold.
/** @import {Axis, Chart, Geometry, Item, Panel, Plot, Range, Series, Zoom} from "./types.d.ts" */

const type = { fontSize: 12, fontFamily: getComputedStyle(document.body).fontFamily };
const font = `${type.fontSize}px ${type.fontFamily}`;
const brief = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 15 });

/** @param {string} text */
const widthOf = (text) => echarts.format.getTextRect(text, font).width;

/** @param {Element} parent @param {string} selector */
const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/**
 * Returns the pixels of an item's points. A bar's whisker moves with the bar, as ECharts closes up those that are left.
 * @param {Panel} panel @param {Series} series @param {Item} item @param {Geometry} geometry
 */
function pixels({ option, sideways, pitch }, series, { value, rest = [] }, geometry) {
  const along = Number(sideways);
  const categories = (sideways ? option.yAxis : option.xAxis)[0].data;
  const band = categories ? /** @type {number[]} */ (geometry.size?.([1, 1]) ?? [])[along] : 0;
  const bars = pitch ? geometry.currentSeriesIndices().filter((i) => option.series[i]?.type === "bar") : [];
  const aside = pitch * (bars.findIndex((i) => option.series[i].name === series.name) - (bars.length - 1) / 2);
  const numbers = [...value, ...rest];
  return Array.from({ length: numbers.length / 2 }, (_, i) => {
    const [x, y] = [numbers[2 * i], numbers[2 * i + 1]];
    const place = categories ? Math.round(x) : x; // ECharts has no place between categories
    const pixel = geometry.coord(sideways ? [y, place] : [place, y]);
    pixel[along] += (aside + x - place) * band;
    return pixel;
  });
}

/**
 * Draws one shape of an interval, a Gantt chart or a tree.
 * @param {Series} series @param {Item} item @param {number[][]} points
 */
function graphic(series, { text = "", fill = series.itemStyle.color, ink }, points) {
  if (series.form === "rules") {
    const style = { fill: "none", stroke: fill, lineWidth: series.lineStyle.width, lineDash: series.dash };
    return { type: "polyline", shape: { points }, style };
  }
  const style = { fill, fillOpacity: series.itemStyle.opacity, stroke: series.itemStyle.borderColor, lineWidth: 0.8 };
  if (series.form === "areas") return { type: "polygon", shape: { points }, style };
  const [[left, top], [right, bottom]] = points;
  const [width, height] = [Math.max(Math.abs(right - left), 0.5), Math.abs(bottom - top)];
  const fits = height > type.fontSize && width > widthOf(text) + 4;
  return {
    type: "rect", shape: { x: Math.min(left, right), y: Math.min(top, bottom), width, height }, style,
    textConfig: { position: "inside" }, textContent: { style: { text: fits ? text : "", font, fill: ink } },
  };
}

/** @param {Series} series */
const lineStyleOf = ({ lineStyle, dash }) => ({ ...lineStyle, type: dash ?? "solid" });

/** @param {Panel} panel @param {Series} series @param {number} z @param {number} room pixels for each category */
function seriesOption(panel, series, z, room) {
  const { data, form } = series;
  const lineStyle = lineStyleOf(series);
  const byAxis = panel.option.tooltip.trigger === "axis";
  // ECharts escapes a name and a formatted value, but not what a whole tooltip's formatter returns.
  const valueFormatter = (/** @type {unknown} */ _, /** @type {number} */ i) => (byAxis ? data[i].name : "");
  const tooltip = { show: !series.silent, valueFormatter };
  const label = { ...series.label, ...type, opacity: 1, formatter: (/** @type {{data: Item}} */ p) => p.data.text };
  const renderItem = (/** @type {{dataIndex: number}} */ { dataIndex: i }, /** @type {Geometry} */ geometry) =>
    graphic(series, data[i], pixels(panel, series, data[i], geometry));
  return {
    ...series, lineStyle, tooltip, z, progressive: 0, clip: true, showAllSymbol: true,
    ...(series.type === "custom" && { renderItem }),
    ...(form === "quartiles" && { boxWidth: [1, 70], layout: panel.sideways ? "vertical" : "horizontal" }),
    ...(form === "labels" && { label, labelLayout: { ...series.labelLayout, dy: -(series.lift ?? 0) } }),
    ...(form === "cells" && { label: { ...label, show: data.every(({ text }) => text && widthOf(text) < room) } }),
    ...(form === "level" && {
      markLine: { ...series.markLine, z, lineStyle, symbol: "none", precision: -1, label: { show: false } },
    }),
  };
}

/** ECharts has ticks only at the powers of ten. @param {Range} range */
function logTicks({ min, max }) {
  const decades = Math.log10(max / min);
  if (decades > 4) return null;
  const first = 10 ** Math.floor(Math.log10(decades < 0.7 ? (max - min) / 2 : min));
  if (decades >= 0.7) return [1, 2, 5].flatMap((digit) => [1, 10, 100, 1e3, 1e4].map((power) => digit * power * first));
  const step = first * ((max - min) / first > 8 ? 2 : 1);
  return Array.from({ length: 12 }, (_, i) => Number((step * (Math.ceil(min / step) + i)).toPrecision(12)));
}

/** Cuts the middle out of a name, as names often differ only at the end. @param {string} name @param {number} room */
function shorten(name, room) {
  const letters = [...name];
  const half = Math.floor((letters.length * room) / widthOf(name) / 2) - 1;
  return widthOf(name) <= room ? name : `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
}

/**
 * Gives an axis the still chart's ticks, or others over a range that the reader chose.
 * @param {Axis} axis @param {Panel["across"]} ticks @param {Range | undefined} chosen
 * @param {number} length of the axis, in pixels @param {boolean} across
 */
function axisOption(axis, ticks, chosen, length, across) {
  const [labels, room] = [new Map(chosen && !axis.data ? [] : ticks), length / ticks.length];
  let customValues = axis.data || chosen ? null : [...labels.keys()];
  if (chosen && axis.type === "log") customValues = logTicks(chosen);
  const formatter = (/** @type {string | number} */ at) =>
    labels.get(at) ?? (typeof at === "number" ? brief.format(at) : at);
  const crowded = across && axis.data && ticks.some(([, label]) => widthOf(label) + 4 > room);
  const ends = axis.data || (chosen && customValues) ? null : !chosen;
  return {
    ...axis, nameGap: 26, splitNumber: 4,
    nameTextStyle: { ...type, color: "var(--ink)", width: length, overflow: "break" },
    startValue: axis.type === "log" ? axis.min : undefined, // where bars start
    axisTick: { show: false, customValues },
    axisLabel: {
      ...axis.axisLabel, ...type, formatter, customValues, rotate: crowded ? 45 : 0,
      showMinLabel: ends, showMaxLabel: ends, hideOverlap: axis.splitLine.show,
      interval: axis.data?.length === ticks.length && room > type.fontSize ? 0 : "auto",
    },
  };
}

/**
 * Fits a y axis to the series that are not hidden, in all the panels that share it.
 * Returns nothing for its whole range.
 * @param {Chart} chart @param {Axis} axis @param {Record<string, boolean>} shown
 */
function fit({ panels }, { name, type }, shown) {
  if (!Object.values(shown).includes(false)) return undefined;
  const [to, from] = type === "log" ? [Math.log, Math.exp] : [Number, Number];
  const ends = panels.flatMap(({ option }) => (option.yAxis[0].name === name ? option.series : []))
    .flatMap((series) => (shown[series.name ?? ""] === false ? [] : (series.span ?? []))).map(to);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const margin = (high - low) / 25;
  const fromZero = low === 0 && type !== "log";
  return low < high ? { min: fromZero ? 0 : from(low - margin), max: from(high + margin) } : undefined;
}

/**
 * Returns the options of a panel that depend on its width, the legend and the zoom.
 * @param {Chart} chart @param {Panel} panel @param {number} width
 * @param {Record<string, boolean>} shown @param {Zoom} [zoom]
 */
function viewOption(chart, panel, width, shown, zoom) {
  const { xAxis: [x], yAxis: [y], series, visualMap } = panel.option;
  const right = visualMap ? 22 + Math.max(...visualMap[0].text.map(widthOf)) : 4;
  /** @type {Panel["up"]} */
  const up = panel.up.map(([at, label]) => [at, y.data ? shorten(label, width / 3) : label]);
  const plotWidth = width - right - 30 - Math.max(0, ...up.map(([, label]) => widthOf(label)));
  const room = plotWidth / Math.max(1, panel.across.length);
  const range = fit(chart, y, shown);
  const zoomed = zoom && !panel.sideways ? { min: zoom.startValue, max: zoom.endValue } : undefined;
  const across = axisOption(x, panel.across, zoomed, plotWidth, true);
  const heading = (/** @type {{value: unknown}} */ { value }) => `${x.name ?? "x"}: ${value}\n${y.name ?? ""}`;
  return {
    // Labels must not overflow the top or bottom of the bounds: on a reversed axis ECharts then shrinks the plot.
    grid: { left: 4, top: 10, right: right + 8, bottom: 8, outerBounds: { left: 0, top: 0, right, bottom: 0 } },
    xAxis: [{ ...across, axisPointer: { label: { formatter: heading } } }],
    yAxis: [axisOption({ ...y, ...range }, up, range, panel.height - 50, false)],
    legend: { show: false, selected: shown },
    // The legend's empty series make the others fade while one is pointed at.
    series: [...series.map((one, i) => seriesOption(panel, one, 2 + i, room)), ...chart.legend.series],
  };
}

/** @param {Panel} panel */
function fixedOption({ option, height, sideways }) {
  const textStyle = { ...type, color: "var(--ink)" };
  const colourBar = { min: 0, dimension: 2, hoverLink: false, itemWidth: 12, itemHeight: Math.min(200, height - 100) };
  const valueAxis = sideways ? "xAxisIndex" : "yAxisIndex";
  const drag = { [valueAxis]: false, filterMode: "none", brushStyle: { color: "#848D9740" } };
  return {
    ...option,
    tooltip: { ...option.tooltip, className: "tip", confine: true, transitionDuration: 0, textStyle },
    visualMap: option.visualMap?.map((map) => ({ ...map, ...colourBar, seriesIndex: 0 })),
    dataZoom: option.dataZoom?.map((zoom) => ({ ...zoom, preventDefaultMouseMove: false, cursorGrab: "default" })),
    // The toolbox is out of sight. It zooms to what the mouse drags across.
    toolbox: option.dataZoom && { top: -99, feature: { dataZoom: drag } },
  };
}

/** Makes the legend as tall as the lines that ECharts wraps it into. @param {Plot} plot @param {Chart} chart */
function drawLegend(plot, { legend: option }) {
  const box = plot.getDom();
  const texts = new Map(option.legend.data.map(({ name, text }) => [name, text]));
  const formatter = (/** @type {string} */ name) =>
    echarts.format.truncateText(texts.get(name) ?? name, box.clientWidth - 40, font, "…");
  const legend = { ...option.legend, formatter, inactiveBorderWidth: 0, lineStyle: { inactiveWidth: 1 }, itemGap: 10 };
  const series = option.series.map((one) => ({ ...one, lineStyle: lineStyleOf(one) }));
  plot.resize({ width: box.clientWidth, height: 1000 });
  plot.setOption({ ...option, textStyle: type, legend, series });
  const bottoms = [...box.querySelectorAll("text")].map((text) => text.getBoundingClientRect().bottom);
  plot.resize({ height: Math.max(1, Math.max(...bottoms) - box.getBoundingClientRect().top + 3) });
}

/** The wheel and one finger scroll the page. A drag, Ctrl with the wheel, and two fingers zoom. @param {Plot} plot */
function shareGestures(plot) {
  const box = plot.getDom();
  const scroll = (/** @type {Event} */ event) => /** @type {WheelEvent} */ (event).ctrlKey || event.stopPropagation();
  for (const wheel of ["wheel", "mousewheel"]) box.addEventListener(wheel, scroll, { capture: true, passive: true });
  let selecting = false;
  box.addEventListener("pointerdown", ({ pointerType }) => {
    if (selecting === (pointerType === "mouse")) return;
    selecting = !selecting;
    plot.dispatchAction({ type: "takeGlobalCursor", key: "dataZoomSelect", dataZoomSelectActive: selecting });
  }, { capture: true });
}

/** @param {Plot} plot */
const zoomOf = (plot) => /** @type {Zoom[]} */ (plot.getOption().dataZoom)[0];

/** @param {Element} figure */
function enliven(figure) {
  const chart = /** @type {Chart} */ (JSON.parse(find(figure, "script").textContent ?? ""));
  const [panels, unzoom] = [find(figure, ".panels"), find(figure, ".unzoom")];
  find(figure, ".live").hidden = false;
  find(figure, ".legend").hidden = !chart.legend.series.length;
  find(figure, ".legend span").textContent = chart.legendTitle && `${chart.legendTitle}:`;
  panels.classList.toggle("wide", chart.wide);
  panels.style.setProperty("--columns", String(chart.columns));
  const legend = echarts.init(find(figure, ".legend div"), null, { renderer: "svg", width: 1, height: 1 });
  const plots = chart.panels.map(({ title, height }) => {
    const box = Object.assign(document.createElement("div"), { className: "plot" });
    const heading = Object.assign(document.createElement("p"), { textContent: title });
    panels.appendChild(document.createElement("div")).append(heading, box);
    return echarts.init(box, null, { renderer: "svg", width: 400, height });
  });
  let [width, shown] = [0, {}];
  /** @param {number} i */
  const view = (i) =>
    viewOption(chart, chart.panels[i], plots[i].getWidth(), shown, unzoom.hidden ? undefined : zoomOf(plots[i]));
  const redraw = () => plots.forEach((plot, i) => plot.setOption(view(i)));
  function resize() {
    width = panels.clientWidth;
    drawLegend(legend, chart);
    plots.forEach((plot) => plot.resize({ width: plot.getDom().clientWidth }));
  }
  /** @param {{start: number, end: number}} zoom @param {Plot} [source] */
  function zoomAll({ start, end }, source) {
    const action = { type: "dataZoom", dataZoomIndex: 0, start, end };
    plots.forEach((plot) => plot === source || plot.dispatchAction(action, { silent: true }));
    const isWhole = end - start >= 100;
    const keepsTicks = isWhole === unzoom.hidden && chart.panels[0].option.xAxis[0].type !== "log";
    unzoom.hidden = isWhole;
    if (!keepsTicks) redraw();
  }
  resize();
  plots.forEach((plot, i) => {
    const [fixed, own] = [fixedOption(chart.panels[i]), view(i)];
    const [xAxis, yAxis] = [[...own.xAxis, ...fixed.xAxis.slice(1)], [...own.yAxis, ...fixed.yAxis.slice(1)]];
    plot.setOption({ ...fixed, ...own, xAxis, yAxis });
    plot.on("datazoom", () => zoomAll(zoomOf(plot), plot));
    if (fixed.dataZoom) shareGestures(plot);
  });
  legend.on("legendselectchanged", (event) => {
    shown = /** @type {{selected: object}} */ (event).selected;
    redraw();
  });
  for (const name of ["highlight", "downplay"]) {
    legend.on(name, (event) => plots.forEach((plot) => plot.dispatchAction(/** @type {{type: string}} */ (event))));
  }
  unzoom.addEventListener("click", () => {
    zoomAll({ start: 0, end: 100 });
    find(figure, ".frame").focus({ preventScroll: true });
  });
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (!panels.clientWidth || panels.clientWidth === width) return;
    resize();
    redraw();
  })).observe(panels);
  figure.classList.add("drawn");
}

// One chart in each task keeps the page responsive, and one that fails keeps its still picture.
async function enlivenAll() {
  for (const figure of document.querySelectorAll("figure.chart")) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    try {
      enliven(figure);
    } catch (error) {
      find(figure, ".live").hidden = true;
      reportError(error);
    }
  }
}

if ("echarts" in window) enlivenAll();
else document.querySelector("script[src]")?.addEventListener("load", enlivenAll);
