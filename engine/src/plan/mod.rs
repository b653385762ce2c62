//! Which games a tournament has. The plan numbers them, gives any one by its number, and never holds them all.

mod cutoffs;
mod pairings;
mod shard;
pub(crate) mod stages;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;

pub(crate) use cutoffs::Cutoffs;
pub(crate) use pairings::{GROUP_SIZE, check_anchor};
pub(crate) use shard::Shard;
use stages::{Stage, StageRules};

use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::{GameKind, MAX_GAMES, MAX_SEATS, Seat};
use crate::words::thousands;

/// A game's number, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GameId(pub u64);

/// A player's place in the config, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct PlayerId(pub u16);

impl PlayerId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One game of the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameSpec {
    pub id: GameId,
    /// An index into the plan's pairings.
    pub pairing: usize,
    /// An index into the rules' sizes.
    pub size: usize,
    pub round: u64,
    /// Whether the pairing's second player has seat 0.
    pub swapped: bool,
}

impl GameSpec {
    /// The seat of the pairing's first (0) or second (1) player.
    pub fn seat(&self, side: usize) -> Seat {
        Seat(side as u8 ^ u8::from(self.swapped))
    }
}

/// The numbering of games, which is frozen with the results format.
///
/// A *pairing* is the players of a game: two that meet, or one alone. Within a pairing, games go by round, then size,
/// then seating. In a duel, each pairing's games are consecutive. In a solo game each round's are, so that in both
/// cases the games that make one paired sample lie side by side.
///
/// If hiders place the boards, each round has one board, and the rounds go to the hiders in turn.
///
/// In a schedule with stages, each match is a pairing, and the plan grows as they are paired.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pairings: Vec<[PlayerId; MAX_SEATS]>,
    kind: GameKind,
    sizes: u64,
    rounds: u64,
    /// How many hiders there are, which may be none.
    hiders: u64,
    stage_rules: Option<StageRules>,
    stages: usize,
    /// For each match, how often its players have met before. A rematch goes on to new rounds, and so to new deals.
    earlier_meetings: Vec<u64>,
}

impl Plan {
    /// The plan of a config whose players all have names. If it has stages, none is paired yet.
    pub fn new(config: &Config, rounds: u64) -> Result<Self> {
        check_anchor(config)?;
        let pairings = pairings::of(config)?;
        let hiders = pairings::count_hiders(config)?;
        let plan = Self { pairings, hiders, stage_rules: StageRules::of(config), ..Self::empty(config, rounds) };
        let pairings = plan.pairings.len() + plan.unpaired_matches(&Cutoffs::new(None, false));
        let games = pairings as u128 * u128::from(rounds) * u128::from(plan.games_per_round());
        if games > MAX_GAMES.into() {
            let games = thousands(games.try_into().unwrap_or(u64::MAX));
            let limit = thousands(MAX_GAMES);
            let cause =
                format!("this makes {games} games, and the limit is {limit}; use fewer rounds, boards or players");
            return Err(Error::at(&config.schedule.place, cause));
        }
        Ok(plan)
    }

    /// A plan with no games, as a ladder has until enough players have come.
    pub fn empty(config: &Config, rounds: u64) -> Self {
        let kind = config.game.kind;
        let sizes = config.rules.sizes().len() as u64;
        Self {
            pairings: Vec::new(),
            kind,
            sizes,
            rounds,
            hiders: 0,
            stage_rules: None,
            stages: 0,
            earlier_meetings: Vec::new(),
        }
    }

    /// The plan of the hiders' own run, in which each is a player. A game's id there is its board's round here.
    pub fn of_hiders(&self) -> Self {
        let pairings = (0..self.hiders as u16).map(|hider| [PlayerId(hider); MAX_SEATS]).collect();
        Self { pairings, rounds: self.rounds / self.rounds_per_cycle(), hiders: 0, ..self.clone() }
    }

    /// The hider that places a round's board, if there are hiders.
    pub fn hider_of(&self, round: u64) -> PlayerId {
        PlayerId((round % self.rounds_per_cycle()) as u16)
    }

