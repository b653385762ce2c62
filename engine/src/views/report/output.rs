//! Kept output and its metrics, as the reports give them.

use serde_json::{Value, json};

use super::blocks::Table;
use crate::analysis::{Metrics, Standing};
use crate::games::Seat;
use crate::results::{GameOutput, Moment};
use crate::words::thousands;

/// A seat's `output` in the JSON of a game.
pub(super) fn calls_json(output: &GameOutput, seat: Seat) -> Value {
    let calls = output.of_seat(seat).map(|call| {
        let mut value = json!({ "turn": call.moment.turn(), "text": call.text });
        if matches!(call.moment, Moment::End { .. }) {
            value["end"] = true.into();
        }
        value
    });
    calls.collect()
}

pub(super) fn metrics_json(metrics: &Metrics) -> Value {
    metrics.iter().map(|(name, metric)| (name, metric.mean)).collect()
}

/// A row for each metric of each player, since players need not print the same ones.
pub(super) fn metrics_table(standings: &[Standing]) -> Table {
    let rows = standings.iter().flat_map(|row| {
        own_metrics_table(&row.metrics).rows.into_iter().map(|cells| [vec![row.name.clone()], cells].concat())
    });
    Table {
        caption: "Metrics that the players printed".into(),
        headings: ["Player", "Metric", "Mean", "Times"].map(String::from).into(),
        names: 0..2,
        rows: rows.collect(),
    }
}

pub(super) fn own_metrics_table(metrics: &Metrics) -> Table {
    let rows = metrics.iter().map(|(name, metric)| vec![name.into(), mean_text(metric.mean), thousands(metric.count)]);
    Table::new("Metrics that it printed", &["Metric", "Mean", "Times"], rows.collect())
}

/// A mean of any size, to at least four figures.
pub(super) fn mean_text(mean: f64) -> String {
    let sign = if mean < 0.0 { "-" } else { "" };
    match mean.abs() {
        0.0 => "0".into(),
        size @ 1e3..1e15 => format!("{sign}{}", thousands(size.round() as u64)),
        size @ 1e-3..1e3 => format!("{mean:.*}", (3.0 - size.log10().floor()) as usize),
        _ => format!("{mean:.3e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_of_any_size_is_short_and_keeps_four_figures() {
        let shown = [0.0, 0.012_345_6, -7.0, 49.56, -1_234_567.8, 1e300, 2e-9].map(mean_text);
        assert_eq!(shown, ["0", "0.01235", "-7.000", "49.56", "-1,234,568", "1.000e300", "2.000e-9"]);
    }
}
