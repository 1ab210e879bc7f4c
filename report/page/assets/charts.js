// Replaces each still chart with a live one. The types mirror report/chart/echarts.go.
/**
 * @typedef {{value: number[], rest?: number[], tip?: string, text?: string, fill?: string, ink?: string}} Shape
 * @typedef {{name?: string, type: string, data: Shape[]}} Series
 * @typedef {{form: string, colour: string, opacity: number, size: number, dash?: number[], edge?: string, align: number, lift: number}} Layer
 * @typedef {{type: string, name?: string, min: number, max: number, axisLabel: object}} AxisOption
 * @typedef {{ticks: number[], names: string[], fixed: boolean}} Axis
 * @typedef {{series: Series[], tooltip: object, xAxis: AxisOption, yAxis: AxisOption}} Option
 * @typedef {{title: string, height: number, option: Option, x: Axis, y: Axis, layers: Layer[]}} Panel
 * @typedef {{columns: number, wide: boolean, panels: Panel[]}} Chart
 * @typedef {{hidden: Set<string>, picked?: string, span?: number[]}} View what the reader has switched off, points at or has zoomed to
 * @typedef {import("echarts").CustomSeriesRenderItemAPI} Geometry
 */

const fontSize = 12;
const fontFamily = getComputedStyle(document.body).fontFamily;
const font = `${fontSize}px ${fontFamily}`;
const ink = "#1F2933";
const compact = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 8 });

/** @param {string} text */
const widthOf = (text) => echarts.format.getTextRect(text, font).width;

/** @param {Shape} shape */
function pointsOf({ value, rest = [] }) {
  const points = [value];
  for (let i = 0; i < rest.length; i += 2) points.push([rest[i], rest[i + 1]]);
  return points;
}

/**
 * Returns the ECharts graphic for one shape.
 * @param {Layer} layer @param {Shape} shape @param {Geometry} geometry @param {number} opacity
 */
function graphic(layer, shape, geometry, opacity) {
  const points = pointsOf(shape).map((point) => geometry.coord(point));
  const [[x, y]] = points;
  const plain = { silent: !shape.tip, emphasisDisabled: true };
  const fill = { fill: shape.fill ?? layer.colour, fillOpacity: layer.opacity, opacity };
  switch (layer.form) {
    case "areas":
      return { ...plain, type: "polygon", shape: { points }, style: fill };
    case "labels": {
      const align = ["left", "center", "right"][2 * layer.align];
      const place = { x: x + 5 * (1 - 2 * layer.align), y: y - layer.lift, align, verticalAlign: "middle" };
      return { ...plain, type: "text", style: { text: shape.text, font, fill: layer.colour, ...place } };
    }
    case "boxes": {
      const [right, top] = points[1];
      const box = { x: Math.min(x, right), y: Math.min(y, top), width: Math.max(Math.abs(right - x), 0.5), height: Math.abs(top - y) };
      const rect = { ...plain, type: "rect", shape: box, style: { ...fill, stroke: layer.edge, lineWidth: 0.8 } };
      if (!shape.text || box.height < fontSize + 1 || box.width < widthOf(shape.text) + 4) return rect;
      return { ...rect, textConfig: { position: "inside" }, textContent: { style: { text: shape.text, font, fill: shape.ink } } };
    }
    default:
      return { ...plain, type: "polyline", shape: { points }, style: { opacity, fill: "none", stroke: layer.colour, lineWidth: layer.size, lineDash: layer.dash, lineJoin: "round" } };
  }
}

/**
 * Shows tips as text. ECharts would read a string as HTML.
 * @param {{data: Shape} | {data: Shape}[]} pointed
 */
function tooltip(pointed) {
  const tip = document.createElement("div");
  tip.className = "tip";
  tip.textContent = [pointed].flat().flatMap(({ data }) => data.tip ?? []).slice(0, 24).join("\n");
  return tip;
}

/**
 * Returns the range of y that the reader's view leaves, or nothing for the whole.
 * @param {Panel} panel @param {View} view
 */
function rangeInView(panel, view) {
  if (panel.y.fixed || (!view.hidden.size && !view.span)) return undefined;
  const [from, to] = view.span ?? [-Infinity, Infinity];
  let [low, high] = [Infinity, -Infinity];
  for (const { name, data } of panel.option.series ?? []) {
    if (view.hidden.has(name ?? "") || (!name && view.hidden.size)) continue;
    for (const [x, y] of data.flatMap(pointsOf)) {
      if (x >= from && x <= to) [low, high] = [Math.min(low, y), Math.max(high, y)];
    }
  }
  return low < high ? [low, high] : undefined;
}

/**
 * Completes an axis: with our ticks, or with ECharts' own over a range that the reader chose.
 * @param {AxisOption} option @param {Axis} axis @param {number[] | undefined} range @param {number} rotate
 */
function axisOption(option, axis, range, rotate) {
  const named = { ...option, nameGap: 26, nameTextStyle: { color: ink, fontSize, fontFamily }, splitNumber: 4 };
  const label = { ...option.axisLabel, fontSize, fontFamily, rotate, hideOverlap: !axis.fixed };
  if (range) {
    const free = { ...label, formatter: compact.format, showMinLabel: false, showMaxLabel: false };
    return { ...named, min: range[0], max: range[1], axisTick: { show: false }, axisLabel: free };
  }
  const formatter = (/** @type {number} */ at) => axis.names[axis.ticks.indexOf(at)] ?? "";
  return { ...named, axisTick: { show: false, customValues: axis.ticks }, axisLabel: { ...label, formatter, customValues: axis.ticks } };
}

