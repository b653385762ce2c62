// Ringside's kit for Node.js. It speaks the line protocol and keeps the board, so a strategy only chooses its moves.
//
// Extend `DotsStrategy` or `Hunter`, write `choose`, and pass the class to `run`. A `Hider` has `hide` instead, and one
// `run` may take classes of both roles. What you print is kept as output.
"use strict";

const fs = require("node:fs");

// Standard output is for the host alone, so from here on whatever is printed goes to standard error.
Object.defineProperty(process, "stdout", { get: () => process.stderr });
globalThis.console = new console.Console(process.stderr);

const UNNAMED = -3;
const UNKNOWN = -2;
const MISS = -1;
// The host takes a longer silence for a single call that hangs.
const LONGEST_MESSAGE_MS = 20;

/** @typedef {Record<string, string>} Fields */
/** @typedef {{ value: number, min: number, max: number, integer?: boolean, about?: string }} Param */
/** @typedef {typeof DotsStrategy | typeof Hunter | typeof Hider} StrategyClass */

/** A game of Dots. Lines are numbered horizontals first, and squares in reading order. */
class Board {
  /** @param {Fields} rules */
  constructor(rules) {
    /** In dots. */
    this.rows = Number(rules.rows);
    this.cols = Number(rules.cols);
    const across = this.rows * (this.cols - 1);
    /** The lines not yet drawn, in order. */
    this.free = Array.from({ length: across + (this.rows - 1) * this.cols }, (_, line) => line);
    /** @type {number[]} For each square, how many of its sides are drawn. */
    this.sides = Array((this.rows - 1) * (this.cols - 1)).fill(0);
    /** @type {number[][]} For each line, its one or two squares. */
    this.beside = this.free.map(() => []);
    /** @type {number[]} */
    this.history = [];
    this.mySquares = 0;
    this.theirSquares = 0;
    this.sides.forEach((_, square) => {
      const left = across + square + Math.floor(square / (this.cols - 1));
      for (const line of [square, square + this.cols - 1, left, left + 1]) this.beside[line].push(square);
    });
  }

  /** How many squares a free line would complete. @param {number} line */
  completes(line) {
    return this.beside[line].filter((square) => this.sides[square] === 3).length;
  }

  /** Whether a free line would be no square's third or fourth side. @param {number} line */
  isSafe(line) {
    return this.beside[line].every((square) => this.sides[square] < 2);
  }
}

/** Draws a free line, and returns how many squares it completes. @param {Board} board @param {number} line */
function draw(board, line) {
  const completed = board.completes(line);
  board.free.splice(board.free.indexOf(line), 1);
  board.history.push(line);
  for (const square of board.beside[line]) board.sides[square]++;
  return completed;
}

/** A game of Battleship as the hunter sees it. A cell is `row * cols + col`, and a ship is its index in the fleet. */
class Sea {
  #unhit;
  /** @type {Map<number, number[][]>} Under "sunk", the ways in which each sunk ship can have lain. */
  #sunk = new Map();

  /** @param {Fields} rules */
  constructor(rules) {
    this.rows = Number(rules.rows);
    this.cols = Number(rules.cols);
    this.diagonal = rules.diagonal === "1";
    this.lengths = rules.lengths.split(",").map(Number);
    this.letters = rules.letters;
    /** Which shots name their ship: "ship", "sunk" or "hit". */
    this.reveal = rules.reveal ?? "ship";
    /** @type {number[]} For each cell: UNKNOWN, MISS, the ship that was hit, or UNNAMED if that is not known. */
    this.marks = Array(this.rows * this.cols).fill(UNKNOWN);
    /** For each ship. Where hits are unnamed, it has none until it is known to have sunk. */
    this.hits = this.lengths.map(() => 0);
    /** @type {number | undefined} */
    this.lastShot = undefined;
    this.#unhit = this.lengths.reduce((sum, length) => sum + length);
  }

  unknownCells() {
    return [...this.marks.keys()].filter((cell) => this.marks[cell] === UNKNOWN);
  }

  /** The ships that are not known to have sunk. */
  afloat() {
    return [...this.lengths.keys()].filter((ship) => this.hits[ship] < this.lengths[ship]);
  }

