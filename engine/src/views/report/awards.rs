//! The prizes in words, for the text and the page alike.

use crate::analysis::{Prize, PrizeLead, Summary};
use crate::plan::PlayerId;
use crate::results::Header;

pub(super) struct Award {
    pub title: &'static str,
    pub winner: Option<PlayerId>,
    /// A sentence on how clear the win is, or on why there is no winner.
    pub remark: Option<String>,
}

/// There is none if no game counts. The newcomer's prize is left out if nobody is a recent winner, since it would only
/// repeat the overall one.
pub(super) fn of(header: &Header, summary: &Summary) -> Vec<Award> {
    let prizes = &summary.prizes;
    if matches!(prizes.overall, Prize::NoContender) {
        return Vec::new();
    }
    let titles =
        if summary.is_final() { ["Overall prize", "Newcomer's prize"] } else { ["Leader so far", "Leading newcomer"] };
    let award = |(title, prize, lead): (_, &Prize, Option<PrizeLead>)| {
        let remark = match prize {
            Prize::Won(_) => lead.map(|lead| lead_remark(header, lead)),
            Prize::Withheld { .. } => Some("The games do not put the first in rank ahead of all its rivals.".into()),
            Prize::NoContender => Some("Every ranked player is a recent winner.".into()),
        };
        Award { title, winner: prize.winner(), remark }
    };
    let count = if header.config.players.iter().any(|player| player.recent_winner) { 2 } else { 1 };
    itertools::izip!(titles, [&prizes.overall, &prizes.newcomer], summary.prize_leads).take(count).map(award).collect()
}

fn lead_remark(header: &Header, PrizeLead { runner_up, gap }: PrizeLead) -> String {
    let doubt = if gap.is_clear() { "" } else { ", which could be chance" };
    format!("It leads {} by {} points a game{doubt}.", header.name(runner_up), gap.plus_minus(3))
}
