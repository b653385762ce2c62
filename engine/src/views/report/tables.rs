//! The tables of the report for people.

use super::blocks::Table;
use super::places::Places;
use crate::analysis::stats::Estimate;
use crate::analysis::{Comparison, ListedGame, Shortlist, Standing, Summary, Tally};
use crate::games::GameKind;
use crate::results::Header;
use crate::words::{thousands, time};

/// A larger field has only its neighbours compared. Eight players make this many pairs.
const MOST_COMPARISONS: usize = 28;
/// A larger field has only its leaders in the crosstable.
const MOST_IN_CROSSTABLE: usize = 12;
const LISTED_GAMES: usize = 3;
const NONE: &str = "-";
/// These columns are left out where time costs nothing, since one would repeat the points and the other be 0.
pub(super) const BASE_AND_PENALTY: [&str; 2] = ["Base", "Penalty"];

pub(super) fn standings(header: &Header, summary: &Summary, with_errors: bool) -> Table {
    let has_penalty = header.has_time_penalty();
    let is_adjusted = summary.has_adjusted_points();
    let row = |(row, rank): (&Standing, u32)| {
        let tally = &row.total;
        let mut cells =
            vec![row.rank_label(rank), row.name.clone(), thousands(tally.games), points(tally, with_errors)];
        cells.extend(is_adjusted.then(|| adjusted_points(row, with_errors)));
        if has_penalty {
            cells.extend(base_and_penalty(tally));
        }
        cells.extend([tally.time_per_game().map_or(NONE.into(), time), thousands(row.faults)]);
        cells
    };
    let mut headings = vec!["#", "Player", "Games", "Points"];
    headings.extend(is_adjusted.then_some("Adjusted"));
    if has_penalty {
        headings.extend(BASE_AND_PENALTY);
    }
    headings.extend(["Time", "Faults"]);
    Table {
        caption: String::new(),
        headings: headings.into_iter().map(String::from).collect(),
        names: 1..2,
        rows: summary.standings.iter().zip(1..).map(row).collect(),
    }
}

pub(super) fn base_and_penalty(tally: &Tally) -> [String; 2] {
    [tally.base as f64, tally.penalty()].map(|total| figure(tally.per_game(total), 3))
}

pub(super) fn comparisons(header: &Header, summary: &Summary) -> Table {
    let shows_all = summary.comparisons.len() <= MOST_COMPARISONS.max(summary.standings.len());
    let pairs = pairs_by_rank(summary, shows_all);
    let is_adjusted = pairs.iter().any(|pair| pair.adjusted.is_some());
    let row = |pair: &Comparison| {
        let mut cells = vec![header.name(pair.a).into(), header.name(pair.b).into()];
        cells.push(pair.gap().negated().plus_minus(3));
        cells.extend(is_adjusted.then(|| estimate(pair.adjusted_gap().map(Estimate::negated), 3)));
        if let Some(rounds) = pair.pentanomial {
            let in_place_of_elo = if rounds.0[0] == 0 { "won all" } else { "lost all" };
            cells.push(rounds.elo().map_or(in_place_of_elo.into(), |elo| elo.plus_minus(0)));
            cells.extend([percent(rounds.los(), 1), rounds.0.map(|count| count.to_string()).join(" ")]);
        }
        cells
    };
    let samples = match header.config.game.kind {
        GameKind::Duel => "round by round",
        GameKind::Solo => "board by board",
    };
    let mut headings = vec!["Player", "Against", "Lead in points"];
    headings.extend(is_adjusted.then_some("Adjusted lead"));
    if header.config.game.kind == GameKind::Duel {
        headings.extend(["Elo", "LOS", "Pentanomial"]);
    }
    let which = if shows_all { "Pairs" } else { "Neighbours (JSON has every pair)" };
    Table {
        caption: format!("{which}, {samples}"),
        headings: headings.iter().map(|&heading| heading.into()).collect(),
        names: 0..2,
        rows: pairs.iter().map(row).collect(),
    }
}

/// All the comparisons, or only those of neighbours, in order of rank. Each has the better ranked player as `a`.
fn pairs_by_rank(summary: &Summary, keeps_all: bool) -> Vec<Comparison> {
    let places = Places::new(summary);
    let better_first = |&pair: &Comparison| if places.of(pair.a) < places.of(pair.b) { pair } else { pair.reversed() };
    let is_kept = |pair: &Comparison| keeps_all || places.of(pair.a) + 1 == places.of(pair.b);
    let mut pairs: Vec<_> = summary.comparisons.iter().map(better_first).filter(is_kept).collect();
    pairs.sort_by_key(|pair| (places.of(pair.a), places.of(pair.b)));
    pairs
}

pub(super) fn results(header: &Header, summary: &Summary) -> Table {
    let anchor = summary.anchor.map_or(String::new(), |id| format!("; ratings are above {}", header.name(id)));
    let caption = format!("Results by {} alone, and points by seat{anchor}", header.config.game.score);
    by_player(caption, ["Won", "Drawn", "Lost", "Rating", "First seat", "Second seat"], summary, |row| {
        let counts = [row.total.wins, row.total.draws, row.total.losses].map(thousands);
        let seats = row.by_seat.iter().map(|tally| points(tally, false));
        counts.into_iter().chain([estimate(row.rating, 0)]).chain(seats).collect()
    })
}

