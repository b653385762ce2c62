//! Who takes each prize.
//!
//! A prize can go only to the first in rank of those that may take it. Where players faced different opponents, a rank
//! may come from the schedule, so the prize is withheld unless like-for-like results back it.

use std::collections::{BTreeSet, HashMap};

use super::comparison::Comparison;
use super::opposition::{Opposition, groups, reachable};
use super::standing::Standing;
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::plan::stages::Stage;
use crate::results::Header;

/// In an unfinished run, these say who leads so far.
pub(crate) struct Prizes {
    pub overall: Prize,
    /// The prize for the best player that is no recent winner.
    pub newcomer: Prize,
    /// The contenders, in groups that no chain of games connects. It is empty if they are all connected.
    pub unconnected: Vec<Vec<PlayerId>>,
}

pub(crate) enum Prize {
    Won(PlayerId),
    /// The games do not put the first in rank ahead of these rivals.
    Withheld {
        first: PlayerId,
        rivals: Vec<PlayerId>,
    },
    /// Nobody that may take it has a game that counts.
    NoContender,
}

impl Prize {
    pub fn winner(&self) -> Option<PlayerId> {
        match self {
            Self::Won(winner) => Some(*winner),
            Self::Withheld { .. } | Self::NoContender => None,
        }
    }
}

impl Prizes {
    /// `standings` are in order of rank.
    pub(super) fn award(
        header: &Header,
        standings: &[Standing],
        comparisons: &[Comparison],
        opposition: &Opposition,
        is_complete: bool,
    ) -> Self {
        // A player that a finished run left with no game might have been the best. Before then it is only waiting.
        let contends = |row: &&Standing| row.games() > 0 || (is_complete && !row.disqualified);
        let contenders: Vec<_> = standings.iter().filter(contends).collect();
        let ahead_of = ahead_of(header, standings, comparisons, opposition);
        let groups = match header.config.game.kind {
            GameKind::Solo => Vec::new(),
            GameKind::Duel => groups(&opposition.opponents, &contenders),
        };
        Self::among(header, &contenders, &ahead_of, groups)
    }

    /// The format's ranks hold among all the players that a chain of matches connects. A match with a disqualified
    /// player stands, and so is a link in such a chain.
    pub(super) fn award_by_stages(
        header: &Header,
        standings: &[Standing],
        stages: &[Stage],
        is_complete: bool,
    ) -> Self {
        let mut opponents = vec![BTreeSet::new(); standings.len()];
        let matches = stages.iter().flat_map(|stage| &stage.matches);
        for played in matches.filter(|played| played.outcome.is_some()) {
            let [a, b] = played.players;
            opponents[a.index()].insert(b);
            opponents[b.index()].insert(a);
        }
        let contenders: Vec<_> = standings.iter().filter(|row| !row.disqualified).collect();
        // The later stages are what connects the players.
        let groups = if is_complete { groups(&opponents, &contenders) } else { Vec::new() };
        Self::among(header, &contenders, &opponents, groups)
    }

    /// The first of the contenders takes a prize if a chain of `ahead_of` leads from it to each of the others.
    fn among(
        header: &Header,
        contenders: &[&Standing],
        ahead_of: &[BTreeSet<PlayerId>],
        groups: Vec<Vec<PlayerId>>,
    ) -> Self {
        let prize = |rows: &[&Standing]| {
            let Some(first) = rows.first().filter(|row| !row.is_unranked()) else { return Prize::NoContender };
            let is_behind = reachable(ahead_of, first.id);
            let rivals: Vec<_> = rows.iter().map(|row| row.id).filter(|id| !is_behind[id.index()]).collect();
            if rivals.is_empty() { Prize::Won(first.id) } else { Prize::Withheld { first: first.id, rivals } }
        };
        let newcomers: Vec<_> = contenders.iter().copied().filter(|row| row.is_newcomer(header)).collect();
        let unconnected = if groups.len() > 1 { groups } else { Vec::new() };
        Self { overall: prize(contenders), newcomer: prize(&newcomers), unconnected }
    }
}

/// For each player, those that one like-for-like result puts it ahead of.
fn ahead_of(
    header: &Header,
    standings: &[Standing],
    comparisons: &[Comparison],
    opposition: &Opposition,
) -> Vec<BTreeSet<PlayerId>> {
    let mut ahead_of = vec![BTreeSet::new(); standings.len()];
    let ranked: Vec<_> = standings.iter().filter(|row| row.games() > 0).map(|row| row.id).collect();
    if opposition.is_even {
        for neighbours in ranked.windows(2) {
            ahead_of[neighbours[0].index()].insert(neighbours[1]);
        }
        return ahead_of;
    }
    // Two players that are level head to head are each no worse than the other, and their ranks decide.
    for pair in comparisons {
        if pair.difference.value <= 0.0 {
            ahead_of[pair.a.index()].insert(pair.b);
        }
        if pair.difference.value >= 0.0 {
            ahead_of[pair.b.index()].insert(pair.a);
        }
    }
    if header.config.game.kind == GameKind::Duel {
        // Ranks do compare players that faced the same opponents, whether or not they also faced each other.
        let mut last_with_opponents = HashMap::new();
        for &player in &ranked {
            let opponents = Vec::from_iter(opposition.opponents[player.index()].iter().copied());
            let mut with_itself = opponents.clone();
            with_itself.insert(opponents.partition_point(|&other| other < player), player);
            for key in [opponents, with_itself] {
                if let Some(above) = last_with_opponents.insert(key, player) {
                    ahead_of[above.index()].insert(player);
                }
            }
        }
    }
    ahead_of
}
