//! What a game brings to the HTML report.

/// The browser's half of a game. `scene.d.ts` says what the script must do.
pub(crate) struct SceneSource {
    /// A JavaScript module that exports `sceneOf` and imports nothing.
    pub script: &'static str,
    /// CSS for the scene's shapes, which lie within `.board`.
    pub styles: &'static str,
}

/// Which cells of a grid a game's deal and moves mark. The report counts the marks over all games.
pub(crate) trait HeatMap {
    /// The grid's rows and columns. Cells are numbered in reading order.
    fn grid(&self) -> (usize, usize);

    /// The title of the deals' map.
    fn deal_caption(&self) -> String;

    /// A sentence that explains a player's map.
    fn play_caption(&self) -> String;

    fn dealt_cells(&self, deal: &[u32]) -> Vec<usize>;

    /// The cells that these moves mark, each of them once.
    fn played_cells(&self, moves: &[u32]) -> Vec<usize>;
}