  /** The hits that may belong to a ship afloat. */
  openHits() {
    const openMarks = this.#unhit > 0 ? [UNNAMED, ...this.afloat()] : [];
    return [...this.marks.keys()].filter((cell) => openMarks.includes(this.marks[cell]));
  }

  /**
   * The cells of each way that the ship can still lie: over all of its hits, and over no miss or other ship.
   * @param {number} ship
   */
  placements(ship) {
    const ways = this.#sunk.get(ship) ?? this.#ways(ship).all.filter((cells) => this.#fits(ship, cells));
    return ways.map((cells) => [...cells]);
  }

  /** The ways that cover the cell, among the placements of each ship afloat. @param {number} cell */
  placementsOver(cell) {
    const over = (/** @type {number} */ ship) => this.#ways(ship).over[cell].filter((cells) => this.#fits(ship, cells));
    return this.afloat().flatMap((ship) => over(ship).map((cells) => [...cells]));
  }

  /** Takes in the answer to a shot. The kit calls this. @param {number} news */
  hear(news) {
    const cell = news & 0xffff;
    this.lastShot = cell;
    if (this.marks[cell] !== UNKNOWN) return;
    const named = (news >> 16) & 0xff;
    const ship = named === 0xff ? UNNAMED : named - 1;
    this.marks[cell] = ship;
    if (ship === MISS) return;
    if (this.reveal === "ship") this.hits[ship]++;
    else if (ship !== UNNAMED) this.#sink(ship, cell);
    if (--this.#unhit === 0) Object.assign(this.hits, this.lengths);
  }

  /** @param {number} ship */
  #ways(ship) {
    return waysInEmptySea(this.rows, this.cols, this.diagonal, this.lengths[ship]);
  }

  /** @param {number} ship @param {number[]} cells */
  #fits(ship, cells) {
    let hits = 0;
    for (const cell of cells) {
      if (this.marks[cell] === ship || this.marks[cell] === UNNAMED) hits++;
      else if (this.marks[cell] !== UNKNOWN) return false;
    }
    return this.reveal === "ship" ? hits === this.hits[ship] : this.reveal === "hit" || hits < cells.length;
  }

  /** @param {number} ship @param {number} cell */
  #sink(ship, cell) {
    this.hits[ship] = this.lengths[ship];
    this.#sunk.set(ship, this.#ways(ship).over[cell]);
    // A hit that gets a name rules out ways of the other ships, which may name more hits.
    while ([...this.#sunk].some(([sunk, ways]) => this.#nameSureHits(sunk, ways)));
  }

  /**
   * Names each hit that lies under every way of a sunk ship, and tells whether there was any.
   * @param {number} ship @param {number[][]} earlierWays
   */
  #nameSureHits(ship, earlierWays) {
    const ways = earlierWays.filter((cells) => cells.every((cell) => [ship, UNNAMED].includes(this.marks[cell])));
    this.#sunk.set(ship, ways);
    const sure = ways[0].filter((cell) => this.marks[cell] === UNNAMED && ways.every((cells) => cells.includes(cell)));
    for (const cell of sure) this.marks[cell] = ship;
    return sure.length > 0;
  }
}

/** @type {Map<string, { all: number[][], over: number[][][] }>} */
const knownWays = new Map();

/**
 * Every way for a ship to lie in an empty sea, and for each cell those that cover it.
 * @param {number} rows @param {number} cols @param {boolean} diagonal @param {number} length
 */
function waysInEmptySea(rows, cols, diagonal, length) {
  const key = `${rows} ${cols} ${diagonal} ${length}`;
  let ways = knownWays.get(key);
  if (ways) return ways;
  ways = { all: [], over: Array.from({ length: rows * cols }, () => []) };
  // prettier-ignore
  const directions = [[0, 1], [1, 0], [1, 1], [1, -1]].slice(0, diagonal ? 4 : 2);
  for (const [down, right] of directions) {
    for (let start = 0; start < (rows - down * (length - 1)) * cols; start++) {
      const lastCol = (start % cols) + right * (length - 1);
      if (lastCol < 0 || lastCol >= cols) continue;
      const cells = Array.from({ length }, (_, along) => start + along * (down * cols + right));
      ways.all.push(cells);
      for (const cell of cells) ways.over[cell].push(cells);
    }
  }
  knownWays.set(key, ways);
  return ways;
}

