//! `ringside report`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::feedback::FeedbackFlags;
use super::report_flags::ReportFlags;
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
    #[command(flatten)]
    report: ReportFlags,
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
        let mut flags = Vec::new();
        if let Some(penalty) = self.penalty {
            flags.push(format!("--penalty={penalty}"));
            results.rescore(penalty)?;
        }
        if let Some(name) = self.anchor {
            flags.push(format!("--anchor={name}"));
            results.header.config.anchor = Some(Located::new(name, "--anchor"));
            check_anchor(&results.header.config)?;
        }
        let report_mentions_rescoring = matches!(self.report.format, ReportFormat::Text | ReportFormat::Markdown);
        if !report_mentions_rescoring && let Some(played) = results.played_penalty {
            console::say(report::notes::rescored(played));
        }
        if self.feedback.is_wanted() {
            self.feedback.write(&results, self.report.format, self.analyse, out)?;
        } else {
            let mut options = self.report.options(&results, &flags);
            options.analysis = self.analyse.unwrap_or(options.analysis);
            report::write(&results, &options, out)?;
        }
        out.flush()?;
        results.check_sound()
    }
}
