//! A ladder's entrants and their versions, for its organiser.

use std::collections::BTreeMap;
use std::io::Write;

use crate::error::Result;
use crate::os::CancelToken;
use crate::results::ladder::{LadderStore, Series, Version, VersionState};
use crate::words::printable;

/// A line for each entrant: which version plays, what became of its latest, and whether it has a token.
pub(crate) fn write_entrants(store: &LadderStore, out: &mut dyn Write) -> Result<()> {
    let mut facts = BTreeMap::<String, Vec<String>>::new();
    let field = store.field()?;
    let ranked = store.results(&field, Series::Ranked, &CancelToken::on_interrupt())?;
    // An entrant may have several versions in the field, and only the last of them is mentioned.
    let mut playing = BTreeMap::new();
    for (member, player) in field.members.iter().zip(ranked.header.players()) {
        let Some(Version { entrant, number, .. }) = &member.version else { continue };
        let state = if ranked.cutoffs.is_disqualified(player) { "is disqualified" } else { "plays" };
        playing.insert(entrant.clone(), format!("version {number} {state}"));
    }
    for (entrant, fact) in playing {
        facts.entry(entrant).or_default().push(fact);
    }
    for version in store.latest_versions()?.into_iter().filter(|version| version.state != VersionState::Accepted) {
        let fact = format!("version {} is {}", version.number, state_name(&version));
        facts.entry(version.entrant).or_default().push(fact);
    }
    for entrant in store.invited()? {
        facts.entry(entrant).or_default().push("has a token".into());
    }
    for (entrant, facts) in facts {
        writeln!(out, "{}: {}", printable(&entrant), facts.join("; "))?;
    }
    Ok(())
}

/// Each of an entrant's versions, the oldest first.
pub(crate) fn write_versions(store: &LadderStore, entrant: &str, out: &mut dyn Write) -> Result<()> {
    for version in store.versions_of(entrant, u32::MAX)?.iter().rev() {
        let received = jiff::Timestamp::from_second(version.received).unwrap_or_default();
        writeln!(out, "version {}, {}: {}, {received}", version.number, state_name(version), printable(&version.file))?;
        let mut parts = vec![format!("kept as {}", version.path.display())];
        for line in &version.findings.checks {
            let grade = if line.passed { "ok" } else { "FAIL" };
            parts.push(format!("{grade} {}: {}", line.check, line.finding));
        }
        parts.extend(version.findings.build_log.clone());
        for line in parts.iter().flat_map(|part| part.lines()) {
            writeln!(out, "  {}", printable(line))?;
        }
    }
    Ok(())
}

fn state_name(version: &Version) -> &'static str {
    match version.state {
        VersionState::Queued => "queued",
        VersionState::Accepted => "accepted",
        VersionState::Rejected => "rejected",
        VersionState::Removed => "removed",
    }
}
