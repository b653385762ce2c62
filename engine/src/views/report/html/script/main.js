// The report's page.

import { tab } from "./dom.js";
import { showPage } from "./frame.js";
import { runCaveats } from "./notes.js";
import { OVERVIEW, reportFrame, VIEWS } from "./overview.js";
import { setupView } from "./setup.js";

showPage({
  views: new Map([...VIEWS, ["setup", { tab: "setup", draw: setupView }]]),
  home: OVERVIEW,
  frame: () => reportFrame(tab("setup", "Setup")),
  banner: runCaveats,
});
