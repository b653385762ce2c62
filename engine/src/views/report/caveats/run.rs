//! Caveats about how and where the whole run was played.

use super::caveat::{Caveat, CaveatKind, names};
use crate::analysis::Summary;
use crate::results::Header;
use crate::views::report::notes;
use crate::words::{counted, thousands};

pub(super) fn damaged(_: &Header, summary: &Summary) -> Vec<Caveat> {
    let caveat =
        |lost| Caveat::of_run(CaveatKind::Damaged, format!("The results file is damaged, and has lost {lost}."));
    Vec::from_iter(summary.damage.as_ref().map(caveat))
}

pub(super) fn unfinished(header: &Header, summary: &Summary) -> Vec<Caveat> {
    if summary.is_complete() {
        return Vec::new();
    }
    if let Some(players) = &summary.catching_up {
        let text = format!("Games are left to play for {}, so ranks may change.", names(header, players));
        return vec![Caveat { kind: CaveatKind::Unfinished, players: players.clone(), text }];
    }
    let cure = match header.manifest.shard {
        Some(shard) => format!("This is shard {shard}; `ringside merge` joins it to the others."),
        None if summary.damage.is_some() => {
            "`ringside merge` saves the sound games to a file that can be resumed.".into()
        }
        None => "`ringside resume` plays the rest.".into(),
    };
    let text = format!(
        "This run is unfinished: it has {} of {}, so the standings may change and no prize is given. {cure}",
        thousands(summary.games),
        counted(summary.planned, "game"),
    );
    vec![Caveat::of_run(CaveatKind::Unfinished, text)]
}

pub(super) fn anchor_unrated(header: &Header, summary: &Summary) -> Vec<Caveat> {
    let has_other_zero = summary.anchor.is_none() && summary.standings.iter().any(|row| row.rating.is_some());
    let Some(anchor) = header.config.anchor.as_ref().filter(|_| has_other_zero) else { return Vec::new() };
    let text = format!("The anchor {} has no round that counts, so ratings are above the field's mean.", anchor.value);
    vec![Caveat::of_run(CaveatKind::AnchorUnrated, text)]
}

pub(super) fn rescored(_: &Header, summary: &Summary) -> Vec<Caveat> {
    Vec::from_iter(summary.played_penalty.map(|played| Caveat::of_run(CaveatKind::Rescored, notes::rescored(played))))
}

pub(super) fn different_processors(header: &Header, _: &Summary) -> Vec<Caveat> {
    let caveat = |warning| Caveat::of_run(CaveatKind::DifferentProcessors, format!("Warning: {warning}."));
    Vec::from_iter(header.manifest.processors_warning().map(caveat))
}

pub(super) fn missing_protections(header: &Header, _: &Summary) -> Vec<Caveat> {
    let text = |missing| format!("The system lacked {missing}.");
    let caveat = |missing| Caveat::of_run(CaveatKind::MissingProtections, text(missing));
    header.manifest.missing_protections.iter().map(caveat).collect()
}
