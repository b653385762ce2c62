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

/// The prizes to announce, of which there are none if no game counts. The newcomer's prize is left out if nobody is a
/// recent winner, since it would only repeat the overall one.
pub(super) fn of(header: &Header, summary: &Summary) -> Vec<Award> {
    let prizes = &summary.prizes;
    if matches!(prizes.overall, Prize::NoContender) {
        return Vec::new();
    }
    let [overall_title, newcomers_title] =
        if summary.is_final() { ["Overall prize", "Newcomer's prize"] } else { ["Leader so far", "Leading newcomer"] };
    let award = |title, prize: &Prize, lead: Option<PrizeLead>| {
        let remark = match prize {
            Prize::Won(_) => lead.map(|lead| lead_remark(header, lead)),
            Prize::Withheld { .. } => Some("The games do not put the first in rank ahead of all its rivals.".into()),
            Prize::NoContender => Some("Every ranked player is a recent winner.".into()),
        };
        Award { title, winner: prize.winner(), remark }
    };
    let [overall_lead, newcomers_lead] = summary.prize_leads;
    let mut awards = vec![award(overall_title, &prizes.overall, overall_lead)];
    if header.config.players.iter().any(|player| player.recent_winner) {
        awards.push(award(newcomers_title, &prizes.newcomer, newcomers_lead));
    }
    awards
}

fn lead_remark(header: &Header, PrizeLead { runner_up, gap }: PrizeLead) -> String {
    let doubt = if gap.is_clear() { "" } else { ", which could be chance" };
    format!("It leads {} by {} points a game{doubt}.", header.name(runner_up), gap.plus_minus(3))
}
