// Every file of tests in one process, so that they share a browser.

import { readdirSync } from "node:fs";

const files = readdirSync(import.meta.dirname).filter((file) => file.endsWith(".test.js"));
await Promise.all(files.map((file) => import(`./${file}`)));
