//! A game that can be stepped through: its moves, and the frame that is being shown.

use std::sync::Arc;

use super::game_view::NAME_WIDTH;
use crate::games::{Game, GameToJudge, Rules, Scene, Scores, Seat};
use crate::plan::GameSpec;
use crate::results::{Fault, Header};
use crate::words::{counted, shortened, thousands};

/// What a screen knows of a game before its first move: its rules, its title and its players.
pub(super) struct GameInfo {
    pub game: &'static Game,
    rules: Arc<dyn Rules>,
    size: usize,
    pub title: String,
    /// The players' names, by seat.
    pub names: Vec<String>,
}

impl GameInfo {
    pub fn of(header: &Header, spec: &GameSpec) -> Self {
        let game = header.config.game;
        let rules = header.config.rules.clone();
        let size = rules.sizes()[spec.size].label();
        let mut title = format!("Game {}: {} {size}, round {}", spec.id.0, game.title, spec.round);
        if let Some(hider) = header.hider_name(spec.round) {
            title += &format!(", hidden by {}", shortened(hider, NAME_WIDTH));
        }
        let names = header.plan.seating(spec).map(|(_, player)| header.name(player).into()).collect();
        Self { game, rules, size: spec.size, title, names }
    }

    pub fn name(&self, seat: Seat) -> &str {
        &self.names[seat.index()]
    }

    /// Gives a score with its unit, as in `1 square` and `47 shots`.
    pub fn score_text(&self, score: u32) -> String {
        let plural = self.game.score;
        plural.strip_suffix('s').map_or_else(|| format!("{score} {plural}"), |noun| counted(score.into(), noun))
    }

    /// The scores that the game ends with if this seat forfeits it.
    pub fn scores_after_forfeit(&self, seat: Seat) -> Scores {
        self.rules.forfeit(self.size, seat)
    }
}

/// A game and a position in it. A game has one *frame* for its start, one for each move, and one for a fault.
pub(crate) struct Playback {
    pub(super) info: GameInfo,
    deal: Vec<u32>,
    pub(super) moves: Vec<u32>,
    pub(super) fault: Option<Box<Fault>>,
    pub(super) scene: Box<dyn Scene>,
    frame: usize,
}

impl Playback {
    /// Makes a game at its start, with no moves yet. Returns `None` if the rules do not accept `deal`.
    pub(super) fn new(header: &Header, spec: &GameSpec, deal: Vec<u32>) -> Option<Self> {
        let scene = header.config.rules.scene(spec.size, &deal)?;
        Some(Self { info: GameInfo::of(header, spec), deal, moves: Vec::new(), fault: None, scene, frame: 0 })
    }

    pub(super) fn game_to_judge(&self) -> GameToJudge {
        GameToJudge { size: self.info.size, deal: self.deal.clone(), moves: self.moves.clone() }
    }

    pub fn frame(&self) -> usize {
        self.frame
    }

    pub fn last_frame(&self) -> usize {
        self.moves.len() + usize::from(self.fault.is_some())
    }

    /// Goes to a frame, or to the last if there are fewer. It stops short at a move that the rules do not allow.
    pub fn seek(&mut self, frame: usize) {
        if frame < self.frame
            && let Some(scene) = self.info.rules.scene(self.info.size, &self.deal)
        {
            self.scene = scene;
            self.frame = 0;
        }
        while self.frame < frame {
            match (self.moves.get(self.frame), &self.fault) {
                (Some(&word), _) if self.scene.advance(word) => {}
                (None, Some(fault)) if self.frame == self.moves.len() => self.scene.refuse(&fault.moves),
                _ => return,
            }
            self.frame += 1;
        }
    }

    /// The game's fault, if the present frame is the one that shows it.
    pub(super) fn shown_fault(&self) -> Option<&Fault> {
        self.fault.as_deref().filter(|_| self.frame > self.moves.len())
    }

    /// Says how far the game has been shown, as in `move 12 of 56`, or without the total `move 12`.
    pub(super) fn position_text(&self, with_total: bool) -> String {
        let shown = thousands(self.frame.min(self.moves.len()) as u64);
        let all = thousands(self.moves.len() as u64);
        if with_total { format!("move {shown} of {all}") } else { format!("move {shown}") }
    }
}
