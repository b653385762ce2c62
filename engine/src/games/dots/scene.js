// A game of Dots as a scene for the HTML report. Neighbouring dots are one unit apart.

/** @import { Frame, SceneOf, Shape } from "../scene.d.ts" */
/** @typedef {{ rows: number, cols: number, opening: number, moves: number[] }} Described */
/** @typedef {{ x1: number, y1: number, x2: number, y2: number }} Ends */

const LAYER = { squares: 0, lines: 1, accent: 2, dots: 3 };

/** @type {(game: Described, line: number) => Ends} */
function endsOf({ rows, cols }, line) {
  // The lines across are numbered first, and then the lines down.
  const linesAcross = rows * (cols - 1);
  const isAcross = line < linesAcross;
  const index = isAcross ? line : line - linesAcross;
  const perRow = isAcross ? cols - 1 : cols;
  const x1 = index % perRow;
  const y1 = Math.floor(index / perRow);
  return isAcross ? { x1, y1, x2: x1 + 1, y2: y1 } : { x1, y1, x2: x1, y2: y1 + 1 };
}

/**
 * The top left corner of each square beside a line.
 * @type {(game: Described, ends: Ends) => { x: number, y: number }[]}
 */
function squaresBeside({ rows, cols }, { x1: x, y1: y, y2 }) {
  const corners = [{ x, y }, y === y2 ? { x, y: y - 1 } : { x: x - 1, y }];
  return corners.filter(({ x, y }) => x >= 0 && y >= 0 && x < cols - 1 && y < rows - 1);
}

/** @type {(ends: Ends, style: string, layer: number) => Shape} */
function stroke(ends, style, layer) {
  return { tag: "line", layer, attributes: { ...ends, class: style } };
}

/** @type {(corner: { x: number, y: number }, style: string) => Shape} */
function square(corner, style) {
  return {
    tag: "rect",
    layer: LAYER.squares,
    attributes: { ...corner, width: 1, height: 1, class: `square ${style}` },
  };
}

/**
 * A square with its owner's emblem: a disc for seat 0, and a hollow diamond for seat 1.
 * @type {(corner: { x: number, y: number }, seat: number) => Shape[]}
 */
function owned({ x, y }, seat) {
  const emblem = seat === 0 ? "m-.15 0a.15 .15 0 1 0 .3 0a.15 .15 0 1 0-.3 0" : "m0-.18l.18 .18-.18 .18-.18-.18z";
  return [
    square({ x, y }, `seat-${seat}`),
    {
      tag: "path",
      layer: LAYER.lines,
      attributes: { d: `M${x + 0.5} ${y + 0.5}${emblem}`, class: `owner seat-${seat}` },
    },
  ];
}

/** @type {(game: Described) => Shape} */
function allDots({ rows, cols }) {
  // A dot is a very short line, since Firefox prints lines of no length as streaks.
  const d = Array.from({ length: rows }, (_, y) => `M0 ${y}h.001${"m.999 0h.001".repeat(cols - 1)}`).join("");
  return { tag: "path", layer: LAYER.dots, attributes: { d, class: "dots" } };
}

/**
 * The numbers of the rows and columns, and the margin that they need. A large board has fewer and larger ones.
 * @type {(game: Described) => { labels: Shape[], margin: number }}
 */
function coordinates({ rows, cols }) {
  const zoom = Math.max(rows, cols) / 10;
  const stride = [1, 2, 5, 10].find((step) => step >= zoom / 1.5) ?? 20;
  const offset = 0.14 + 0.32 * zoom;
  /** @type {(x: number, y: number, number: number) => Shape} */
  const label = (x, y, number) => ({
    tag: "text",
    layer: LAYER.dots,
    // Browsers misplace text whose font is smaller than one unit, so it is set large and scaled down.
    attributes: { transform: `translate(${x} ${y}) scale(${0.02 * zoom})`, class: "edge" },
    text: `${number}`,
  });
  const numbers = (/** @type {number} */ count) => [...Array(count).keys()].filter((number) => number % stride === 0);
  const labels = [...numbers(cols).map((x) => label(x, -offset, x)), ...numbers(rows).map((y) => label(-offset, y, y))];
  return { labels, margin: offset + 0.32 * zoom };
}

/**
 * An illegal turn: the lines that were in order, and then the one at fault, with a ring, if it is on the board.
 * @type {(game: Described, turn: number[], seat: number) => Shape[]}
 */
function refusedTurn(game, turn, seat) {
  const { rows, cols } = game;
  const legal = turn.slice(0, -1).map((line) => stroke(endsOf(game, line), `line tried seat-${seat}`, LAYER.accent));
  const lineCount = rows * (cols - 1) + cols * (rows - 1);
  const atFault = turn.at(-1);
  if (atFault === undefined || atFault >= lineCount) return legal;
  const ends = endsOf(game, atFault);
  const ring = { cx: (ends.x1 + ends.x2) / 2, cy: (ends.y1 + ends.y2) / 2, r: 0.26, class: "ring" };
  return [
    ...legal,
    stroke(ends, "line refused", LAYER.accent),
    { tag: "circle", layer: LAYER.accent, attributes: ring },
  ];
}

/** @type {SceneOf<Described>} */
export const sceneOf = (game, refused) => {
  const { rows, cols, opening, moves } = game;
  const sides = new Uint8Array(rows * cols);
  /** Draws a line, and returns the squares that it completes. */
  const draw = (/** @type {Ends} */ ends) => {
    const beside = squaresBeside(game, ends);
    for (const { x, y } of beside) sides[y * cols + x] += 1;
    return beside.filter(({ x, y }) => sides[y * cols + x] === 4);
  };

  const given = moves.slice(0, opening).map((line) => endsOf(game, line));
  const nobodys = given.flatMap(draw).map((corner) => square(corner, "nobodys"));
  const { labels, margin } = coordinates(game);
  const adds = [
    allDots(game),
    ...labels,
    ...nobodys,
    ...given.map((ends) => stroke(ends, "line opening", LAYER.lines)),
  ];
  const start = opening === 0 ? "The board is empty." : "The opening is drawn for both players.";
  const scores = [0, 0];
  /** @type {Frame[]} */
  const frames = [{ adds, accent: [], scores: [...scores], seat: null, note: start }];

  let seat = 0;
  for (const line of moves.slice(opening)) {
    const ends = endsOf(game, line);
    const taken = draw(ends);
    scores[seat] += taken.length;
    const gain = ["", ", and takes a square", ", and takes two squares"][taken.length];
    frames.push({
      adds: [stroke(ends, "line", LAYER.lines), ...taken.flatMap((corner) => owned(corner, seat))],
      accent: [stroke(ends, `line latest seat-${seat}`, LAYER.accent)],
      scores: [...scores],
      seat,
      scored: taken.length > 0,
      note: `draws line ${line}, (${ends.y1},${ends.x1})–(${ends.y2},${ends.x2})${gain}.`,
    });
    if (taken.length === 0) seat = 1 - seat;
  }

  const key =
    "A square bears its owner’s emblem. The thick line is the latest, and thin ones are the opening. After a blunder, dotted green lines were better. A dot is named (row,column).";
  const refusal = " In the refused turn, the line at fault is red and ringed, and dashed lines were legal.";
  return {
    box: [-margin, -margin, cols - 0.7 + margin, rows - 0.7 + margin],
    frames,
    refused: refusedTurn(game, refused, seat),
    suggest: (lines) => lines.map((line) => stroke(endsOf(game, line), "line better", LAYER.accent)),
    key: refused.length > 0 ? key + refusal : key,
  };
};
