//! Who meets whom, and in what order.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::PlayerId;
use crate::config::{Config, Located, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::GameKind;
use crate::words::{counted, suggestion};

/// A round robin takes a group of this many players through the rest of the field, and then the next group. The group's
/// workers stay alive meanwhile, so a large field starts one worker for so many pairings, and not one for each.
pub(crate) const GROUP_SIZE: u16 = 12;

/// The pairings that are known before the first game.
pub(super) fn of(config: &Config) -> Result<Vec<[PlayerId; 2]>> {
    let count = config.players.len() as u16;
    let seats = config.game.kind.seats();
    if usize::from(count) < seats {
        let needed = counted(seats as u64, "player");
        let cure = "add a [[player]], or an `enter` folder with libraries";
        return Err(Error::at(
            &config.origin,
            format_args!("{} needs {needed} or more, and has {count}; {cure}", config.game.title),
        ));
    }
    let pairs: Vec<[u16; 2]> = match config.game.kind {
        GameKind::Solo => (0..count).map(|player| [player; 2]).collect(),
        GameKind::Duel => match &config.schedule.format {
            ScheduleFormat::Gauntlet(None) => gauntlet(count, &[0]),
            ScheduleFormat::Gauntlet(Some(names)) => gauntlet(count, &challengers(config, names)?),
            ScheduleFormat::Swiss(_) | ScheduleFormat::Knockout => Vec::new(),
            ScheduleFormat::RoundRobin => round_robin(count),
            ScheduleFormat::Pairs(pairs) => listed(config, pairs)?,
        },
    };
    Ok(pairs.into_iter().map(|pair| pair.map(PlayerId)).collect())
}

/// How many hiders there are. A config that asks for hiders must have one.
pub(super) fn count_hiders(config: &Config) -> Result<u64> {
    match config.hiders.as_deref() {
        Some([]) => Err(Error::at(&config.origin, "no entry has a hider to place the boards; add a [[hider]]")),
        hiders => Ok(hiders.map_or(0, |hiders| hiders.len() as u64)),
    }
}

/// Refuses an `anchor` that could never have a rating.
pub(crate) fn check_anchor(config: &Config) -> Result<()> {
    let Some(anchor) = &config.anchor else { return Ok(()) };
    if config.game.kind == GameKind::Solo {
        return Err(anchor.error(format_args!("{} has no ratings to anchor; leave it out", config.game.title)));
    }
    let names: Vec<_> = config.players.iter().map(|player| player.name()).collect();
    let name = anchor.value.as_str();
    if !names.contains(&name) {
        return Err(anchor.error(format_args!("the anchor {name:?} is no player; {}", suggestion(name, &names))));
    }
    Ok(())
}

fn round_robin(count: u16) -> Vec<[u16; 2]> {
    let mut pairs = Vec::new();
    for group_start in (0..count).step_by(GROUP_SIZE.into()) {
        for opponent in group_start..count {
            let members = group_start..opponent.min(group_start + GROUP_SIZE);
            pairs.extend(members.map(|member| [member, opponent]));
        }
    }
    pairs
}

/// Each opponent meets all the challengers in turn, so that its worker is started only once.
fn gauntlet(count: u16, challengers: &[u16]) -> Vec<[u16; 2]> {
    let opponents = (0..count).filter(|player| !challengers.contains(player));
    let pairs_with = |opponent: u16| challengers.iter().map(move |&one| [one.min(opponent), one.max(opponent)]);
    opponents.flat_map(pairs_with).collect()
}

fn challengers(config: &Config, names: &Located<Vec<String>>) -> Result<Vec<u16>> {
    if let Some(name) = names.value.iter().duplicates().next() {
        return Err(names.error(format_args!("`challengers` has {name:?} twice; remove one")));
    }
    let number = player_finder(config, "challengers", &names.place);
    let challengers: Vec<_> = names.value.iter().map(|name| number(name)).collect::<Result<_>>()?;
    if challengers.len() == config.players.len() {
        return Err(names.error("every player is a challenger, and challengers do not meet; add an opponent"));
    }
    Ok(challengers)
}

/// Makes a function that gives a player's place in the config from its name. Its errors blame `key`, at `place`.
fn player_finder<'a>(config: &'a Config, key: &'a str, place: &'a str) -> impl Fn(&str) -> Result<u16> + 'a {
    let names: Vec<_> = config.players.iter().map(|player| player.name()).collect();
    let numbers: HashMap<_, _> = names.iter().copied().zip(0u16..).collect();
    move |name| {
        let cause = || format!("`{key}` names {name:?}, which is no player; {}", suggestion(name, &names));
        numbers.get(name).copied().ok_or_else(|| Error::at(place, cause()))
    }
}

fn listed(config: &Config, pairs: &Located<Vec<[String; 2]>>) -> Result<Vec<[u16; 2]>> {
    let number = player_finder(config, "pairs", &pairs.place);
    let mut seen = HashSet::new();
    let read = |[one, other]: &[String; 2]| {
        let a = number(one)?;
        let b = number(other)?;
        let pair = [a.min(b), a.max(b)];
        if a == b {
            Err(pairs.error(format_args!("`pairs` has {one:?} meet itself; enter it again under another name")))
        } else if !seen.insert(pair) {
            Err(pairs.error(format_args!("`pairs` has {one:?} and {other:?} twice; one entry plays both seatings")))
        } else {
            Ok(pair)
        }
    };
    pairs.value.iter().map(read).collect()
}
