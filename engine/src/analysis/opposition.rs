//! Who faced whom in the games that count, and so whether points per game compare the players.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::Standing;
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::results::{Header, Record};

pub(super) struct Opposition {
    /// Whether each player with games has met all the others equally often on each size. In a solo game, they must
    /// all have played the same deals.
    pub is_even: bool,
    /// Each player's opponents. They are empty in a solo game.
    pub opponents: Vec<BTreeSet<PlayerId>>,
}

/// Builds an [`Opposition`]. It must be shown the games that count, sample by sample, in id order.
pub(super) struct OppositionCounter {
    opponents: Vec<BTreeSet<PlayerId>>,
    samples: u64,
    /// The pairing that is being counted. In a duel, a pairing's games are consecutive.
    pairing: Option<usize>,
    /// That pairing's games on each size.
    games: Vec<u64>,
    /// The first pairing's games on each size, once it is over.
    first_games: Option<Vec<u64>>,
    are_pairings_alike: bool,
    /// How many matches each two players have had, if the schedule has stages.
    matches: HashMap<[PlayerId; 2], u32>,
}

impl OppositionCounter {
    pub fn new(header: &Header) -> Self {
        Self {
            opponents: vec![BTreeSet::new(); header.config.players.len()],
            samples: 0,
            pairing: None,
            games: vec![0; header.config.rules.sizes().len()],
            first_games: None,
            are_pairings_alike: true,
            matches: HashMap::new(),
        }
    }

    pub fn add(&mut self, header: &Header, sample: &[Record]) {
        let Some(Record { spec, .. }) = sample.first() else { return };
        self.samples += 1;
        let &[a, b] = header.plan.players(spec.pairing) else { return };
        if self.pairing != Some(spec.pairing) {
            self.close_pairing();
            self.pairing = Some(spec.pairing);
            self.opponents[a.index()].insert(b);
            self.opponents[b.index()].insert(a);
            if header.plan.stage_rules().is_some() {
                *self.matches.entry([a, b]).or_default() += 1;
            }
        }
        self.games[spec.size] += sample.len() as u64;
    }

    pub fn finish(mut self, header: &Header, standings: &[Standing]) -> Opposition {
        self.close_pairing();
        let ranked: Vec<_> = standings.iter().filter(|row| row.games() > 0).collect();
        let has_met_all = |row: &&Standing| self.opponents[row.id.index()].len() + 1 == ranked.len();
        let are_meetings_alike = self.are_pairings_alike && self.matches.values().all_equal();
        let is_even = match header.config.game.kind {
            GameKind::Solo => ranked.iter().all(|row| row.games() == self.samples),
            GameKind::Duel => are_meetings_alike && ranked.iter().all(has_met_all),
        };
        Opposition { is_even, opponents: self.opponents }
    }

    fn close_pairing(&mut self) {
        if self.pairing.take().is_some() {
            let first_games = self.first_games.get_or_insert_with(|| self.games.clone());
            self.are_pairings_alike &= *first_games == self.games;
            self.games.fill(0);
        }
    }
}

/// Splits players into the groups that chains of `opponents` connect. Both keep the order of `players`.
pub(super) fn groups(opponents: &[BTreeSet<PlayerId>], players: &[&Standing]) -> Vec<Vec<PlayerId>> {
    let mut groups = Vec::new();
    let mut left: Vec<_> = players.iter().map(|row| row.id).collect();
    while let Some(&first) = left.first() {
        let is_connected = reachable(opponents, first);
        groups.push(left.extract_if(.., |id| is_connected[id.index()]).collect());
    }
    groups
}

/// For each player, whether a chain of `links` leads to it from `start`.
pub(super) fn reachable(links: &[BTreeSet<PlayerId>], start: PlayerId) -> Vec<bool> {
    let mut is_reached = vec![false; links.len()];
    is_reached[start.index()] = true;
    let mut waiting = vec![start];
    while let Some(player) = waiting.pop() {
        for &next in &links[player.index()] {
            if !is_reached[next.index()] {
                is_reached[next.index()] = true;
                waiting.push(next);
            }
        }
    }
    is_reached
}