    /// How many boards that hider has placed before this round's. Without hiders, it is the round.
    pub fn cycle_of(&self, round: u64) -> u64 {
        round / self.rounds_per_cycle()
    }

    /// How many boards the hiders place between them.
    pub fn hidings(&self) -> u64 {
        if self.hiders > 0 { self.rounds } else { 0 }
    }

    pub fn stage_rules(&self) -> Option<StageRules> {
        self.stage_rules
    }

    /// Makes these stages' matches the pairings. The schedule must be one that has stages.
    pub fn set_stages(&mut self, stages: &[Stage]) {
        self.stages = stages.len();
        self.pairings = stages.iter().flat_map(|stage| &stage.matches).map(|played| played.players).collect();
        let mut meetings = HashMap::new();
        self.earlier_meetings.clear();
        for &players in &self.pairings {
            let count = meetings.entry(players).or_insert(0);
            self.earlier_meetings.push(*count);
            *count += 1;
        }
    }

    /// How many games have a number.
    pub fn games(&self) -> u64 {
        self.pairings.len() as u64 * self.games_per_pairing()
    }

    pub fn games_per_pairing(&self) -> u64 {
        self.rounds * self.games_per_round()
    }

    pub fn games_per_round(&self) -> u64 {
        self.sizes * self.kind.seats() as u64
    }

    pub fn pairings(&self) -> Range<usize> {
        0..self.pairings.len()
    }

    /// A pairing's players, the earlier in the config first.
    pub fn players(&self, pairing: usize) -> &[PlayerId] {
        &self.pairings[pairing][..self.kind.seats()]
    }

    /// The one of a pairing's players that is the later in the config, or its only player.
    pub fn later_player(&self, pairing: usize) -> PlayerId {
        self.pairings[pairing][MAX_SEATS - 1]
    }

    pub fn is_rematch(&self, pairing: usize) -> bool {
        self.first_round(pairing) > 0
    }

    /// Each seat of a game, in order, with its player.
    pub fn seating(&self, spec: &GameSpec) -> impl Iterator<Item = (Seat, PlayerId)> + use<> {
        let mut players = self.pairings[spec.pairing];
        if spec.swapped {
            players.reverse();
        }
        (0..self.kind.seats() as u8).map(Seat).zip(players)
    }

    /// The player's seat, if it has one in this game.
    pub fn seat_of(&self, spec: &GameSpec, player: PlayerId) -> Option<Seat> {
        self.seating(spec).find(|&(_, seated)| seated == player).map(|(seat, _)| seat)
    }

    pub fn player(&self, spec: &GameSpec, seat: Seat) -> PlayerId {
        self.pairings[spec.pairing][seat.index() ^ usize::from(spec.swapped)]
    }

    /// How many consecutive games start from one deal and make one sample: the two of a round, or every hunter's
    /// game on a board.
    pub fn sample_games(&self) -> u64 {
        match self.kind {
            GameKind::Solo => self.pairings.len() as u64,
            GameKind::Duel => self.kind.seats() as u64,
        }
    }

    /// Whether consecutive games belong to different pairings.
    pub fn mixes_pairings(&self) -> bool {
        match self.kind {
            GameKind::Solo => self.pairings.len() > 1,
            GameKind::Duel => false,
        }
    }

    /// The game with this number, which is below [`Plan::games`].
    pub fn spec(&self, id: GameId) -> GameSpec {
        let pairings = self.pairings.len() as u64;
        let per_pairing = self.games_per_pairing();
        match self.kind {
            GameKind::Solo => self.nth((id.0 % pairings) as usize, id.0 / pairings),
            GameKind::Duel => self.nth((id.0 / per_pairing) as usize, id.0 % per_pairing),
        }
    }

