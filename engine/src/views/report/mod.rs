//! A results file's figures in each format.

mod awards;
mod blocks;
pub(crate) mod caveats;
mod columns;
pub(crate) mod compare;
mod csv;
pub(crate) mod feedback;
pub(crate) mod game_review;
pub(crate) mod games;
mod grades;
mod hiders;
mod html;
mod json;
mod labels;
pub(crate) mod live;
pub(crate) mod luck;
mod markdown;
pub(crate) mod notes;
mod outline;
mod output;
pub(crate) mod player_review;
pub(crate) mod ranking;
pub(crate) mod solution;
pub(crate) mod stages;
pub(crate) mod suite;
mod tables;
mod text;

use std::io::Write;
use std::time::Duration;

pub(crate) use html::TIME_TO_ANALYSE;

use crate::analysis::Summary;
use crate::error::Result;
use crate::results::Results;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ReportFormat {
    /// Tables for a terminal
    #[default]
    Text,
    /// Every figure, for programs
    Json,
    /// One web page with charts and replays, which needs no network
    Html,
    /// A row for each entrant, for spreadsheets
    Csv,
    /// A row for each two players that met
    PairsCsv,
    /// The tables of the text, for a README or a pull request
    Markdown,
    /// The config with every default and the seed filled in, to run it again
    Config,
}

pub(crate) fn write(results: &Results, format: ReportFormat, out: &mut dyn Write) -> Result<()> {
    write_analysed(results, format, TIME_TO_ANALYSE, out)
}

/// A page spends about the time `analysis` on judging the moves of its games.
pub(crate) fn write_analysed(
    results: &Results,
    format: ReportFormat,
    analysis: Duration,
    out: &mut dyn Write,
) -> Result<()> {
    match format {
        ReportFormat::Text => text::write(&outline::blocks(&results.header, &Summary::of(results)?), out)?,
        ReportFormat::Markdown => markdown::write(&outline::blocks(&results.header, &Summary::of(results)?), out)?,
        ReportFormat::Csv => csv::standings(&results.header, &Summary::of(results)?, out)?,
        ReportFormat::PairsCsv => csv::comparisons(&results.header, &Summary::of(results)?, out)?,
        ReportFormat::Json => json::write(&results.header, &Summary::of(results)?, out)?,
        ReportFormat::Html => html::write(results, &Summary::of(results)?, analysis, out)?,
        ReportFormat::Config => out.write_all(results.header.config.to_toml().as_bytes())?,
    }
    Ok(())
}
