// What the scripts read of the JSON that report/chart/echarts.go writes.
export type { ECharts as Plot, CustomSeriesRenderItemAPI as Geometry } from "echarts";

export type Chart = {
  legendTitle: string; columns: number; wide: boolean; panels: Panel[];
  legend: { legend: { data: { name: string; text: string }[] }; series: Series[] };
};

export type Panel = {
  title: string; height: number; option: Option; sideways: boolean; pitch: number;
  across: [string | number, string][]; up: [string | number, string][];
};

export type Option = {
  series: Series[]; xAxis: Axis[]; yAxis: Axis[]; tooltip: { trigger: string };
  dataZoom?: Zoom[]; visualMap?: { text: string[] }[];
};

export type Axis = {
  type: string; name?: string; min?: number; max?: number; data?: string[];
  axisLabel: object; splitLine: { show: boolean };
};

export type Series = {
  name?: string; type: string; form: string; silent: boolean; data: Item[];
  itemStyle: { color: string; opacity: number; borderColor?: string }; lineStyle: { width: number };
  label?: object; labelLayout?: object; markLine?: object; dash?: number[]; lift?: number; span?: number[];
};

export type Item = { name?: string; value: number[]; rest?: number[]; text?: string; fill?: string; ink?: string };

// Start and end are percentages of the axis.
export type Zoom = { start: number; end: number; startValue: number; endValue: number; yAxisIndex?: string };

export type Range = { min: number; max: number };
