// The JSON that only a ladder's page reads. Times are in seconds since 1970.

import type { Printed } from "../data.d.ts";

/** What a ladder adds to the report. */
export interface Ladder {
  /** In order of rank, with their names in full. A listed one has no version. `played` is a share of its rounds. */
  players: { name: string; version: number | null; played: number }[];
  /** The game's settings, the clock and the limits, in TOML. */
  rules: string;
}

/** The answer of `/api/status`. */
export interface Status {
  state: "playing" | "resting" | "delayed";
  /** It changes whenever `/api/page` does. */
  stamp: string;
  games: number;
  planned_games: number;
  playing: { practice: boolean; players: string[]; done: number; total: number } | null;
  queued: number;
  /** The start of the queue. */
  queue: { entrant: string; version: number; phase: "queued" | "building" | "checking" }[];
  upload_mb: number;
  uploads_per_hour: number;
}

/** One of the `ranks` of `/api/history`. */
export interface PastRank {
  time: number;
  version: number | null;
  rank: number;
  points: number;
}

/** The answer of `/api/me`. */
export interface Own {
  entrant: string;
  /** The latest comes first. */
  versions: Version[];
  faults: { player: string; kind: string; count: number; detail: string }[];
  practice: { game: number; output: Printed[]; fault: { detail: string; moves: number[] } | null }[];
}

export interface Version {
  version: number;
  file: string;
  received: number;
  state:
    "queued" | "building" | "checking" | "playing" | "suspended" | "disqualified" | "replaced" | "rejected" | "removed";
  build_log: string | null;
  checks: { check: string; passed: boolean; finding: string }[];
}
