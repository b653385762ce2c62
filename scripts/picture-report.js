// For scripts/picture-report: photographs the two reports in the named folder, and joins the pictures as report.png.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { launch } from "../tests/browser/launch.js";
import { Reader } from "../tests/browser/reader.js";

const [HEIGHT, GAP] = [1036, 16];
const VIEWS = [
  { name: "dots", hash: "", width: 1080, colorScheme: "light" },
  { name: "battleship", hash: "#game=2&move=30", width: 420, colorScheme: "dark" },
];

const folder = process.argv[2];
const browser = await launch("chromium", folder);
const images = [];
for (const { name, hash, width, colorScheme } of VIEWS) {
  const page = await browser.newPage();
  await page.setViewport({ width, height: HEIGHT });
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: colorScheme }]);
  await page.goto(pathToFileURL(join(folder, `${name}.html`)).href + hash);
  await new Reader(page).settle();
  const picture = await page.screenshot({ encoding: "base64" });
  images.push(`<img style="border-radius: 12px" src="data:image/png;base64,${picture}">`);
}
const width = VIEWS.reduce((sum, view) => sum + GAP + view.width, -GAP);
const sheet = await browser.newPage();
await sheet.setViewport({ width, height: HEIGHT });
await sheet.setContent(`<body style="margin: 0; display: flex; gap: ${GAP}px">${images.join("")}`);
await sheet.screenshot({ path: join(folder, "report.png"), omitBackground: true });
await browser.close();
