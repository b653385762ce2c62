//! Kept output and its metrics, for the page.

use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped_lines};
use super::ranking::Ranking;
use crate::results::{GameOutput, Printed};
use crate::views::report::output::mean_text;

const METRICS_BYTES: usize = 100_000;

/// A game's calls that printed, each with the frames that show it.
pub(super) fn calls(output: &GameOutput, last_frame: usize) -> Value {
    let call_json = |call: Printed| {
        let frames = call.frames(last_frame);
        json!({
            "seat": call.seat,
            "moment": call.moment.to_string(),
            "frames": [frames.start(), frames.end()],
            "text": clipped_lines(&call.text.replace('\t', "    "), usize::MAX),
        })
    };
    output.calls().map(call_json).collect()
}

pub(super) fn metrics(ranking: &Ranking) -> Value {
    let mut rows = Vec::new();
    for (place, row) in ranking.rows().iter().enumerate() {
        rows.extend(row.metrics.iter().map(|(name, metric)| (place, name, metric)));
    }
    let rows = rows.into_iter().map(|(place, name, metric)| {
        let mean = mean_text(metric.mean);
        json!({ "player": place, "name": name, "mean": mean, "count": metric.count })
    });
    ByteBudget::new(METRICS_BYTES).excerpt(rows)
}
