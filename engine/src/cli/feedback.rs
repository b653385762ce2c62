//! `ringside report --player` and `--feedback`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{console, new_file};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::results::Results;
use crate::views::report::feedback::{Entrant, FeedbackFormat, FeedbackSource, file_stems};
use crate::views::report::{ReportFormat, TIME_TO_ANALYSE};
use crate::words::printable;

/// Unless the user says otherwise, all pages of a large field share this time for judging moves.
const TIME_TO_ANALYSE_ALL: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(next_help_heading = "Feedback for entrants")]
pub(super) struct FeedbackFlags {
    /// Print only what is safe to send to this entrant, as text, markdown or html
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, group = "entrants")]
    player: Option<String>,
    /// The same for this hider, which --player finds only if no hunter has its name
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, group = "entrants")]
    hider: Option<String>,
    /// Write that for every entrant into this folder, which must be new or empty
    #[arg(long, value_name = "FOLDER", group = "entrants")]
    feedback: Option<PathBuf>,
    /// Show hunters their games and hiders their maps, and what they printed, which gives Battleship's boards away
    #[arg(long, requires = "entrants")]
    boards: bool,
}

impl FeedbackFlags {
    pub fn is_wanted(&self) -> bool {
        self.player.is_some() || self.hider.is_some() || self.feedback.is_some()
    }

    pub fn write(
        &self,
        results: &Results,
        format: ReportFormat,
        analysis: Option<Duration>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let unsafe_format = || Error::at("--format", "this format is not safe to send; choose text, markdown or html");
        let format = FeedbackFormat::of(format).ok_or_else(unsafe_format)?;
        if let Some(entrant) = self.named_entrant(results)? {
            let source = FeedbackSource::new(results, self.boards)?;
            source.write(entrant, format, analysis.unwrap_or(TIME_TO_ANALYSE), out)?;
        }
        if let Some(folder) = &self.feedback {
            self.write_folder(results, format, analysis, folder, out)?;
        }
        if results.header.config.seed.is_some_and(Seed::is_guessable) {
            console::warn(
                "this run's seed is so small that an entrant could find it by trying seeds against its results; for \
                 deals that must stay secret, leave `seed` out and one is drawn",
            );
        }
        Ok(())
    }

    /// The entrant that `--player` or `--hider` names, if either is given.
    fn named_entrant<'a>(&self, results: &'a Results) -> Result<Option<Entrant<'a>>> {
        let found = match (&self.player, &self.hider) {
            (Some(name), _) => Entrant::find(results, name),
            (None, Some(name)) => Entrant::find_hider(results, name),
            (None, None) => return Ok(None),
        };
        found.map(Some).map_err(|cause| Error::at(&results.header.config.origin, cause))
    }

    /// Writes a file for each entrant, and prints each file's path and whose it is.
    fn write_folder(
        &self,
        results: &Results,
        format: FeedbackFormat,
        analysis: Option<Duration>,
        folder: &Path,
        out: &mut dyn Write,
    ) -> Result<()> {
        check_empty(folder)?;
        let source = FeedbackSource::new(results, self.boards)?;
        let entrants = Entrant::all(results);
        let time_for_each = TIME_TO_ANALYSE_ALL / entrants.len().max(1) as u32;
        let analysis = analysis.unwrap_or(time_for_each.min(TIME_TO_ANALYSE));
        let names: Vec<_> = entrants.iter().map(|entrant| entrant.name(results)).collect();
        // One entry may have both roles under one name.
        let file_name = |(entrant, name): (&Entrant, &String)| match entrant {
            Entrant::Hider(_) => format!("{name}.hider"),
            Entrant::Player(_) | Entrant::Rejected(_) => name.clone(),
        };
        let file_names: Vec<_> = entrants.iter().zip(&names).map(file_name).collect();
        let stems = file_stems(&file_names);
        fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
        // A reader that stops early must not cut the files short, so the list is printed at the end.
        let mut listing = String::new();
        for ((&entrant, name), stem) in entrants.iter().zip(&names).zip(stems) {
            let path = folder.join(format!("{stem}.{}", format.extension()));
            write_file(&path, |file| source.write(entrant, format, analysis, file))?;
            let note = match entrant {
                Entrant::Player(_) => String::new(),
                Entrant::Hider(_) => "\thider".into(),
                Entrant::Rejected(entry) => format!("\trejected {}", printable(&entry.file)),
            };
            listing += &format!("{}\t{}{note}\n", printable(&path.to_string_lossy()), printable(name));
        }
        Ok(out.write_all(listing.as_bytes())?)
    }
}

fn check_empty(folder: &Path) -> Result<()> {
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Ok(false) => Err(Error::at(folder.display(), "it is not empty, and nothing is overwritten; name a new folder")),
        Err(error) => Err(Error::at(folder.display(), format_args!("cannot use it: {error}; name a new folder"))),
    }
}

fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    match new_file::write(path, Error::Output, write) {
        Err(Error::Output(error)) => Err(cannot_write(path, &error)),
        other => other,
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::Failed(format!("{}: cannot write it: {error}; make room, or name another folder", path.display()))
}
