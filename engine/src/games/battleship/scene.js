// A hunt as a scene for the HTML report. A cell is one unit wide, and its centre is at (column, row).

/** @import { Frame, SceneOf, Shape } from "../scene.d.ts" */
/** @typedef {{ rows: number, cols: number, board: string, moves: number[], reveal?: "sunk" | "hit" }} Described */

const LAYER = { water: 0, ships: 1, letters: 2, shots: 3, accent: 4 };

/** How hits look under each rule. */
const HITS = {
  ship: "A disc is a hit",
  sunk: "A ring is a hit whose ship the hunter was not told, a disc is a sinking that named its ship",
  hit: "A ring is a hit, of which the hunter was told nothing more",
};

/** @type {(game: Described, cell: number) => { x: number, y: number }} */
function centre({ cols }, cell) {
  return { x: cell % cols, y: Math.floor(cell / cols) };
}

/** @type {(at: { x: number, y: number }, text: string | number, style: string, layer: number) => Shape} */
function label({ x, y }, text, style, layer) {
  // Browsers misplace text whose font is smaller than one unit, so it is set large and scaled down.
  const attributes = { transform: `translate(${x} ${y}) scale(0.02)`, class: style };
  return { tag: "text", layer, attributes, text: `${text}` };
}

/** @type {(at: { x: number, y: number }, style: string, layer: number) => Shape} */
function tile({ x, y }, style, layer) {
  return {
    tag: "rect",
    layer,
    attributes: { x: x - 0.47, y: y - 0.47, width: 0.94, height: 0.94, rx: 0.1, class: style },
  };
}

/** @type {(game: Described, cells: number[], style: string) => Shape} */
function hull(game, cells, style) {
  const bow = centre(game, cells[0]);
  const stern = centre(game, cells[cells.length - 1]);
  return {
    tag: "line",
    layer: LAYER.ships,
    attributes: { x1: bow.x, y1: bow.y, x2: stern.x, y2: stern.y, class: style },
  };
}

/** @type {(game: Described, fleet: Map<string, number[]>) => Shape[]} */
function sea(game, fleet) {
  const ships = [...fleet].flatMap(([letter, cells]) => [
    hull(game, cells, "hull"),
    ...cells.map((cell) => label(centre(game, cell), letter, "letter", LAYER.letters)),
  ]);
  return [
    ...Array.from(game.board, (_, cell) => tile(centre(game, cell), "water", LAYER.water)),
    ...Array.from({ length: game.cols }, (_, x) => label({ x, y: -0.8 }, x, "edge", LAYER.water)),
    ...Array.from({ length: game.rows }, (_, y) => label({ x: -0.8, y }, y, "edge", LAYER.water)),
    ...ships,
  ];
}

/** @type {SceneOf<Described>} */
export const sceneOf = (game, refused) => {
  /** @type {Map<string, number[]>} */
  const fleet = new Map();
  for (const [cell, letter] of [...game.board].entries()) {
    if (letter !== ".") fleet.set(letter, [...(fleet.get(letter) ?? []), cell]);
  }
  /** @type {Frame[]} */
  const frames = [
    { adds: sea(game, fleet), accent: [], scores: [0], seat: null, note: "The hunter cannot see the fleet." },
  ];
  const shot = new Set();
  let afloat = fleet.size;

  /** @type {(cell: number, number: number) => [string, Shape[]]} */
  const shoot = (cell, number) => {
    if (shot.has(cell)) return ["again", []];
    shot.add(cell);
    const at = centre(game, cell);
    const letter = game.board[cell];
    const ship = fleet.get(letter);
    if (!ship) return ["and misses", [tile(at, "splash", LAYER.water), label(at, number, "miss", LAYER.shots)]];
    const sinks = ship.every((part) => shot.has(part));
    const isNamed = !game.reveal || (game.reveal === "sunk" && sinks);
    const style = isNamed ? "hit" : "unnamed";
    /** @type {Shape[]} */
    const hit = [
      { tag: "circle", layer: LAYER.shots, attributes: { cx: at.x, cy: at.y, r: 0.38, class: style } },
      label(at, number, `on-${style}`, LAYER.shots),
    ];
    const told = isNamed ? "" : ", but is told only of a hit";
    if (!sinks) return [`and hits ${letter}${told}`, hit];
    afloat -= 1;
    const rest = afloat ? `leaving ${afloat} afloat` : "the last ship";
    return [`and sinks ${letter}, ${rest}${told}`, [hull(game, ship, "hull sunk"), ...hit]];
  };

  for (const cell of game.moves) {
    const at = centre(game, cell);
    const number = frames.length;
    const [outcome, adds] = shoot(cell, number);
    const note = `shoots cell ${cell}, (${at.y},${at.x}), ${outcome}.`;
    const scored = adds.length > 0 && fleet.has(game.board[cell]);
    frames.push({ adds, accent: [tile(at, "latest", LAYER.accent)], scores: [number], seat: 0, scored, note });
  }
  const onBoard = refused.filter((cell) => cell < game.board.length);
  return {
    box: [-1.1, -1.1, game.cols + 0.7, game.rows + 0.7],
    frames,
    refused: onBoard.map((cell) => tile(centre(game, cell), "latest refused", LAYER.accent)),
    suggest: (cells) => cells.map((cell) => tile(centre(game, cell), "better", LAYER.accent)),
    key: `Shots are numbered in order. ${HITS[game.reveal ?? "ship"]}, a letter is a part of a ship not yet hit, and a frame marks the latest shot. After a blunder, dotted green frames mark the likeliest cells.`,
  };
};
