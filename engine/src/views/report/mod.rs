//! A results file's figures in each format.

mod awards;
mod blocks;
pub(crate) mod caveats;
mod columns;
pub(crate) mod compare;
mod csv;
mod csv_writer;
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
mod places;
pub(crate) mod player_review;
pub(crate) mod ranking;
mod review_words;
pub(crate) mod solution;
pub(crate) mod stages;
pub(crate) mod suite;
mod tables;
mod text;

use std::io::Write;
use std::time::Duration;

pub(crate) use html::TIME_TO_ANALYSE;
pub(crate) use outline::Extent;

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

pub(crate) struct ReportOptions {
    pub format: ReportFormat,
    /// How much of the text to print. Every other format is always whole.
    pub extent: Extent,
    /// About how long a page spends on judging the moves of its games.
    pub analysis: Duration,
}

impl From<ReportFormat> for ReportOptions {
    fn from(format: ReportFormat) -> Self {
        Self { format, extent: Extent::Whole, analysis: TIME_TO_ANALYSE }
    }
}

pub(crate) fn write(results: &Results, options: &ReportOptions, out: &mut dyn Write) -> Result<()> {
    let blocks = |extent| Summary::of(results).map(|summary| outline::blocks(&results.header, &summary, extent));
    match options.format {
        ReportFormat::Text => text::write(&blocks(&options.extent)?, out)?,
        ReportFormat::Markdown => markdown::write(&blocks(&Extent::Whole)?, out)?,
        ReportFormat::Csv => csv::standings(&results.header, &Summary::of(results)?, out)?,
        ReportFormat::PairsCsv => csv::comparisons(&results.header, &Summary::of(results)?, out)?,
        ReportFormat::Json => json::write(&results.header, &Summary::of(results)?, out)?,
        ReportFormat::Html => html::write(results, &Summary::of(results)?, options.analysis, out)?,
        ReportFormat::Config => out.write_all(results.header.config.to_toml().as_bytes())?,
    }
    Ok(())
}
