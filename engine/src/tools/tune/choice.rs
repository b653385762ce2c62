//! Which player is tuned, against whom, and in which params.

use super::axis::ParamAxis;
use crate::agents::ParamInfo;
use crate::config::{Config, Located, PlayerConfig, Tune};
use crate::error::Result;
use crate::plan::PlayerId;
use crate::results::Header;
use crate::setup::roster::{Options, Roster, find_name};
use crate::words::suggestion;

/// An opponent for a player that is alone in its config: the same player, with its starting params.
pub(super) fn untuned_copy(player: &PlayerConfig, options: Options, config: &Config) -> Result<PlayerConfig> {
    let resolved = Roster::resolve(config, options)?.members.pop().map(|member| member.config);
    let resolved = resolved.unwrap_or_else(|| player.clone());
    let name = Located::new(format!("{} (untuned)", resolved.name()), &player.program.place);
    Ok(PlayerConfig { name: Some(name), ..resolved })
}

/// The players that the schedule pairs with this one.
pub(super) fn opponents(header: &Header, player: PlayerId, tune: &Tune) -> Result<Vec<PlayerId>> {
    let pairings = header.plan.pairings().map(|pairing| header.plan.players(pairing));
    let met: Vec<_> = pairings.filter(|players| players.contains(&player)).flatten().copied().collect();
    if met.is_empty() {
        return Err(tune.player.error(format_args!("{:?} meets nobody; add it to `pairs`", tune.player.value)));
    }
    Ok(met.into_iter().filter(|&id| id != player).collect())
}

/// An axis for each param that the search varies.
pub(super) fn axes(tune: &Tune, declared: &[ParamInfo], start: &[f64]) -> Result<Vec<ParamAxis>> {
    let player = &tune.player.value;
    let names: Vec<_> = declared.iter().map(|param| param.name.as_str()).collect();
    let find = |name: &Located<String>| {
        find_name(&names, &name.value).ok_or_else(|| {
            let cure = suggestion(&name.value, &names);
            name.error(format_args!("{player:?} has no param {:?}; {cure}", name.value))
        })
    };
    let chosen: Vec<_> = match &tune.params {
        Some(params) => params.iter().map(find).collect::<Result<_>>()?,
        None => (0..declared.len()).collect(),
    };
    let mut axes = Vec::new();
    for (index, (info, &start)) in declared.iter().zip(start).enumerate() {
        if chosen.contains(&index) && info.min < info.max {
            axes.push(ParamAxis::new(index, info, start));
        }
    }
    if axes.is_empty() {
        let cure = "declare some in its strategy, with bounds";
        return Err(tune.player.error(format_args!("{player:?} has no params that can vary; {cure}")));
    }
    Ok(axes)
}
