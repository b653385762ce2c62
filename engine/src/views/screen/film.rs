//! A game's moves, and a place among them.

use std::sync::Arc;

use crate::games::{Game, Rules, Scene, Scores, Seat};
use crate::plan::GameSpec;
use crate::results::{Fault, Header};
use crate::words::{counted, thousands};

/// Who plays what: all that is known of a game before its first move.
pub(super) struct Billing {
    pub game: &'static Game,
    rules: Arc<dyn Rules>,
    size: usize,
    pub title: String,
    /// By seat.
    pub names: Vec<String>,
}

impl Billing {
    pub fn of(header: &Header, spec: &GameSpec) -> Self {
        let (game, rules) = (header.config.game, header.config.rules.clone());
        let size = rules.sizes()[spec.size].label();
        let title = format!("Game {}: {} {size}, round {}", spec.id.0, game.title, spec.round);
        let names = header.plan.seating(spec).map(|(_, player)| header.name(player).into()).collect();
        Self { game, rules, size: spec.size, title, names }
    }

    pub fn name(&self, seat: Seat) -> &str {
        &self.names[seat.index()]
    }

    /// `1 square`, `47 shots`.
    pub fn score(&self, score: u32) -> String {
        let plural = self.game.score;
        plural.strip_suffix('s').map_or_else(|| format!("{score} {plural}"), |noun| counted(score.into(), noun))
    }

    pub fn forfeit(&self, seat: Seat) -> Scores {
        self.rules.forfeit(self.size, seat)
    }
}

/// Its *frames* are the start, one for each move, and one for a fault.
pub(crate) struct Film {
    pub(super) billing: Billing,
    deal: Vec<u32>,
    pub(super) moves: Vec<u32>,
    pub(super) fault: Option<Box<Fault>>,
    pub(super) scene: Box<dyn Scene>,
    frame: usize,
}

impl Film {
    /// A game at its start, with no moves yet. `None` if the words are no deal.
    pub(super) fn new(header: &Header, spec: &GameSpec, deal: Vec<u32>) -> Option<Self> {
        let scene = header.config.rules.scene(spec.size, &deal)?;
        Some(Self { billing: Billing::of(header, spec), deal, moves: Vec::new(), fault: None, scene, frame: 0 })
    }

    pub fn frame(&self) -> usize {
        self.frame
    }

    pub fn last_frame(&self) -> usize {
        self.moves.len() + usize::from(self.fault.is_some())
    }

    /// Goes to a frame, or to the last. It stops short at a move that the rules do not allow.
    pub fn seek(&mut self, frame: usize) {
        if frame < self.frame
            && let Some(scene) = self.billing.rules.scene(self.billing.size, &self.deal)
        {
            (self.scene, self.frame) = (scene, 0);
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

    /// The fault, in the frame that shows it.
    pub(super) fn shown_fault(&self) -> Option<&Fault> {
        self.fault.as_deref().filter(|_| self.frame > self.moves.len())
    }

    /// `move 12 of 56`.
    pub(super) fn place(&self, is_whole: bool) -> String {
        let [shown, all] = [self.frame.min(self.moves.len()), self.moves.len()].map(|count| thousands(count as u64));
        if is_whole { format!("move {shown} of {all}") } else { format!("move {shown}") }
    }
}