/// The table is empty for a large field whose leaders mostly did not meet, as in a gauntlet.
pub(super) fn crosstable(summary: &Summary) -> Table {
    let mut players: Vec<_> = ranked(summary).take(MOST_IN_CROSSTABLE).collect();
    let is_cut = ranked(summary).count() > players.len();
    let met = |row: &&Standing| players.iter().filter(|other| summary.comparison(row.id, other.id).is_some()).count();
    let filled_cells: usize = players.iter().map(met).sum();
    let is_mostly_empty = filled_cells < MOST_IN_CROSSTABLE * MOST_IN_CROSSTABLE / 4;
    if is_cut && is_mostly_empty {
        players.clear();
    }
    let row = |(row, rank): (&&Standing, u32)| {
        let score = |other: &&Standing| {
            percent(summary.comparison(row.id, other.id).and_then(|pair| pair.pentanomial?.score()), 0)
        };
        [rank.to_string(), row.name.clone()].into_iter().chain(players.iter().map(score)).collect()
    };
    let which = if is_cut { format!(" of the first {MOST_IN_CROSSTABLE}") } else { String::new() };
    Table {
        caption: format!("Crosstable{which}: games won against each rank, a draw being half"),
        headings: ["#".into(), "Player".into()]
            .into_iter()
            .chain((1..=players.len()).map(|rank| rank.to_string()))
            .collect(),
        names: 1..2,
        rows: players.iter().zip(1..).map(row).collect(),
    }
}

pub(super) fn distribution(header: &Header, summary: &Summary) -> Table {
    let caption = format!("Percentiles of {}", header.config.game.score);
    by_player(caption, ["Least", "5%", "25%", "Median", "75%", "95%", "99%", "Most"], summary, |row| {
        let percentiles = [0, 5, 25, 75, 95, 99, 100].map(|percent| row.scores.percentile(percent).map(f64::from));
        let mut cells: Vec<_> = percentiles.map(|score| figure(score, 0)).into();
        cells.insert(3, row.scores.median().map_or(NONE.into(), |median| median.to_string()));
        cells
    })
}

pub(super) fn worst(header: &Header, summary: &Summary) -> Table {
    let caption = format!("Worst boards: {} (board, game id)", header.config.game.score);
    by_player(caption, ["Worst", "Second", "Third"], summary, |row| {
        first_games(&row.worst, |game| {
            let board = header.shuffled_deal_number(game.spec.round).unwrap_or(game.spec.round);
            format!("{} ({board}, {})", game.score, game.spec.id.0)
        })
    })
}

pub(super) fn slowest(summary: &Summary) -> Table {
    by_player("Slowest games: time (game id)".into(), ["Slowest", "Second", "Third"], summary, |row| {
        first_games(&row.slowest, |game| format!("{} ({})", time(game.time), game.spec.id.0))
    })
}

pub(super) fn by_size(header: &Header, summary: &Summary) -> Option<Table> {
    size_table("Points by size", header, summary, |_, tally| points(tally, false))
}

/// Larger boards have more points for everyone, so only the field shows on which of them a player is weak.
pub(super) fn by_size_against_field(header: &Header, summary: &Summary) -> Option<Table> {
    let means: Vec<_> = (0..header.config.rules.sizes().len()).map(|size| summary.mean_points_on(size)).collect();
    let cell = |size: usize, tally: &Tally| match tally.points_per_game().zip(means[size]) {
        Some((own, mean)) if mean > 0.0 => format!("{} {:+4.0}%", points(tally, true), 100.0 * (own / mean - 1.0)),
        _ => points(tally, true),
    };
    size_table("Points by size, and how far above or below the mean of all players", header, summary, cell)
}

/// There is no such table if the run has only one size.
fn size_table(
    caption: &str,
    header: &Header,
    summary: &Summary,
    cell: impl Fn(usize, &Tally) -> String,
) -> Option<Table> {
    let sizes = header.config.rules.sizes();
    let cells = |row: &Standing| row.by_size.iter().enumerate().map(|(size, tally)| cell(size, tally)).collect();
    (sizes.len() > 1).then(|| by_player(caption.into(), sizes.iter().map(|size| size.label()), summary, cells))
}

fn by_player(
    caption: String,
    headings: impl IntoIterator<Item: Into<String>>,
    summary: &Summary,
    cells: impl Fn(&Standing) -> Vec<String>,
) -> Table {
    let headings = ["Player".into()].into_iter().chain(headings.into_iter().map(Into::into)).collect();
    let rows = ranked(summary).map(|row| [row.name.clone()].into_iter().chain(cells(row)).collect()).collect();
    Table { caption, headings, names: 0..1, rows }
}

/// The players that have games which count.
fn ranked(summary: &Summary) -> impl Iterator<Item = &Standing> {
    summary.standings.iter().filter(|row| row.games() > 0)
}

fn first_games(games: &Shortlist, cell: impl Fn(&ListedGame) -> String) -> Vec<String> {
    (0..LISTED_GAMES).map(|index| games.games().get(index).map_or(NONE.into(), &cell)).collect()
}

fn points(tally: &Tally, with_error: bool) -> String {
    if with_error { estimate(tally.estimate(), 3) } else { figure(tally.points_per_game(), 3) }
}

fn adjusted_points(row: &Standing, with_error: bool) -> String {
    if row.too_lucky.is_some() {
        "too lucky".into()
    } else if with_error {
        estimate(row.adjusted, 3)
    } else {
        figure(row.adjusted.map(|points| points.value), 3)
    }
}

pub(super) fn estimate(estimate: Option<Estimate>, decimals: usize) -> String {
    estimate.map_or(NONE.into(), |estimate| estimate.plus_minus(decimals))
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or(NONE.into(), |value| format!("{value:.decimals$}"))
}

pub(super) fn percent(share: Option<f64>, decimals: usize) -> String {
    share.map_or(NONE.into(), |share| format!("{:.decimals$}%", 100.0 * share))
}
