//! Copies the boards of the hiders that have not changed, so that the hunts on them can be copied too.

use std::collections::HashMap;

use itertools::Itertools;
use roaring::RoaringBitmap;

use super::identity::Identity;
use crate::error::Result;
use crate::plan::{GameId, GameSpec, PlayerId};
use crate::results::{GAMES_PER_STEP, Header, Notice, Record, Results};

/// Which hiders of the earlier run would place the same boards again.
pub(super) struct HiderReuse {
    /// The headers of the hiders' own runs.
    old: Header,
    new: Header,
    /// For each old hider, the new one with the same [`Identity`], libraries and seeds, if there is one.
    new_hiders: Vec<Option<PlayerId>>,
    /// The old rounds whose boards are stored. The hunts on a board that is lost cannot stay, since another replaces it.
    boards: RoaringBitmap,
}

impl HiderReuse {
    pub fn plan(old_results: &Results, new: &Header) -> Option<Self> {
        let old = old_results.header.hiding()?;
        let new = new.hiding()?;
        let key = |header: &Header, id: PlayerId| Some(header.manifest.hiders.as_ref()?.seed_keys[id.index()]);
        let by_key: HashMap<_, _> = new.players().map(|id| (key(&new, id), id)).collect();
        let new_hider = |old_id| {
            let &id = by_key.get(&key(&old, old_id))?;
            let identity = Identity::of(&new, id);
            let has_same_libraries =
                old.manifest.builds[old_id.index()].has_libraries_of(&new.manifest.builds[id.index()]);
            let is_unchanged = identity.is_hashed() && identity == Identity::of(&old, old_id) && has_same_libraries;
            is_unchanged.then_some(id)
        };
        let new_hiders = old.players().map(new_hider).collect();
        // A hiding that cannot be read is passed over here, and reported when the boards are copied.
        let boards = old_results.hidings().flatten().map(|hiding| hiding.spec.id.0 as u32).collect();
        Some(Self { old, new, new_hiders, boards })
    }

    /// The new hiding that an old round's board is copied to, if it is copied.
    pub fn renumbered(&self, old_round: u64) -> Option<GameSpec> {
        let old = self.old.plan.spec(GameId(old_round));
        let hider = self.new_hiders[old.pairing].filter(|_| self.boards.contains(old_round as u32))?;
        let spec = (old.round < self.new.manifest.rounds).then(|| self.new.plan.nth(hider.index(), old.round))?;
        self.new.plan.in_shard(&spec, self.new.manifest.shard).then_some(spec)
    }

    pub fn copy_to(&self, old: &Results, results: &mut Results) -> Result<()> {
        let renumbered = |hiding: Record| Some(Record { spec: self.renumbered(hiding.spec.id.0)?, ..hiding });
        for step in &old.hidings().filter_map_ok(renumbered).chunks(GAMES_PER_STEP) {
            results.add_hidings(&step.collect::<Result<Vec<_>>>()?)?;
        }
        let mut hiding = self.new.clone();
        for notice in &self.old.manifest.notices {
            if let Some(player) = self.new_hiders[notice.player.index()] {
                hiding.manifest.add_notice(Notice { player, ..notice.clone() });
            }
        }
        results.header.keep_notices_of(&hiding);
        results.save_manifest()
    }

    pub fn newcomers(&self) -> Vec<&str> {
        self.new.players().filter(|&id| !self.new_hiders.contains(&Some(id))).map(|id| self.new.name(id)).collect()
    }
}
