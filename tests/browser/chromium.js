// Starts the Chromium that is on PATH, or the one that CHROMIUM names.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

import { chromium } from "playwright-core";

export function launch() {
  const name = process.env.CHROMIUM ?? "chromium";
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, name));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`${name} was not found; run scripts/install-browser, or set CHROMIUM`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
