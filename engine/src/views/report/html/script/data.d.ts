// The JSON that the engine embeds. A player is referred to by its index in `players`. Times are in nanoseconds.

import type { Hiders } from "./hider-data.d.ts";
import type { Ladder } from "./ladder/data.d.ts";
import type { Stages } from "./stage-data.d.ts";

export interface Report {
  name: string;
  game: { title: string; seats: number; score: string; graph: { title: string; unit: string } };
  games: number;
  /** Whether any player pays a time penalty. */
  penalises: boolean;
  /** In order of rank. */
  players: Player[];
  notes: Notes;
  /** Whether all players faced the same opponents or deals, so that their points compare them. */
  even: boolean;
  /** The player whose rating is 0, if that is not the mean of the field. */
  anchor: number | null;
  /** Only a Swiss or a knockout has these. */
  stages: Stages | null;
  /** `field` is the mean of the players' points per game on that size. */
  sizes: Excerpt<{ label: string; field: number | null }>;
  /** For the leading players, each size's points per game, and their rank by those. */
  bySize: { points: Estimate; rank: number | null }[][];
  /** So many leading players have all their comparisons with one another here. */
  inCrosstable: number;
  comparisons: Comparison[];
  /** For the leading players. */
  spreads: (Spread | null)[];
  heat: Heat | null;
  /** Only a run in which hiders place the boards has these. */
  hiders: Hiders | null;
  /** By rank, and then by name. */
  metrics: Excerpt<Metric>;
  faults: Excerpt<FaultGroup>;
  rejected: Excerpt<{ file: string; reason: string }>;
  /** A ladder's has only `engine` and `started`. */
  setup: Setup;
  ladder?: Ladder;
  /** In order of id. */
  replays: Replay[];
  /** How many games of each kind are picked for a player; whether all games are here; whether some picks are not. */
  selection: { each: number; whole: boolean; cut: boolean };
}

/** Sentences that the text report has too. */
export interface Notes {
  /** What a point is, and what a forfeit and thinking cost. */
  scoring: string;
  /** What becomes of a disqualified player's games. */
  disqualified: string;
  /** The caveats about the whole run, and those about players. Of a kind that has many, most are summed up. */
  ofRun: string[];
  ofPlayers: string[];
  /** The notes about players, with none summed up. */
  byPlayer: Excerpt<{ players: number[]; text: string }>;
  /** What adjusted points are, or why there are none, in a game that has them. */
  luck: string | null;
  /** The verdict of a sequential test. */
  sprt: string | null;
  /** In an unfinished run, these say who leads so far. */
  prizes: Prize[];
}

export interface Prize {
  title: string;
  winner: number | null;
  /** How clear the win is, or why there is no winner. */
  remark: string | null;
}

/** The start of a list that has `total` items. */
export interface Excerpt<Item> {
  items: Item[];
  total: number;
}

/** `error` is the half-width of a 95% interval. */
export interface Estimate {
  value: number | null;
  error: number | null;
}

export type Pick = "worst" | "best" | "slowest" | "forfeited";

/** Points, base and time are per game. */
export interface Player {
  name: string;
  games: number;
  points: Estimate;
  /** Its points with the luck of the deals taken off. */
  adjusted: Estimate;
  tooLucky: boolean;
  base: number | null;
  time: number | null;
  record: [wins: number, draws: number, losses: number];
  rating: Estimate;
  /** Its lead over the next in rank. The error allows for the clock's. */
  lead: Estimate;
  /** Whether it cannot be told apart from the next in rank. */
  close: boolean;
  /** How many others it has a result against. `comparisons` may lack some. */
  opponents: number;
  faults: number;
  disqualified: boolean;
  /** Whether it is in the running, but has no result that counts. */
  unranked: boolean;
  /** Ids of games, the most telling first. `replays` may lack some. */
  picks: Record<Pick, number[]>;
}

/** Two players compared on the same deals, as `a` sees it. */
export interface Comparison {
  a: number;
  b: number;
  /** How many points per game fewer `a` has. */
  lead: Estimate;
  /** Whether that is beyond its error, either way. */
  clear: boolean;
  /** The same with the luck of the deals taken off. */
  adjusted: Estimate;
  /** Of the games won, a draw being half a win. */
  share: number | null;
  elo: Estimate;
}

/** The scores of a player's games. */
export interface Spread {
  /** Each bar's lowest score and its number of games. */
  bars: [score: number, games: number][];
  /** How many scores a bar covers. */
  step: number;
  median: number;
}

export interface Heat {
  rows: number;
  cols: number;
  captions: { deal: string; play: string };
  deal: HeatMap;
  /** For the leading players. */
  players: HeatMap[];
}

/** In how many of `games` each cell was marked, in reading order. */
export interface HeatMap {
  games: number;
  cells: number[];
}

/** A figure that a player printed `count` times. Its mean is in words. */
export interface Metric {
  player: number;
  name: string;
  mean: string;
  count: number;
}

/** What one call printed, and the first and last frame that it belongs to. */
export interface Printed {
  seat: number;
  moment: string;
  frames: [first: number, last: number];
  text: string;
}

/** A player's faults of one kind, and the first of them. */
export interface FaultGroup {
  player: number;
  kind: string;
  count: number;
  /** In a ladder it is secret. */
  game: number | null;
  detail: string;
}

export interface Setup {
  seed: string;
  engine: string;
  started: string;
  processors: string[];
  missingProtections: string[];
  /** Its lines. */
  config: Excerpt<string>;
  files: Excerpt<{ file: string; sha256: string; players: number[] }>;
}

export interface Blunder {
  frame: number;
  /** The moves that were better. */
  best: number[];
  note: string;
}

export interface Review {
  /** The frame of the first move that is judged. So are all after it. */
  first: number;
  /** The graph's height at each of those frames. */
  heights: number[];
  blunders: Blunder[];
}

export interface Replay {
  id: number;
  round: number;
  /** The name of the hider that placed the board, if one did. */
  hider?: string;
  size: string;
  seats: { player: number; score: number; points: number; time: number }[];
  fault: { seat: number; kind: string; detail: string; moves: number[] } | null;
  /** Only a run that keeps output has this. */
  output?: Printed[];
  /** Only a game that there was time to judge has this. */
  review?: Review;
  /** For the game's `sceneOf`. */
  described: unknown;
}