    /// A pairing's game number `index`, which is below [`Plan::games_per_pairing`].
    pub fn nth(&self, pairing: usize, index: u64) -> GameSpec {
        let (first, stride) = self.spacing(pairing);
        let deal = index / self.kind.seats() as u64;
        let seating = index % self.kind.seats() as u64;
        let round = self.first_round(pairing) + deal / self.sizes;
        let size = (deal % self.sizes) as usize;
        GameSpec { id: GameId(first + index * stride), pairing, size, round, swapped: seating == 1 }
    }

    /// The game with these parts, all of which are within the plan.
    pub fn find(&self, pairing: usize, size: usize, round: u64, swapped: bool) -> GameSpec {
        let deal = (round - self.first_round(pairing)) * self.sizes + size as u64;
        self.nth(pairing, deal * self.kind.seats() as u64 + u64::from(swapped))
    }

    /// How many of a pairing's games come before `end`.
    pub fn count_before(&self, pairing: usize, end: GameId) -> u64 {
        let (first, stride) = self.spacing(pairing);
        end.0.saturating_sub(first).div_ceil(stride).min(self.games_per_pairing())
    }

    /// How many games are to be played, within the cutoffs and the shard.
    pub fn count(&self, cutoffs: &Cutoffs, shard: Option<Shard>) -> u64 {
        self.count_paired(cutoffs, shard) + self.unpaired_matches(cutoffs) as u64 * self.games_per_pairing()
    }

    /// The same count, without the stages that have not been paired.
    pub fn count_paired(&self, cutoffs: &Cutoffs, shard: Option<Shard>) -> u64 {
        self.pairings().map(|pairing| self.count_in_pairing(pairing, cutoffs, shard)).sum()
    }

    fn count_in_pairing(&self, pairing: usize, cutoffs: &Cutoffs, shard: Option<Shard>) -> u64 {
        let games = cutoffs.games_before_end(self, pairing);
        // Rounds are void only where a pairing has one game a round, so there the rounds count its games.
        let void_rounds = cutoffs.void_rounds_before(games);
        let Some(shard) = shard else { return games - void_rounds.len() as u64 };
        let void = void_rounds.filter(|&round| self.in_shard(&self.nth(pairing, round), Some(shard)));
        self.count_in_shard(pairing, games, shard) - void.count() as u64
    }

    /// How many of a pairing's first `games` the shard holds.
    fn count_in_shard(&self, pairing: usize, games: u64, shard: Shard) -> u64 {
        let at_place_in_round = |place| {
            let example = self.nth(pairing, place);
            let rounds = games.saturating_sub(place).div_ceil(self.games_per_round());
            let whole_cycles = self.cycle_of(rounds);
            let in_whole_cycles = shard.count_cycles(&example, whole_cycles, self.kind) * self.rounds_per_cycle();
            let holds_last_cycle = shard.holds(&example, whole_cycles, self.kind);
            let in_last_cycle = if holds_last_cycle { rounds % self.rounds_per_cycle() } else { 0 };
            in_whole_cycles + in_last_cycle
        };
        (0..self.games_per_round()).map(at_place_in_round).sum()
    }

    pub fn in_shard(&self, spec: &GameSpec, shard: Option<Shard>) -> bool {
        shard.is_none_or(|shard| shard.holds(spec, self.cycle_of(spec.round), self.kind))
    }

    fn rounds_per_cycle(&self) -> u64 {
        self.hiders.max(1)
    }

    fn unpaired_matches(&self, cutoffs: &Cutoffs) -> usize {
        self.stage_rules.map_or(0, |rules| rules.matches_after(self.stages, self.pairings.len(), cutoffs))
    }

    fn first_round(&self, pairing: usize) -> u64 {
        self.earlier_meetings.get(pairing).map_or(0, |meetings| meetings * self.rounds)
    }

    /// A pairing's first id, and the step to its next.
    fn spacing(&self, pairing: usize) -> (u64, u64) {
        match self.kind {
            GameKind::Solo => (pairing as u64, self.pairings.len() as u64),
            GameKind::Duel => (pairing as u64 * self.games_per_pairing(), 1),
        }
    }
}
