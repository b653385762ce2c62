// A ladder's page: the report, kept up to date. It takes the place of the report's main.js.

import { html, tab } from "../dom.js";
import { showPage } from "../frame.js";
import { runCaveats } from "../notes.js";
import { OVERVIEW, reportFrame, VIEWS } from "../overview.js";
import { playerView } from "../player.js";
import { setReport } from "../report.js";
import { activityLine, activityView, showActivity } from "./activity.js";
import { addOwnToReplays, entrantView, refreshOwn } from "./entrant.js";
import { rankHistory } from "./history.js";
import { isReaderBusy, keepingPlace } from "./reading.js";
import { ask } from "./server.js";

/** @import { Report } from "../data.d.ts" */
/** @import { View } from "../frame.js" */
/** @import { Status } from "./data.d.ts" */

const ASK_EVERY_MS = 1000;

/**
 * Figures that have come, and wait until showing them would disturb nothing.
 * @type {Report | null}
 */
let waiting = null;
/** The status at which the figures and the entrant's state were last fetched. */
let fetched = { stamp: "", queue: "" };

function takeFigures() {
  if (waiting) setReport(waiting);
  waiting = null;
  addOwnToReplays();
}

/** @type {View["draw"]} */
function playerWithHistory(route, signal) {
  const [facts, ...rest] = playerView(route);
  return [facts, rankHistory(route, signal), ...rest];
}

// This listener comes before the page's own, so that each new view has the latest figures.
addEventListener("hashchange", takeFigures);
const page = showPage({
  views: new Map([
    ...VIEWS,
    ["player", { tab: "standings", draw: playerWithHistory }],
    ["activity", { tab: "activity", draw: activityView }],
    ["submit", { tab: "submit", draw: entrantView }],
  ]),
  home: OVERVIEW,
  frame: () => reportFrame(tab("activity", "Activity"), tab("submit", "Submit")),
  banner: () => html("div", { class: "view banner" }, activityLine(), runCaveats()),
});

async function update() {
  /** @type {Status} */
  const status = await (await ask("status")).json();
  showActivity(status);
  const now = { stamp: status.stamp, queue: JSON.stringify([status.queued, status.queue]) };
  if (now.stamp !== fetched.stamp) waiting = await (await ask("page")).json();
  if (now.stamp !== fetched.stamp || now.queue !== fetched.queue) await refreshOwn(status);
  const isFirst = fetched.stamp === "";
  fetched = now;
  // A replay is drawn again only once, for the entrant's output, which the page did not come with.
  const allowsRedraw = isFirst || !page.view().isStill;
  if (waiting && allowsRedraw && !isReaderBusy()) {
    takeFigures();
    keepingPlace(page.redraw);
  }
}

async function keepUpdating() {
  if (!document.hidden) await update().catch(() => showActivity(null));
  setTimeout(keepUpdating, ASK_EVERY_MS);
}
keepUpdating();
