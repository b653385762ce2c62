//! The answer of `profile`.

use std::io::{self, Write};

use crate::tools::profile::Profile;
use crate::words::{counted, printable, shell_path, shortened, thousands};

const LISTED_FUNCTIONS: usize = 15;
/// A function's name is cut to so many characters.
const LONGEST_FUNCTION: usize = 90;
/// With fewer samples than this, a share of 10% is uncertain by more than two points.
const FEW_SAMPLES: u64 = 1000;

/// The reasons why the profile may not show where the player's time usually goes.
pub(crate) fn warnings(profile: &Profile) -> Vec<String> {
    let mut warnings = Vec::new();
    let standing = &profile.standing;
    if let Some(fault) = standing.first_fault.as_ref().and_then(|game| game.fault.as_ref()) {
        let games = counted(standing.faults(), "game");
        warnings.push(format!("it forfeited {games}, the first ({}) {}", fault.kind.name(), fault.detail));
    }
    if profile.was_restarted {
        let warning = "its worker had to be replaced, and the profile ends there; `ringside check` looks for the cause";
        warnings.push(warning.into());
    } else if total_samples(profile) < FEW_SAMPLES {
        warnings.push("there are too few samples for small shares to mean much; raise --seconds".into());
    }
    warnings
}

pub(crate) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let total = total_samples(profile);
    let name = printable(profile.standing.player());
    writeln!(out, "{name}: {} in {}\n", counted(total, "sample"), counted(profile.standing.games(), "game"))?;
    writeln!(out, " Share  Samples  Function")?;
    for spot in profile.hotspots.iter().take(LISTED_FUNCTIONS) {
        let share = 100.0 * spot.samples as f64 / total as f64;
        let place = format!("{} ({})", shortened(&spot.function, LONGEST_FUNCTION), spot.file);
        writeln!(out, "{share:5.1}%  {:>7}  {}", thousands(spot.samples), printable(&place))?;
    }
    writeln!(out, "\nTo see more: perf report -i {}", printable(&shell_path(&profile.data)))
}

fn total_samples(profile: &Profile) -> u64 {
    profile.hotspots.iter().map(|spot| spot.samples).sum()
}
