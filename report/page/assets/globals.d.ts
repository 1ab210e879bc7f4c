// The page loads ECharts as a classic script.
declare const echarts: typeof import("echarts");
