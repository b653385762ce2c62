// The JSON that the engine embeds in one entrant's page. It has just enough of a `Report` to list and replay games.

import type { Report } from "./data.d.ts";

export interface Feedback extends Pick<Report, "name" | "game" | "games" | "replays"> {
  /** The entrant, and then its opponents in `replays`. */
  players: { name: string; disqualified: boolean }[];
  sizes: { total: number };
  sections: { title: string; blocks: Block[] }[];
}

export interface Block {
  sentences?: string[];
  /** Lines that a compiler or the player has written. */
  quoted?: string;
  table?: Table;
}

export interface Table {
  caption: string;
  headings: string[];
  /** So many of the first columns hold names, and the others figures. */
  names: number;
  rows: string[][];
}