/** @param {Panel} panel @param {View} view @param {number} width */
function option(panel, view, width) {
  const { x, y, option } = panel;
  const room = (width - 30 - Math.max(0, ...y.names.map(widthOf))) / (option.xAxis.max - option.xAxis.min);
  const crowded = x.fixed && x.names.some((name, i) => i > 0 && (widthOf(name) + widthOf(x.names[i - 1])) / 2 + 6 > room * (x.ticks[i] - x.ticks[i - 1]));
  const opacity = (/** @type {Series} */ { name }) => (view.picked && name && name !== view.picked ? 0.15 : 1);
  const series = (option.series ?? []).map((series, i) => ({
    ...series,
    itemStyle: { color: panel.layers[i].colour, opacity: panel.layers[i].opacity * opacity(series) },
    data: view.hidden.has(series.name ?? "") ? [] : series.data,
    z: 2 + i,
    progressive: 0,
    clip: Boolean(view.span || view.hidden.size),
    tooltip: { show: series.data.some((shape) => shape.tip) },
    renderItem: (/** @type {{dataIndex: number}} */ item, /** @type {Geometry} */ geometry) => graphic(panel.layers[i], series.data[item.dataIndex], geometry, opacity(series)),
  }));
  return {
    ...option,
    series,
    // Labels must not overflow the top or bottom of the bounds: on a reversed axis ECharts then shrinks the plot to a quarter.
    grid: { left: 8, right: 14, top: 12, bottom: 12, outerBoundsMode: "auto", outerBounds: { left: 8, right: 4, top: 0, bottom: 4 } },
    xAxis: axisOption(option.xAxis, x, view.span, crowded ? 45 : 0),
    yAxis: axisOption(option.yAxis, y, rangeInView(panel, view), 0),
    tooltip: { ...option.tooltip, formatter: tooltip, confine: true, backgroundColor: "var(--paper)", borderColor: "var(--faint)", textStyle: { color: "var(--ink)", fontFamily } },
  };
}

/**
 * Calls zoom with the span of x that the reader drags across.
 * @param {import("echarts").ECharts} plot @param {HTMLElement} frame @param {(span: number[]) => void} zoom
 */
function onDrag(plot, frame, zoom) {
  frame.addEventListener("pointerdown", (down) => {
    if (down.pointerType !== "mouse" || down.button !== 0) return;
    const left = frame.getBoundingClientRect().left;
    const selection = frame.appendChild(document.createElement("span"));
    selection.className = "selection";
    /** @param {PointerEvent} event */
    const ends = (event) => [down.clientX - left, event.clientX - left].sort((a, b) => a - b);
    const dragging = new AbortController();
    addEventListener("pointermove", (move) => {
      const [from, to] = ends(move);
      Object.assign(selection.style, { left: `${from}px`, width: `${to - from}px` });
    }, { signal: dragging.signal });
    addEventListener("pointerup", (up) => {
      dragging.abort();
      selection.remove();
      const [from, to] = ends(up);
      if (to - from > 8) zoom([from, to].map((pixel) => plot.convertFromPixel({ xAxisIndex: 0 }, pixel)));
    }, { once: true });
  });
}

/** @param {Element} parent @param {string} selector */
const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @param {Element} figure */
function enliven(figure) {
  const chart = /** @type {Chart} */ (JSON.parse(find(figure, "script").textContent ?? ""));
  const [grid, unzoom] = [find(figure, ".panels"), find(figure, ".unzoom")];
  /** @type {View} */
  const view = { hidden: new Set() };
  find(figure, ".live").hidden = false;
  grid.style.setProperty("--columns", String(chart.columns));
  grid.classList.toggle("wide", chart.wide);
  const plots = chart.panels.map((panel) => {
    const frame = grid.appendChild(document.createElement("div"));
    frame.className = "panel";
    frame.style.height = `${panel.height}px`;
    if (panel.title) frame.appendChild(document.createElement("p")).textContent = panel.title;
    const plot = echarts.init(frame.appendChild(document.createElement("div")), null, { renderer: "svg" });
    if (!panel.x.fixed) onDrag(plot, frame, zoom);
    return plot;
  });
  function draw() {
    plots.forEach((plot, i) => plot.setOption(option(chart.panels[i], view, plot.getWidth()), { notMerge: true }));
  }
  /** @param {number[]} [span] */
  function zoom(span) {
    view.span = span;
    unzoom.hidden = !span;
    draw();
  }
  unzoom.addEventListener("click", () => zoom());
  for (const key of figure.querySelectorAll(".legend button")) {
    const name = key.getAttribute("value") ?? "";
    for (const event of ["mouseenter", "mouseleave"]) {
      key.addEventListener(event, () => {
        view.picked = event === "mouseenter" && !view.hidden.has(name) ? name : undefined;
        draw();
      });
    }
    key.addEventListener("click", () => {
      view.picked = undefined;
      const shown = view.hidden.delete(name);
      if (!shown) view.hidden.add(name);
      key.setAttribute("aria-pressed", String(shown));
      draw();
    });
  }
  draw();
  figure.classList.add("drawn");
  let width = grid.clientWidth;
  new ResizeObserver(() => {
    if (grid.clientWidth === width || !grid.clientWidth) return;
    width = grid.clientWidth;
    for (const plot of plots) plot.resize();
    draw();
  }).observe(grid);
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
