//! Which player is tuned, against whom, and in which params.

use super::knob::Knob;
use crate::agents::ParamInfo;
use crate::config::{Config, Located, PlayerConfig, Tune};
use crate::error::Result;
use crate::plan::PlayerId;
use crate::results::Header;
use crate::setup::roster::{Options, Roster};
use crate::words::suggestion;

/// A copy of a player that has nobody else to meet.
pub(super) fn sparring_partner(player: &PlayerConfig, options: Options, config: &Config) -> Result<PlayerConfig> {
    let settled = Roster::resolve(config, options)?.members.pop().map(|member| member.config);
    let settled = settled.unwrap_or_else(|| player.clone());
    let name = Located::new(format!("{} (untuned)", settled.name()), &player.program.place);
    Ok(PlayerConfig { name: Some(name), ..settled })
}

/// Those whom the schedule has the player meet.
pub(super) fn opponents(header: &Header, player: PlayerId, tune: &Tune) -> Result<Vec<PlayerId>> {
    let pairings = header.plan.pairings().map(|pairing| header.plan.players(pairing));
    let met: Vec<_> = pairings.filter(|players| players.contains(&player)).flatten().copied().collect();
    if met.is_empty() {
        return Err(tune.player.error(format_args!("{:?} meets nobody; add it to `pairs`", tune.player.value)));
    }
    Ok(met.into_iter().filter(|&id| id != player).collect())
}

pub(super) fn knobs(tune: &Tune, declared: &[ParamInfo], start: &[f64]) -> Result<Vec<Knob>> {
    let (player, names) = (&tune.player.value, declared.iter().map(|param| &param.name).collect::<Vec<_>>());
    let find = |name: &Located<String>| {
        let exact = names.iter().position(|known| **known == name.value);
        exact.or_else(|| names.iter().position(|known| known.eq_ignore_ascii_case(&name.value))).ok_or_else(|| {
            name.error(format_args!("{player:?} has no param {:?}; {}", name.value, suggestion(&name.value, &names)))
        })
    };
    let chosen: Option<Vec<_>> = tune.params.as_ref().map(|params| params.iter().map(find).collect()).transpose()?;
    let is_free = |index: usize, info: &ParamInfo| {
        info.min < info.max && chosen.as_ref().is_none_or(|chosen| chosen.contains(&index))
    };
    let params = declared.iter().zip(start).enumerate().filter(|&(index, (info, _))| is_free(index, info));
    let knobs: Vec<_> = params.map(|(index, (info, &start))| Knob::new(index, info, start)).collect();
    if knobs.is_empty() {
        let cure = "declare some in its strategy, with bounds";
        return Err(tune.player.error(format_args!("{player:?} has no params that can vary; {cure}")));
    }
    Ok(knobs)
}
