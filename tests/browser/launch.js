// Starts a browser that asks nothing of the network beyond loopback.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

import puppeteer from "puppeteer-core";

/** Puppeteer's own settings already switch off updates, telemetry and most background requests. */
const browsers = (downloads) => ({
  chromium: {
    programs: [process.env.CHROMIUM ?? "chromium"],
    options: {
      browser: "chrome",
      pipe: true,
      downloadBehavior: { policy: "allow", downloadPath: downloads },
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        // Chromium does not start as root with its sandbox.
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    },
  },
  firefox: {
    programs: process.env.FIREFOX ? [process.env.FIREFOX] : ["firefox-esr", "firefox"],
    options: {
      browser: "firefox",
      extraPrefsFirefox: {
        "network.dns.disabled": true,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "toolkit.telemetry.enabled": false,
        // This makes Firefox save to the folder that is named.
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
      },
    },
  },
});

/**
 * @param {"chromium" | "firefox"} name
 * @param {string} downloads The folder for what a page saves.
 */
export function launch(name, downloads) {
  const known = browsers(downloads)[name];
  if (!known) throw new Error(`the browser is "chromium" or "firefox", not "${name}"`);
  const { programs, options } = known;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = programs
    .flatMap((program) => folders.map((folder) => resolve(folder, program)))
    .find(existsSync);
  if (!executablePath)
    throw new Error(`${programs[0]} was not found; run scripts/install-browser, or set ${name.toUpperCase()}`);
  return puppeteer.launch({ executablePath, ...options });
}
