// The `scene.js` of whichever game the report is about.
declare module "#game" {
  export const sceneOf: import("../../../../games/scene.d.ts").SceneOf<unknown>;
}
