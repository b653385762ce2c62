//! Which player is tuned, against whom, and in which params.

use super::axis::ParamAxis;
use crate::agents::ParamInfo;
use crate::config::{Config, Located, PlayerConfig, Tune};
use crate::error::Result;
use crate::plan::PlayerId;
use crate::results::Header;
use crate::setup::roster::{Options, Roster};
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
    let names: Vec<_> = declared.iter().map(|param| &param.name).collect();
    let find = |name: &Located<String>| {
        let exact = names.iter().position(|known| **known == name.value);
        exact.or_else(|| names.iter().position(|known| known.eq_ignore_ascii_case(&name.value))).ok_or_else(|| {
            name.error(format_args!("{player:?} has no param {:?}; {}", name.value, suggestion(&name.value, &names)))
        })
    };
    let chosen: Option<Vec<_>> = tune.params.as_ref().map(|params| params.iter().map(find).collect()).transpose()?;
    let is_varied = |index: usize, info: &ParamInfo| {
        let is_chosen = chosen.as_ref().is_none_or(|chosen| chosen.contains(&index));
        is_chosen && info.min < info.max
    };
    let params = declared.iter().zip(start).enumerate().filter(|&(index, (info, _))| is_varied(index, info));
    let axes: Vec<_> = params.map(|(index, (info, &start))| ParamAxis::new(index, info, start)).collect();
    if axes.is_empty() {
        let cure = "declare some in its strategy, with bounds";
        return Err(tune.player.error(format_args!("{player:?} has no params that can vary; {cure}")));
    }
    Ok(axes)
}
