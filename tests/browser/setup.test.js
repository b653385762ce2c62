// What it takes to run the tournament again.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { downloads, stored, withPage } from "./pages.js";
import { eventually } from "./reader.js";

test("the setup names the seed and every plugin's hash, and saves the config that it shows", () =>
  withPage("dots", "#setup", async (reader) => {
    const { report } = stored("dots");
    const text = await reader.text("main");
    for (const { plugin } of report.players) assert.ok(text.includes(plugin.sha256));
    const config = await reader.text(".config");
    assert.ok(config.includes(`\nseed = ${report.seed}\n`));
    await reader.click("button", "Save the config");
    const file = join(downloads, "tournament.toml");
    await eventually(() => existsSync(file) && readFileSync(file, "utf8"), config);
  }));

test("a rescored page offers the config that was played", () =>
  withPage("rescored-shard", "", async (reader) => {
    assert.match(await reader.text(".scoring"), /adds 7%/);
    await reader.go("setup");
    assert.match(await reader.text(".config"), /^penalty_percent_per_ms = 1(\.0)?$/m);
  }));
