//! Puts a roster in the order of an earlier run's standings, and keeps only its best if the config says so.

use std::collections::{HashMap, HashSet};

use super::roster::{Member, Roster};
use crate::analysis::{Standing, Summary};
use crate::config::{Config, Seeding};
use crate::error::Result;
use crate::results::Results;
use crate::words::{counted, quoted_list, shell_path};

/// The finished run that `seeding` names.
pub(super) struct Qualifier {
    seeding: Seeding,
    /// The name of its tournament.
    pub name: String,
    /// Its players in order of rank, without those that are disqualified or have no rank.
    ranked: Vec<Standing>,
    /// All its players and entries, even the rejected.
    entrants: HashSet<String>,
}

impl Qualifier {
    pub fn read(seeding: Seeding, config: &Config) -> Result<Self> {
        let file = &seeding.file;
        let unusable = |cause| file.error(format_args!("`seeding` cannot be used: {cause}"));
        let results = Results::open(&file.value).map_err(|error| unusable(error.to_string()))?;
        let summary = Summary::of(&results).map_err(|error| unusable(error.to_string()))?;
        let earlier = &results.header;
        let path = shell_path(&file.value);
        if earlier.config.game.name != config.game.name {
            let its_game = earlier.config.game.title;
            return Err(unusable(format!("{path} is of {its_game}; name a run of {}", config.game.title)));
        }
        if earlier.manifest.shard.is_some() {
            return Err(unusable(format!(
                "{path} is one shard; name the file that `ringside merge` makes of them all"
            )));
        }
        if !summary.is_complete() {
            return Err(unusable(format!("that run is unfinished; to play the rest: ringside resume {path}")));
        }
        let rejected = earlier.manifest.rejected.iter().filter_map(|entry| entry.player.clone());
        let entrants = summary.standings.iter().map(|row| row.name.clone()).chain(rejected).collect();
        let mut ranked = summary.standings;
        ranked.retain(|row| row.has_rank());
        Ok(Self { seeding, name: earlier.config.name.clone(), ranked, entrants })
    }

    /// Whether it leaves some players out.
    pub fn is_selective(&self) -> bool {
        self.seeding.best.is_some()
    }

    /// Players are matched by name. Those without a rank come last, in the order that they had.
    pub fn seed(&self, roster: &mut Roster) -> Result<()> {
        let places: HashMap<_, _> = self.ranked.iter().map(Standing::player).zip(0usize..).collect();
        let place = |member: &Member| places.get(member.config.name()).copied();
        roster.members.sort_by_key(|member| place(member).unwrap_or(usize::MAX));
        let with_rank: Vec<_> = roster.members.iter().map_while(place).collect();
        if with_rank.is_empty() {
            let names: Vec<_> = self.ranked.iter().map(Standing::player).collect();
            return Err(self.seeding.file.error(format_args!(
                "`seeding` ranks none of this config's players; enter them under their names there, which are {}",
                quoted_list(&names, "and")
            )));
        }
        roster.warnings.extend(self.absentees_warning(&roster.members));
        let Some(best) = self.seeding.best else { return Ok(()) };
        // Whoever is before this place in the earlier run has qualified.
        let cut = with_rank.get(best - 1).map_or(self.ranked.len(), |last| last + 1);
        roster.warnings.extend(self.cut_warnings(best, cut, &with_rank));
        roster.members.truncate(best.min(with_rank.len()));
        let has_qualified = |name: &str| places.get(name).is_some_and(|&place| place < cut);
        roster.rejected.retain(|entry| entry.player.as_deref().is_some_and(has_qualified));
        Ok(())
    }

    fn absentees_warning(&self, members: &[Member]) -> Option<String> {
        let names = members.iter().map(|member| member.config.name());
        let absentees: Vec<_> = names.filter(|&name| !self.entrants.contains(name)).collect();
        let fate = if self.is_selective() { "left out" } else { "seeded last" };
        (!absentees.is_empty())
            .then(|| format!("{fate}, for having had no part in {:?}: {}", self.name, quoted_list(&absentees, "and")))
    }

    /// What to say of the cut, given the places in the earlier run of the players that are `present` here.
    fn cut_warnings(&self, best: usize, cut: usize, present: &[usize]) -> Vec<String> {
        let mut warnings = Vec::new();
        let absent = (0..cut).filter(|place| !present.contains(place));
        let absent: Vec<_> = absent.map(|place| self.ranked[place].player()).collect();
        if !absent.is_empty() {
            warnings.push(format!("these qualified, but are absent or rejected here: {}", quoted_list(&absent, "and")));
        }
        if present.len() < best {
            let players = counted(present.len() as u64, "player");
            warnings.push(format!("`best` is {best}, but {:?} ranks only {players} of this config", self.name));
        }
        if present.contains(&cut) && self.ranked[cut - 1].is_level_with(&self.ranked[cut]) {
            let [last, next] = [cut - 1, cut].map(|place| self.ranked[place].player());
            warnings.push(format!(
                "{last:?} qualifies and {next:?} does not, although {:?} could hardly tell them apart; consider a larger \
                 `best`",
                self.name
            ));
        }
        warnings
    }
}
