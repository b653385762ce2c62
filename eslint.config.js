import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "tests/fixtures/release-*/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and fault details must stay text; build elements with `html` and `svg`.",
        })),
      ],
    },
  },
  { files: ["engine/src/views/report/html/script/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["plugins/examples/javascript/**/*.js", "tests/fixtures/kits/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
    // The kit's empty methods show what a strategy's own are given.
    rules: { "no-unused-vars": ["error", { argsIgnorePattern: "^_" }] },
  },
  // These run in Node, and hand some of their functions to the browser.
  {
    files: ["tests/browser/*.js", "scripts/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
