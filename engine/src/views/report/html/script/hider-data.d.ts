// The JSON about hiders. A hider is referred to by its index in `rows`.

import type { Estimate, Excerpt, HeatMap } from "./data.d.ts";

export interface Hiders {
  /** How hiders are scored. */
  explanation: string;
  /** In order of rank. */
  rows: Excerpt<Hider>;
  /** For each hunter of the crosstable, its shots on the boards of each hider that has a map. */
  against: Estimate[][];
  /** Where the leading hiders put their ships. */
  maps: HeatMap[];
  faultCount: number;
  /** The first fault of each hider that has one. */
  faults: Excerpt<{ summary: string; kind: string; board: number; detail: string }>;
}

/** Shots and time are per board. */
export interface Hider {
  name: string;
  /** Its place from 1, `DQ`, or a dash. */
  rank: string;
  shots: Estimate;
  /** Whether it cannot be told apart from the next in rank. */
  close: boolean;
  boards: number;
  time: number | null;
  faults: number;
}
