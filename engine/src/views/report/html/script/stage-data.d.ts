// The part of the embedded JSON that a Swiss or a knockout has.

import type { Excerpt } from "./data.d.ts";

export interface Stages {
  /** The format, and how it ranks the players. */
  explanation: string;
  /** Of every stage, paired or not. */
  names: string[];
  /** What the format ranks by. `merits` has each player's figure under each title. */
  meritTitles: string[];
  merits: string[][];
  /** Each player's place in the seeding, from 1. */
  seedings: number[];
  /** For the leading players, a step for each stage that is paired. */
  paths: Excerpt<Step[]>;
  /** The winners of fixtures `2n` and `2n + 1` meet in fixture `n` of the next stage. A bye is null. */
  bracket: (Fixture | null)[][] | null;
}

/** A match as one player sees it, with empty points if it is unfinished. It is null once the player is out. */
export type Step =
  [result: "W" | "D" | "L" | "v", opponent: number, own: string, theirs: string, remark: string] | "bye" | null;

/** Until its stage is paired, it has only `players`, and those may not be known. */
export interface Fixture {
  players: [number | null, number | null];
  winner?: number | null;
  points?: [string, string] | null;
  remark?: string;
}