/** Repeatable chance, which `Math.random` is not. */
class Random {
  #state;

  /** @param {bigint} seed */
  constructor(seed) {
    this.#state = Number(BigInt.asIntN(32, seed ^ (seed >> 32n)));
  }

  /** A number from 0 up to but not including 1. */
  next() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** One of the items. @template T @param {T[]} items */
  pick(items) {
    return items[Math.floor(this.next() * items.length)];
  }
}

/**
 * One game's player. Many games are open at once, so keep all that is about a game in `this`.
 * @template View
 */
class Strategy {
  /** The name in `ringside list`. */
  static title = "strategy";
  static about = "";
  /** Turn this off if a game lives in global variables. */
  static interleave = true;
  /** Turn this on if a hunter expects UNNAMED hits. */
  static anyReveal = false;
  /** @type {Record<string, Param>} Numbers that a config can set and `tune` can search. */
  static params = {};

  /** @type {Record<string, number>} The value of each param. */
  params = {};
  /** Seat 0 moves first. */
  seat = 0;
  seed = 0n;
  /** Take all chance from this, and any game can be played again. */
  random = new Random(0n);
  limitNs = 0;
  penaltyPerMs = 0;
  /** What this game had been charged when the turn began. */
  usedNs = 0;

  /**
   * Is called once before any game, off the clock, with the values of the params and the bytes of the `data` file.
   * @param {Record<string, number>} _params @param {Buffer | undefined} _data
   */
  static open(_params, _data) {}

  /** Is called at the start of the game, once the fields above are set. @param {View} _view */
  begin(_view) {}

  /**
   * Returns one line or one cell. In Dots it is called again if that line completes a square.
   * @param {View} _view @returns {number}
   */
  choose(_view) {
    throw new Error("a strategy needs a method `choose`");
  }

  /** Is called at the end of the game. @param {View} _view */
  end(_view) {}
}

/** @extends {Strategy<Board>} */
class DotsStrategy extends Strategy {
  static game = "dots";
}

/** @extends {Strategy<Sea>} */
class Hunter extends Strategy {
  static game = "battleship";
}

/**
 * Places the fleet of one board. Its sea is empty, so `sea.placements(ship)` has every way for a ship to lie.
 * @extends {Strategy<Sea>}
 */
class Hider extends Strategy {
  static game = "battleship-hider";
  static anyReveal = true;

  /**
   * Returns the cells of each ship, in the fleet's order.
   * @param {Sea} _sea @returns {number[][]}
   */
  hide(_sea) {
    throw new Error("a hider needs a method `hide`");
  }
}

/** @param {number} move @param {string} method */
function whole(move, method) {
  if (!Number.isInteger(move)) throw new TypeError(`\`${method}\` returned ${move}, which is no whole number`);
  return move;
}

/** @typedef {{ player: Strategy<any>, view: Board | Sea }} Game */

/** @param {Game} game @param {string[]} words */
function hear({ view }, words) {
  for (const news of words.map(Number)) {
    if (view instanceof Board) view.theirSquares += draw(view, news);
    else view.hear(news);
  }
}

/** @param {Game} game */
function turn({ player, view }) {
  if (player instanceof Hider && view instanceof Sea) {
    const ships = player.hide(view);
    if (!Array.isArray(ships))
      throw new TypeError(`\`hide\` returned ${ships}; return an array of cells for each ship`);
    const cells = ships.flat();
    return cells.map((cell) => whole(cell, "hide")).join(" ");
  }
  const moves = [];
  for (let goesOn = true; goesOn;) {
    const move = whole(player.choose(view), "choose");
    moves.push(move);
    // A line that is not free ends the turn, and the referee says what is wrong with it.
    if (view instanceof Sea || !view.free.includes(move)) break;
    const completed = draw(view, move);
    view.mySquares += completed;
    goesOn = completed > 0 && view.free.length > 0;
  }
  return moves.join(" ");
}

/** @param {string[]} words @returns {Fields} */
function fieldsOf(words) {
  return Object.fromEntries(words.map((word) => word.split("=")));
}

