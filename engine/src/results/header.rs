//! All that a results file says of its run, apart from the games.

use super::Manifest;
use crate::config::{Clock, CommandLine, Config, Isolation};
use crate::games::MAX_SEATS;
use crate::games::chance::Seed;
use crate::plan::stages::Stage;
use crate::plan::{Cutoffs, GameSpec, Plan, PlayerId};
use crate::words::{quoted_list, suggestion};

#[derive(Clone)]
pub(crate) struct Header {
    /// The config is resolved: it has its seed, and each player has its name, file, strategy and params.
    pub config: Config,
    pub plan: Plan,
    pub manifest: Manifest,
}

impl Header {
    pub fn name(&self, player: PlayerId) -> &str {
        self.config.players[player.index()].name()
    }

    /// In a run whose deals are shuffled, the place in their file of a round's deal, from 0.
    pub fn shuffled_deal_number(&self, round: u64) -> Option<u64> {
        self.manifest.shuffle.as_ref()?.deal_number(self.config.seed?, round)
    }

    /// Each seat's seed in a game. On a hider's boards the seeds go by that hider's key, and not by its place.
    pub fn seeds(&self, seed: Seed, spec: &GameSpec) -> [u64; MAX_SEATS] {
        let key_of = |hider: PlayerId| Some(self.manifest.hiders.as_ref()?.seed_keys[hider.index()]);
        let mut seeds = [0; MAX_SEATS];
        if self.config.game.is_hiding() {
            let hider = self.plan.players(spec.pairing)[0];
            seeds[0] = seed.hider(key_of(hider).unwrap_or(0), spec.round);
            return seeds;
        }
        let key = key_of(self.plan.hider_of(spec.round)).unwrap_or(self.config.rules.sizes()[spec.size].key);
        for (seat, own) in seeds.iter_mut().enumerate().take(self.config.game.kind.seats()) {
            *own = seed.player(key, self.plan.cycle_of(spec.round), seat);
        }
        seeds
    }

    pub fn clock(&self, player: PlayerId) -> Clock {
        self.config.clock_of(&self.config.players[player.index()])
    }

    pub fn isolation(&self, player: PlayerId) -> Isolation {
        self.config.isolation_of(&self.config.players[player.index()])
    }

    /// The player's command, if it ran among files that its hash does not cover.
    pub fn unsealed_command(&self, player: PlayerId) -> Option<&CommandLine> {
        self.config.players[player.index()].command().filter(|_| self.isolation(player) == Isolation::Process)
    }

    /// Adds to `played`, which are the stages so far with their outcomes, the one that follows them. Returns whether
    /// there is one.
    pub fn pair_next_stage(&mut self, mut played: Vec<Stage>, cutoffs: &Cutoffs) -> bool {
        let Some(rules) = self.plan.stage_rules() else { return false };
        let next = rules.pair(&played, cutoffs);
        let goes_on = next.is_some();
        played.extend(next);
        self.plan.set_stages(&played);
        self.manifest.stages = played;
        goes_on
    }

    /// The cutoffs before any fault.
    pub fn no_cutoffs(&self) -> Cutoffs {
        Cutoffs::new(self.config.limits.max_faults, self.manifest.shard.is_some())
    }

    /// Whether thinking adds to the points of any player.
    pub fn has_time_penalty(&self) -> bool {
        self.players().any(|id| self.clock(id).penalty_percent_per_ms > 0.0)
    }

    /// Finds a player by name. The error says that there is no such player, and what may have been meant.
    pub fn find_player(&self, name: &str) -> Result<PlayerId, String> {
        self.players().find(|&id| self.name(id) == name).ok_or_else(|| {
            let names: Vec<_> = self.players().map(|id| self.name(id)).collect();
            if self.config.hiders.iter().flatten().any(|hider| hider.name() == name) {
                let hunters = quoted_list(&names, "or");
                return format!(
                    "{name:?} is a hider, and this takes a hunter: {hunters}; `ringside report --hider` shows how a \
                     hider did"
                );
            }
            format!("no {} is named {name:?}; {}", self.config.game.player_noun(), suggestion(name, &names))
        })
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.config.players.len() as u16).map(PlayerId)
    }
}
