// The stages of a Swiss as a table, and those of a knockout as a bracket.

import { card, fact, html, playerLink, rankedLink } from "./dom.js";
import { address, nameOf, report } from "./report.js";
import { scrolling, table } from "./table.js";
import { figure } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Fixture, Stages, Step } from "./stage-data.d.ts" */
/** @import { Column } from "./table.js" */

const RESULTS = { W: "Won", D: "Drew", L: "Lost", v: "Unfinished" };
const CLOSE = "A match is “close” if its gap is within its error.";

/**
 * The columns of the standings that the format ranks by. A phone has room for the first.
 * @returns {Column<number>[]}
 */
export function meritColumns() {
  const { stages } = report;
  if (!stages) return [];
  return stages.meritTitles.map((title, merit) => ({
    title,
    style: merit === 0 ? "merit" : "wide",
    cell: (player) => stages.merits[player][merit],
  }));
}

/** @type {(player: number) => Child[]} */
export function meritFacts(player) {
  const { stages } = report;
  return stages?.meritTitles.map((title, merit) => fact(title, stages.merits[player][merit])) ?? [];
}

export const knockoutBracket = () => report.stages?.bracket && bracketCard(report.stages, report.stages.bracket);

export const swissStages = () => report.stages && !report.stages.bracket && swissCard(report.stages);

/** @type {(player: number, step: Step) => Child} */
function stepCell(player, step) {
  if (step === null) return null;
  if (step === "bye") return html("span", { class: "step" }, "bye");
  const [result, opponent, own, theirs, remark] = step;
  const details = [`${RESULTS[result]} against ${nameOf(opponent)}`, own && `${own} to ${theirs}`, remark];
  const title = details.filter(Boolean).join(", ");
  const attributes = { class: `step ${RESULTS[result].toLowerCase()}`, href: address.games(player, opponent), title };
  return html(
    "a",
    { ...attributes, "aria-label": title },
    `${result}${report.players[opponent].disqualified ? "·DQ" : opponent + 1}`,
  );
}

/** @type {(stages: Stages) => HTMLElement} */
function swissCard({ explanation, paths }) {
  /** @type {Column<number>[]} */
  const columns = [
    { title: "Player", style: "text", cell: rankedLink },
    ...(paths.items[0] ?? []).map((_, stage) => ({
      title: `${stage + 1}`,
      cell: (/** @type {number} */ player) => stepCell(player, paths.items[player][stage]),
    })),
  ];
  const legend =
    "Each cell is a match that was won (W), drawn (D), lost (L) or is unfinished (v), against that rank, or a disqualified player (DQ).";
  const cut = paths.items.length < paths.total && ` The page has room for the first ${figure(paths.items.length)}.`;
  const rows = table("Stages", columns, [...paths.items.keys()], nameOf);
  return card("Stages", `${explanation} ${legend}${cut || ""}`, html("div", { class: "swiss" }, rows));
}

/** @type {(stages: Stages, fixture: Fixture, side: number) => HTMLElement} */
function sideRow({ seedings }, { players, winner, points }, side) {
  const player = players[side];
  if (player === null) return html("div", { class: "entrant awaited" }, "To be decided");
  const isDecided = typeof winner === "number";
  const result = winner === player ? "through" : "out";
  const fate = isDecided ? result : "";
  return html(
    "div",
    { class: `entrant ${fate}` },
    html("small", {}, `${seedings[player]}`),
    playerLink(player),
    fate === "through" && html("span", { class: "unseen" }, "won"),
    html("span", { class: "points" }, points?.[side]),
  );
}

/** @type {(stages: Stages, stage: number, fixture: Fixture) => HTMLElement} */
function fixtureBox(stages, stage, fixture) {
  const [one, other] = fixture.players;
  const title = [stages.names[stage], fixture.remark].filter(Boolean).join(" · ");
  const isPaired = one !== null && other !== null && fixture.winner !== undefined;
  const heading = isPaired ? html("a", { href: address.games(one, other) }, title) : title;
  const sides = [0, 1].map((side) => sideRow(stages, fixture, side));
  return html("div", { class: "fixture" }, html("small", {}, heading), ...sides);
}

/** @type {(stages: Stages, bracket: (Fixture | null)[][]) => HTMLElement} */
function bracketCard(stages, bracket) {
  /**
   * A fixture, between the two branches that lead to it. A bye has no branch.
   * @type {(stage: number, index: number, style: string) => Child}
   */
  function branch(stage, index, style) {
    const fixture = bracket[stage]?.[index];
    if (!fixture) return null;
    const upper = branch(stage - 1, 2 * index, "upper");
    const lower = branch(stage - 1, 2 * index + 1, "lower");
    return html("div", { class: `branch ${style}` }, upper, fixtureBox(stages, stage, fixture), lower);
  }
  const tree = html("div", { class: "bracket", "--stages": bracket.length }, branch(bracket.length - 1, 0, "last"));
  const legend = "Winners are shaded. A name has its seeding on the left, and its points per game on the right.";
  return card("Bracket", `${stages.explanation} ${legend} ${CLOSE}`, scrolling("Bracket", tree));
}

/**
 * One player's matches, stage by stage.
 * @type {(player: number) => Child}
 */
export function matchesOf(player) {
  const { stages } = report;
  const path = stages?.paths.items[player];
  if (!stages || !path) return null;
  /** @type {(cell: (step: Exclude<Step, "bye" | null>) => Child, bye?: string) => (stage: number) => Child} */
  const ofMatch = (cell, bye) => (stage) => {
    const step = path[stage];
    return Array.isArray(step) ? cell(step) : bye;
  };
  /** @type {Column<number>[]} */
  const columns = [
    { title: "Stage", style: "text", cell: (stage) => stages.names[stage] },
    { title: "Opponent", style: "text", cell: ofMatch(([, opponent]) => rankedLink(opponent), "Bye") },
    {
      title: "Result",
      cell: ofMatch(([result, opponent, own, theirs, remark]) => {
        const link = html("a", { href: address.games(player, opponent) }, RESULTS[result]);
        const details = [own && `${own} to ${theirs}`, remark].filter(Boolean);
        return html("span", { class: "qualified" }, link, ...details.map((text) => html("small", {}, ` ${text}`)));
      }),
    },
  ];
  const itsStages = [...path.keys()].filter((stage) => path[stage] !== null);
  return card("Matches", `Points are per game, with its own first. ${CLOSE}`, table("Matches", columns, itsStages));
}
