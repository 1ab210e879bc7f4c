import js from "@eslint/js";

export default [
  { ignores: ["report/page/echarts"] },
  js.configs.recommended,
  // tsc knows the browser's globals.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