/** @param {StrategyClass} strategy */
function declaration({ game, title, about, params, interleave, anyReveal }) {
  const lines = [`strategy ${game} ${title.replace(/\s+/g, "_")} ${about.split("\n")[0]}`];
  for (const [name, { value, min, max, integer, about = "" }] of Object.entries(params)) {
    lines.push(`param ${name} ${integer ? "integer" : "number"} ${value} ${min} ${max} ${about}`);
  }
  return [...lines, ...(interleave ? ["interleave"] : []), ...(anyReveal ? ["any_reveal"] : [])].join("\n");
}

/** The strategy that the host has opened, with its open games. */
class Session {
  /** @type {Map<string, Game>} */
  games = new Map();

  /** @param {StrategyClass[]} strategies @param {Fields} fields */
  constructor(strategies, fields) {
    const start = `strategy ${fields.game} ${fields.strategy} `;
    this.strategy = strategies.find((one) => declaration(one).startsWith(start)) ?? strategies[0];
    const names = Object.keys(this.strategy.params);
    this.params = Object.fromEntries(names.map((name) => [name, Number(fields[`params.${name}`])]));
    this.isWallClock = fields.clock === "wall";
    this.strategy.open(this.params, fields.data ? fs.readFileSync(fields.data) : undefined);
  }

  /** @param {string} line */
  makeCalls(line) {
    const answers = [];
    const deadline = performance.now() + LONGEST_MESSAGE_MS;
    let began = this.clockNs();
    for (const call of line.split(";")) {
      const answer = this.makeCall(call.split(" "));
      const ended = this.clockNs();
      answers.push(`${Math.max(0, Math.round(ended - began))} ${answer}`);
      began = ended;
      if (performance.now() > deadline) break;
    }
    return answers.join(";");
  }

  /** @param {string[]} words */
  makeCall([request, slot, ...words]) {
    const game = this.games.get(slot);
    if (request === "begin" || !game) {
      this.games.set(slot, this.begin(fieldsOf(words)));
      return "ok";
    }
    game.player.usedNs = Number(words[0]);
    hear(game, words.slice(request === "play" ? 1 : 2));
    if (request === "play") return turn(game);
    this.games.delete(slot);
    game.player.end(game.view);
    return "ok";
  }

  /** @param {Fields} fields @returns {Game} */
  begin(fields) {
    /** @type {Strategy<any>} */
    const player = new this.strategy();
    player.params = this.params;
    player.seat = Number(fields.seat);
    player.seed = BigInt(fields.seed);
    player.random = new Random(player.seed);
    player.limitNs = Number(fields.limit_ns);
    player.penaltyPerMs = Number(fields.penalty_per_ms);
    const view = this.strategy.game === "dots" ? new Board(fields) : new Sea(fields);
    player.begin(view);
    return { player, view };
  }

  clockNs() {
    if (this.isWallClock) return performance.now() * 1e6;
    const { user, system } = process.cpuUsage();
    return (user + system) * 1e3;
  }
}

/** The lines of standard input. Reading blocks, since an event loop would cost the player time. */
function* requests() {
  const buffer = Buffer.alloc(1 << 16);
  const decoder = new TextDecoder();
  let unfinished = "";
  for (let count; (count = fs.readSync(0, buffer)) > 0;) {
    const lines = (unfinished + decoder.decode(buffer.subarray(0, count), { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}

/** Plays for Ringside until it hangs up. Each strategy needs a `title` of its own. @param {StrategyClass[]} strategies */
function run(...strategies) {
  let session;
  for (const line of requests()) {
    let answer = "ok";
    if (session) answer = session.makeCalls(line);
    else if (line.startsWith("open")) session = new Session(strategies, fieldsOf(line.split(" ").slice(1)));
    else answer = ["", "protocol 2", ...strategies.map(declaration), "ok"].join("\n");
    fs.writeFileSync(1, answer + "\n");
  }
}

exports.Board = Board;
exports.DotsStrategy = DotsStrategy;
exports.Hider = Hider;
exports.Hunter = Hunter;
exports.MISS = MISS;
exports.Random = Random;
exports.Sea = Sea;
exports.UNKNOWN = UNKNOWN;
exports.UNNAMED = UNNAMED;
exports.run = run;
