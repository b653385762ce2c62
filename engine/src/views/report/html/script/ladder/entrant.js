// An entrant's own view: its token, the upload, and what only it may see.

import { button, card, gameLink, html } from "../dom.js";
import { replays } from "../report.js";
import { capitalised, counted } from "../words.js";
import { keepingPlace } from "./reading.js";
import { ask, dateAndTime, reasonOf, Refusal } from "./server.js";

/** @import { Child } from "../dom.js" */
/** @import { Own, Status, Version } from "./data.d.ts" */

/** The token lasts as long as the tab. Ladders under different paths of one site each have their own. */
const TOKEN_KEY = `ringside token ${location.pathname}`;
const UNAUTHORIZED = 401;

let token = "";
/** @type {Own | null} */
let own = null;
/** @type {Status | null} */
let limits = null;

const top = html("div");
const details = html("div", { class: "view" });
const message = html("p", { role: "status" });

/** @type {(text: string, isBad?: boolean) => void} */
function say(text, isBad = false) {
  message.className = isBad ? "bad" : "";
  message.replaceChildren(text && `${capitalised(text)}.`);
}

/** @type {(text: string) => void} */
function setToken(text) {
  token = text;
  own = null;
  try {
    sessionStorage.setItem(TOKEN_KEY, text);
  } catch {
    // A browser that allows no storage asks for the token again after a reload.
  }
}

/** @type {(fields: Child[], label: string, action: () => Promise<void>) => HTMLElement} */
function form(fields, label, action) {
  const submit = html("button", {}, label);
  const element = html("form", { class: "choices" }, ...fields, submit);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    await action().catch((error) => say(reasonOf(error), true));
    submit.disabled = false;
  });
  return element;
}

function signInCard() {
  const field = html("input", { type: "password", required: "", pattern: "\\s*[!-~]+\\s*", "aria-label": "Token" });
  const signIn = async () => {
    say("");
    setToken(field.value.trim());
    await refreshOwn();
  };
  return card("Sign in", "Paste the token that the organiser sent you.", form([field], "Sign in", signIn), message);
}

/** @type {(entrant: string) => HTMLElement} */
function uploadCard(entrant) {
  const field = html("input", { type: "file", required: "", "aria-label": "File" });
  const upload = async () => {
    const [body] = field.files ?? [];
    if (limits && body.size > limits.upload_mb * 2 ** 20)
      return say(`an upload is limited to ${limits.upload_mb} MB`, true);
    say("uploading");
    const response = await ask(`submit?${new URLSearchParams({ file: body.name })}`, { token, body });
    const answer = await response.json();
    // A browser refuses to send a chosen file again once it has changed.
    field.value = "";
    say(answer.new ? `version ${answer.version} is stored` : `that is version ${answer.version} again`);
    await refreshOwn();
  };
  const signOut = () => {
    setToken("");
    location.reload();
  };
  const rate = limits
    ? ` Up to ${limits.upload_mb} MB, and ${counted(limits.uploads_per_hour, "upload")} an hour.`
    : "";
  const target = new URL("api/submit?file=bot.py", location.href);
  return card(
    html("span", {}, "Upload as ", html("bdi", {}, entrant)),
    `A source file, a library, a jar, or a zip of a folder.${rate} Until it has passed its check, your last version plays on.`,
    form([field], "Upload", upload),
    message,
    html("pre", {}, `curl -H "Authorization: Bearer $TOKEN" --data-binary @bot.py '${target}'`),
    button("Sign out", signOut),
  );
}

/** @type {(version: Version) => Promise<void>} */
async function download({ version }) {
  const answer = await ask(`file?version=${version}`, { token });
  const href = URL.createObjectURL(await answer.blob());
  const fileName = answer.headers.get("Content-Disposition")?.split("=")[1];
  html("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(entry: Version) => HTMLElement} */
function versionEntry(entry) {
  const { version, file, received, state, build_log: log, checks } = entry;
  const hasFailed = ["rejected", "disqualified", "suspended"].includes(state);
  const heading = html(
    "div",
    {},
    html("b", {}, `Version ${version}`),
    html("span", { class: hasFailed ? "tag" : "tag plain" }, state),
    html("code", {}, file),
    html("small", {}, dateAndTime(received)),
    button("Download", () => download(entry).catch((error) => say(reasonOf(error), true)), {
      "aria-label": `Download version ${version}`,
    }),
  );
  const lines = checks.map(({ check, passed, finding }) => `${passed ? "ok  " : "FAIL"}  ${check}: ${finding}`);
  const texts = [lines.join("\n"), log && `The compiler printed:\n${log}`];
  return html("div", { class: "entry" }, heading, ...texts.map((text) => text && html("pre", {}, text)));
}

/** @type {(own: Own) => Child[]} */
function detailCards({ versions, faults, practice }) {
  const faultEntries = faults.map(({ player, kind, count, detail }) => {
    const heading = html(
      "div",
      {},
      html("bdi", {}, player),
      html("span", { class: "tag" }, kind),
      counted(count, "game"),
    );
    return html("div", { class: "entry" }, heading, html("pre", {}, detail));
  });
  const links = practice.map(({ game, fault }) =>
    html("span", {}, gameLink(game, `game ${game}${fault ? ", forfeited" : ""}`)),
  );
  const secret =
    "These games count, so numbers and whatever your player printed are left out. A practice game hides nothing.";
  return [
    faults.length > 0 && card("Your faults", secret, ...faultEntries),
    links.length > 0 &&
      card(
        "Your output",
        "The replays of these practice games show you, and nobody else, what your player printed and why it failed.",
        html("div", { class: "choices" }, ...links),
      ),
    card("Your versions", versions.length === 0 && "You have none yet.", ...versions.map(versionEntry)),
  ];
}

/** Puts the entrant's output and reasons into the replays, which come without them. */
export function addOwnToReplays() {
  for (const { game, output, fault } of own?.practice ?? []) {
    const replay = replays.get(game);
    if (!replay) continue;
    const others = (replay.output ?? []).filter(({ seat }) => seat !== output[0]?.seat);
    replay.output = [...others, ...output];
    if (replay.fault) Object.assign(replay.fault, fault);
  }
}

function showDetails() {
  details.replaceChildren(...(own ? detailCards(own) : []).filter((part) => part instanceof Node));
}

/**
 * Asks for the entrant's state again, if it has given a token.
 * @type {(status?: Status) => Promise<void>}
 */
export async function refreshOwn(status) {
  limits = status ?? limits;
  if (!token) return;
  const earlier = own;
  try {
    own = await (await ask("me", { token })).json();
  } catch (error) {
    const isUnknownToken = error instanceof Refusal && error.status === UNAUTHORIZED;
    if (!isUnknownToken) throw error;
    setToken("");
    say("the ladder does not know that token; ask the organiser for a new one", true);
  }
  addOwnToReplays();
  if (!own || own.entrant !== earlier?.entrant) top.replaceChildren(own ? uploadCard(own.entrant) : signInCard());
  if (JSON.stringify(own) !== JSON.stringify(earlier)) keepingPlace(showDetails);
}

export function entrantView() {
  showDetails();
  return [top, details];
}

try {
  token = sessionStorage.getItem(TOKEN_KEY) ?? "";
} catch {
  // There is no storage, and so no token yet.
}
top.append(signInCard());
