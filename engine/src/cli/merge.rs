//! `ringside merge`.

use std::io::Write;
use std::path::PathBuf;

use super::console;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::os::process;
use crate::results::Results;
use crate::words::{counted, printable, shell_path};

/// So many of the files that this process may open are kept for other uses than the shards.
const RESERVED_FILES: u64 = 16;

/// Join the shards of a tournament into one results file
///
/// A shard given twice does no harm. If one is missing, `ringside resume` plays its games. From a damaged file it takes
/// the games that are sound.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside merge shard-1.db shard-2.db --out spring.db")]
pub(super) struct Merge {
    /// The shards' results files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The results file to write, which must not exist yet
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
}

impl Merge {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let most = process::open_files_allowed().saturating_sub(RESERVED_FILES);
        if self.files.len() as u64 > most {
            let cause = format!("the limit on open files allows {} at once", counted(most, "shard"));
            return Err(Error::Input(cause + "; merge them in groups, and then merge the groups"));
        }
        let parts: Vec<_> = self.files.iter().map(Results::open_to_salvage).collect::<Result<_>>()?;
        let merged = Results::merge(&parts[0], &parts[1..], &self.out, &CancelToken::on_interrupt())?;
        parts.iter().for_each(console::warn_of_damage);
        let games = merged.count()?;
        let planned = merged.planned();
        let path = merged.path().unwrap_or(&self.out).display().to_string();
        if games < planned {
            let missing = counted(planned - games, "game");
            console::warn(format_args!("it lacks {missing}; to play them: ringside resume {}", shell_path(&path)));
        }
        warn_of_differences(&parts, &merged);
        let files = counted(parts.len() as u64, "file");
        Ok(writeln!(out, "{}: {} from {files}", printable(&path), counted(games, "game"))?)
    }
}

/// Warns of each way in which the parts were not played alike.
fn warn_of_differences(parts: &[Results], merged: &Results) {
    let header = &merged.header;
    if let Some(warning) = header.manifest.processors_warning() {
        console::warn(warning);
    }
    if header.manifest.keeps_output {
        parts.iter().for_each(console::warn_of_missing_output);
    }
    for id in header.players() {
        if parts.iter().any(|part| part.header.unsealed_command(id) != header.unsealed_command(id)) {
            console::warn(format_args!(
                "{:?} ran in different folders, and only the files that its command names were compared",
                header.name(id)
            ));
        }
    }
}
