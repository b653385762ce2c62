//! Copies from an earlier run the games that a new one would play in just the same way.

mod hiders;
mod identity;

use std::collections::HashMap;

use itertools::Itertools;

use self::hiders::HiderReuse;
use self::identity::Identity;
use crate::error::Result;
use crate::games::{Dealer, Size};
use crate::plan::{GameSpec, PlayerId};
use crate::results::{GAMES_PER_STEP, Header, Notice, Record, Results};
use crate::words::{counted, quoted_list};

pub(crate) struct Reuse<'a> {
    old: &'a Results,
    new: &'a Header,
    dealer: &'a dyn Dealer,
    /// For each old size, the new one with the same rules.
    sizes: Vec<Option<usize>>,
    /// For each new player, the old one with the same [`Identity`] and libraries, if there is one.
    old_players: Vec<Option<PlayerId>>,
    /// For the old players of a game, seat by seat, each new pairing that has them and whether it is swapped.
    pairings: HashMap<Vec<PlayerId>, Vec<(usize, bool)>>,
    hiders: Option<HiderReuse>,
}

impl<'a> Reuse<'a> {
    /// Matches the old run's players and sizes with the new. The error says what keeps every game from being reused.
    pub fn plan(old: &'a Results, new: &'a Header, dealer: &'a dyn Dealer) -> Result<Self, &'static str> {
        let then = &old.header.config;
        let now = &new.config;
        let same_size =
            |old: &Size| now.rules.sizes().iter().position(|new| (new.key, &new.rules) == (old.key, &old.rules));
        let sizes: Vec<_> = then.rules.sizes().iter().map(same_size).collect();
        let obstacles = [
            (then.game.name != now.game.name, "it is of another game"),
            (then.hiders.is_some() != now.hiders.is_some(), "only one of the two runs has hiders"),
            (then.seed != now.seed, "it has another seed; leave `seed` and --seed out to take that run's"),
            (then.clock != now.clock, "it has another [clock], and players are told of the clock"),
            (then.limits.memory_mb != now.limits.memory_mb, "it has another `memory_mb`"),
            (then.rules.referee_settings() != now.rules.referee_settings(), "it has other rules"),
            (sizes.iter().all(Option::is_none), "it has other sizes or rules"),
        ];
        if let Some((_, obstacle)) = obstacles.into_iter().find(|&(applies, _)| applies) {
            return Err(obstacle);
        }
        let old_players = match_players(&old.header, new);
        let pairings = match_pairings(new, &old_players);
        Ok(Self { old, new, dealer, sizes, old_players, pairings, hiders: HiderReuse::plan(old, new) })
    }

    /// The players that the earlier run does not have.
    fn newcomers(&self) -> impl Iterator<Item = &str> {
        self.new.players().filter(|id| self.old_players[id.index()].is_none()).map(|id| self.new.name(id))
    }

    /// Each player that the earlier run has only under another name, with that name.
    fn copied_players(&self) -> impl Iterator<Item = (&str, &str)> {
        let names = |id: PlayerId| Some((self.new.name(id), self.old.header.name(self.old_players[id.index()]?)));
        self.new.players().filter_map(names).filter(|(name, old_name)| name != old_name)
    }

    /// Says how many games are reused, and what that means for each player who is not simply the same as before.
    pub fn summary(&self, games: u64) -> String {
        let mut summary = format!("Reusing {} of {}.", counted(games, "game"), self.old.header.config.origin);
        let newcomers: Vec<_> = self.newcomers().collect();
        let copies: Vec<_> = self.copied_players().collect();
        if !newcomers.is_empty() || copies.is_empty() {
            summary += &format!(" New or changed players: {}.", quoted_list(&newcomers, "and"));
        }
        if let Some(hiders) = &self.hiders {
            summary += &format!(" New or changed hiders: {}.", quoted_list(&hiders.newcomers(), "and"));
        }
        for (name, original) in copies {
            summary += &format!(
                "\n{name:?} is a copy of {original:?}, with the same bytes and params, so its games are copied."
            );
        }
        for name in self.unchecked_players() {
            summary += &format!(
                "\nThe earlier run did not record the libraries that {name:?} loads. If one has changed, leave out --reuse."
            );
        }
        summary
    }

    /// The players that load libraries of their own, of which the earlier run has no hashes.
    fn unchecked_players(&self) -> impl Iterator<Item = &str> {
        let is_unchecked = |id: &PlayerId| {
            let has_libraries =
                self.new.manifest.builds[id.index()].libraries.as_ref().is_some_and(|all| !all.is_empty());
            let old_build = self.old_players[id.index()].map(|old_id| &self.old.header.manifest.builds[old_id.index()]);
            has_libraries && old_build.is_some_and(|build| build.libraries.is_none())
        };
        self.new.players().filter(is_unchecked).map(|id| self.new.name(id))
    }

    /// Copies the games, and returns how many games were copied.
    pub fn copy_to(&self, results: &mut Results) -> Result<u64> {
        if let Some(hiders) = &self.hiders {
            hiders.copy_to(self.old, results)?;
        }
        let mut copied = 0;
        for step in &self.games().chunks(GAMES_PER_STEP) {
            let games: Vec<_> = step.try_collect()?;
            results.add(&games)?;
            copied += games.len() as u64;
        }
        if copied > 0 {
            results.header.manifest.add_machines(&self.old.header.manifest);
            for notice in self.notices() {
                results.header.manifest.add_notice(notice);
            }
            results.save_manifest()?;
        }
        results.commit()?;
        Ok(copied)
    }

    /// What the earlier run found out about the players whose games are copied.
    fn notices(&self) -> impl Iterator<Item = Notice> {
        self.old.header.manifest.notices.iter().flat_map(|notice| {
            let is_same = |id: &PlayerId| self.old_players[id.index()] == Some(notice.player);
            self.new.players().filter(is_same).map(|player| Notice { player, ..notice.clone() })
        })
    }

    /// The games that can be copied, under their new numbers.
    pub fn games(&self) -> impl Iterator<Item = Result<Record>> {
        self.old.games().map(|game| self.renumbered(&game?)).flatten_ok()
    }

    /// An old game under each number that it has in the new plan, which may be none.
    fn renumbered(&self, game: &Record) -> Result<Vec<Record>> {
        let plan = &self.new.plan;
        let seated: Vec<_> = self.old.header.plan.seating(&game.spec).map(|(_, player)| player).collect();
        let Some(size) = self.sizes[game.spec.size] else { return Ok(Vec::new()) };
        let Some(pairings) = self.pairings.get(&seated) else { return Ok(Vec::new()) };
        let Some(round) = self.round_with_deal_of(game, size)? else { return Ok(Vec::new()) };
        let specs = pairings.iter().map(|&(pairing, swapped)| plan.find(pairing, size, round, swapped));
        let is_wanted = |spec: &GameSpec| plan.in_shard(spec, self.new.manifest.shard);
        Ok(specs.filter(is_wanted).map(|spec| Record { spec, ..game.clone() }).collect())
    }

    /// The new round that has an old game's deal and seeds, if one does.
    fn round_with_deal_of(&self, game: &Record, size: usize) -> Result<Option<u64>> {
        let round = game.spec.round;
        if let Some(hiders) = &self.hiders {
            return Ok(hiders.renumbered(round).map(|hiding| hiding.id.0));
        }
        let is_same = round < self.new.manifest.rounds && self.dealer.deal(size, round)? == self.old.unpack(game)?.0;
        Ok(is_same.then_some(round))
    }
}

/// For each new player, the old one that is the same. Among several, that is the one with the same name.
fn match_players(old: &Header, new: &Header) -> Vec<Option<PlayerId>> {
    let by_identity = old.players().into_group_map_by(|&id| Identity::of(old, id));
    let old_player = |id| {
        let identity = Identity::of(new, id);
        let identical = by_identity.get(&identity).filter(|_| identity.is_hashed())?;
        let build = &new.manifest.builds[id.index()];
        let has_same_libraries = |old_id: &PlayerId| old.manifest.builds[old_id.index()].has_libraries_of(build);
        let unchanged = identical.iter().copied().filter(has_same_libraries);
        unchanged.find_or_first(|&old_id| old.name(old_id) == new.name(id))
    };
    new.players().map(old_player).collect()
}

/// Lists the new pairings under the old players that they seat.
fn match_pairings(new: &Header, old_players: &[Option<PlayerId>]) -> HashMap<Vec<PlayerId>, Vec<(usize, bool)>> {
    let mut pairings: HashMap<_, Vec<_>> = HashMap::new();
    for pairing in new.plan.pairings() {
        for seating in 0..new.config.game.kind.seats() as u64 {
            let spec = new.plan.nth(pairing, seating);
            let seated: Option<Vec<_>> = new.plan.seating(&spec).map(|(_, id)| old_players[id.index()]).collect();
            if let Some(seated) = seated {
                pairings.entry(seated).or_default().push((pairing, spec.swapped));
            }
        }
    }
    pairings
}
