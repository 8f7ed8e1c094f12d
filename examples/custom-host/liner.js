#!/usr/bin/env node
// A tiny host: a line editor that loads the plugins named in its arguments.
import { createInterface } from "node:readline";

const editor = createInterface({
  input: process.stdin,
  output: process.stdout,
  prompt: "liner> ",
  escapeCodeTimeout: 20,
});
for (const folder of process.argv.slice(2)) {
  (await import(`${folder}/index.js`)).default(editor);
  console.log(`loaded ${folder.split("/").at(-1)}`);
}
editor.prompt();
