//! Caveats about how much of a Swiss's or a knockout's order may be chance.

use itertools::Itertools;

use super::caveat::{Caveat, CaveatKind, names};
use crate::analysis::{Standing, Summary};
use crate::plan::PlayerId;
use crate::plan::stages::{Decider, Match, Merit};
use crate::results::Header;
use crate::words::thousands;

/// Each prize whose winner is ahead of a rival for it by a tie-break alone.
pub(super) fn prize_by_tie_break(header: &Header, summary: &Summary) -> Vec<Caveat> {
    for_each_prize(summary, |winner, is_for_newcomers| {
        let mut contenders = summary.standings.iter().filter(|row| may_win(header, row, is_for_newcomers));
        let first = contenders.next().filter(|row| row.id == winner)?;
        let rivals: Vec<_> = contenders.take_while(|row| first.is_level_with(row)).map(|row| row.id).collect();
        let text = format!("{} takes its prize ahead of {} only by a tie-break.", first.name, names(header, &rivals));
        about_rivals(CaveatKind::TieBreak, first.id, rivals, text)
    })
}

/// Each prize that its winner may owe to matches that it did not have to win.
pub(super) fn prize_without_play(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let byes = summary.stages.iter().flat_map(|stage| &stage.byes).counts();
    let byes = |row: &Standing| byes.get(&row.id).copied().unwrap_or(0) as f64;
    // This is a player's match points for each match that it had to play. Only a Swiss has match points.
    let share_won = |row: &Standing| match row.placing?.merit {
        Merit::Swiss { match_points, .. } => {
            Some((match_points - byes(row)) / (summary.stages.len() as f64 - byes(row)))
        }
        Merit::Knockout { .. } => None,
    };
    for_each_prize(summary, |winner, is_for_newcomers| {
        let first = summary.standings.iter().find(|row| row.id == winner)?;
        if first.games() == 0 {
            let text =
                format!("{} takes its prize with no game that counts: its opponents were disqualified.", first.name);
            return Some(Caveat { kind: CaveatKind::Unplayed, players: vec![first.id], text });
        }
        let winners_share = share_won(first)?;
        let contenders = summary.standings.iter().filter(|row| may_win(header, row, is_for_newcomers));
        let with_fewer_byes = contenders.filter(|row| byes(row) < byes(first));
        let rivals: Vec<_> =
            with_fewer_byes.filter(|row| share_won(row) >= Some(winners_share)).map(|row| row.id).collect();
        let text = format!("{} takes its prize ahead of {} only by a bye.", first.name, names(header, &rivals));
        about_rivals(CaveatKind::Unplayed, first.id, rivals, text)
    })
}

/// A caveat about a winner and its rivals, if it has any.
fn about_rivals(kind: CaveatKind, winner: PlayerId, rivals: Vec<PlayerId>, text: String) -> Option<Caveat> {
    if rivals.is_empty() {
        return None;
    }
    Some(Caveat { kind, players: [vec![winner], rivals].concat(), text })
}

/// Once all stages are played, asks for a caveat about each prize, given its winner and whether it is for newcomers.
/// A winner of both prizes gets one caveat at most.
fn for_each_prize(summary: &Summary, caveat: impl Fn(PlayerId, bool) -> Option<Caveat>) -> Vec<Caveat> {
    if summary.stages.is_empty() || !summary.is_complete() {
        return Vec::new();
    }
    let prizes = [(summary.prizes.overall.winner(), false), (summary.prizes.newcomer.winner(), true)];
    let caveats = prizes.into_iter().filter_map(|(winner, is_for_newcomers)| caveat(winner?, is_for_newcomers));
    caveats.unique_by(|caveat| caveat.players[0]).collect()
}

fn may_win(header: &Header, row: &Standing, is_for_newcomers: bool) -> bool {
    let is_barred = is_for_newcomers && !row.is_newcomer(header);
    !row.disqualified && !is_barred
}

/// How many wins the games do not bear out, and which of them are the leader's.
pub(super) fn close_matches(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let is_close_win = |played: &&Match| {
        let won = played.outcome.filter(|outcome| outcome.winner.is_some());
        won.is_some_and(|outcome| outcome.is_close() || outcome.decided_by == Decider::Seeding)
    };
    let matches = summary.stages.iter().flat_map(|stage| &stage.matches);
    let decided = matches.clone().filter(|played| played.outcome.is_some()).count() as u64;
    let close: Vec<_> = matches.filter(is_close_win).collect();
    if close.is_empty() {
        return Vec::new();
    }
    let Some(leader) = summary.standings.first() else { return Vec::new() };
    let mut text = format!(
        "Matches won by a gap within its error, which chance may have decided: {} of {}.",
        thousands(close.len() as u64),
        thousands(decided),
    );
    let leaders_wins = close.iter().filter(|played| played.winner() == Some(leader.id));
    let beaten: Vec<_> =
        leaders_wins.flat_map(|played| played.players).filter(|&id| id != leader.id).unique().collect();
    if !beaten.is_empty() {
        text += &format!(" That is how {} beat {}.", leader.name, names(header, &beaten));
    }
    vec![Caveat::of_run(CaveatKind::CloseMatches, text + " More rounds make a match surer.")]
}
