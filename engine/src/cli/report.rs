//! `ringside report`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::feedback::FeedbackFlags;
use super::{console, flags};
use crate::config::Located;
use crate::error::Result;
use crate::plan::check_anchor;
use crate::results::Results;
use crate::views::report::{self, ReportFormat};

/// Print the standings of a stored run, finished or not
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ringside report spring.db --format json\n  \
                        ringside report spring.db --feedback letters --format html")]
pub(super) struct Report {
    /// The results file
    file: PathBuf,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Rank the same games under another time penalty, in percent per ms
    #[arg(long, value_name = "N", value_parser = flags::penalty, allow_negative_numbers = true)]
    penalty: Option<f64>,
    /// Give ratings as Elo above this player [default: the config's `anchor`, or the mean of the field]
    #[arg(long, value_name = "PLAYER")]
    anchor: Option<String>,
    /// About how long a page looks for blunders in its games; 0 for not at all [default: 1.5]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    analyse: Option<Duration>,
    #[command(flatten)]
    feedback: FeedbackFlags,
}

impl Report {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let mut results = Results::open_to_salvage(&self.file)?;
        if let Some(penalty) = self.penalty {
            results.rescore(penalty)?;
        }
        if let Some(name) = self.anchor {
            results.header.config.anchor = Some(Located::new(name, "--anchor"));
            check_anchor(&results.header.config)?;
        }
        let report_mentions_rescoring = matches!(self.format, ReportFormat::Text | ReportFormat::Markdown);
        if let Some(played) = results.played_penalty.filter(|_| !report_mentions_rescoring) {
            console::say(report::notes::rescored(played));
        }
        if self.feedback.is_wanted() {
            self.feedback.write(&results, self.format, self.analyse, out)?;
        } else {
            report::write_analysed(&results, self.format, self.analyse.unwrap_or(report::TIME_TO_ANALYSE), out)?;
        }
        out.flush()?;
        results.check_sound()
    }
}
