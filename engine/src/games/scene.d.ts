// What a game's `scene.js` gives the HTML report, which animates it without knowing the game.

/** An SVG element, as data. The game's `scene.css` styles it. */
export interface Shape {
  tag: "circle" | "line" | "path" | "rect" | "text";
  /** Higher layers cover lower ones. */
  layer: number;
  attributes: Record<string, string | number>;
  text?: string;
}

/** The board after one move, or before the first. */
export interface Frame {
  /** What appears now and stays. */
  adds: Shape[];
  /** What shows in this frame alone. An enlarged board scrolls to the last of these. */
  accent: Shape[];
  /** By seat. */
  scores: number[];
  /** Who has just moved. */
  seat: number | null;
  /** Whether the move took or hit something. */
  scored?: boolean;
  /** What happened: a sentence, or its rest after the mover's name. */
  note: string;
}

export interface Scene {
  /** The SVG `viewBox`: left, top, width and height. */
  box: [number, number, number, number];
  /** The start, then one for each move. */
  frames: Frame[];
  /** Marks an illegal turn on the last frame. The move at fault comes last, and looks unlike the rest. */
  refused: Shape[];
  /** Marks moves that would have been better than the latest. */
  suggest: (moves: number[]) => Shape[];
  /** How to read the picture. */
  key: string;
}

/** `described` holds the keys of `Rules::describe`; `refused` is an illegal turn, up to the move at fault. */
export type SceneOf<Described> = (described: Described, refused: number[]) => Scene;
