// The host compiles JSX only outside node_modules, so an installed plugin must bring it compiled.
// solid-js and @opentui/solid stay imports: with a copy of its own, the widget would draw once and freeze.
import { mkdirSync, writeFileSync } from "node:fs";
import { transformFileSync } from "@babel/core";

const presets = [
  ["babel-preset-solid", { moduleName: "@opentui/solid", generate: "universal" }],
  "@babel/preset-typescript",
];
mkdirSync("dist", { recursive: true });
writeFileSync("dist/tui.js", transformFileSync("src/tui.tsx", { presets }).code);
