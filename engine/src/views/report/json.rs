//! The report as JSON. Keys may be added, and never removed.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::caveats::{self, Caveat};
use super::hiders;
use super::luck::with_basis;
use super::output;
use super::stages;
use crate::analysis::sequential::SprtState;
use crate::analysis::{Comparison, ListedGame, Prize, Shortlist, Standing, Summary, Tally};
use crate::games::{GameKind, Shuffle};
use crate::plan::PlayerId;
use crate::results::Header;

/// The percentiles of each player's score that are reported.
const PERCENTILES: [u64; 9] = [0, 1, 5, 25, 75, 90, 95, 99, 100];

/// The long lists are made as they are written, since a large field has half a million comparisons.
#[derive(Serialize)]
struct Report<S, H, C, R> {
    #[serde(flatten)]
    head: Value,
    standings: S,
    #[serde(skip_serializing_if = "Option::is_none")]
    hiders: Option<H>,
    comparisons: C,
    repetitions: R,
    #[serde(flatten)]
    tail: Value,
}

struct Streamed<I>(I);

impl<I: Iterator<Item = Value> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

pub(super) fn write(header: &Header, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let Header { config, manifest, .. } = header;
    let leader = |prize: &Prize| prize.winner().map(|id| header.name(id));
    let winner = |prize: &Prize| leader(prize).filter(|_| summary.is_complete());
    let prizes = &summary.prizes;
    let standings = summary.standings.iter().zip(1..).map(|(row, rank)| standing(header, row, rank));
    let hiding = header.hiding();
    let ranked_hiders =
        |hiding| summary.hiders.iter().zip(1..).map(move |(row, rank)| hiders::json(hiding, summary, row, rank));
    let comparisons = summary.comparisons.iter().map(|pair| comparison(header, pair));
    let repetitions = summary.repetitions.iter().map(|repetition| {
        let players: Value = header.plan.players(repetition.pairing).iter().map(|&id| header.name(id)).collect();
        json!({ "players": players, "samples": repetition.samples, "distinct": repetition.distinct })
    });
    let mut head = json!({
        "name": config.name,
        "game": config.game.name,
        "seed": config.seed.map(|seed| seed.0),
        "complete": summary.is_complete(),
        "games": summary.games,
        "planned_games": summary.planned,
        "shard": manifest.shard,
        "penalty_percent_per_ms": config.clock.penalty_percent_per_ms,
        "played_penalty_percent_per_ms": summary.played_penalty.unwrap_or(config.clock.penalty_percent_per_ms),
    });
    if let Some(reveal) = config.rules.reveal() {
        head["reveal"] = reveal.into();
    }
    let mut tail = json!({
        "prizes": { "overall": winner(&prizes.overall), "newcomer": winner(&prizes.newcomer) },
        "leaders": { "overall": leader(&prizes.overall), "newcomer": leader(&prizes.newcomer) },
        "anchor": summary.anchor.map(|id| header.name(id)),
        "caveats": caveats::of(header, summary).iter().map(|found| caveat(header, found)).collect::<Value>(),
        "rejected": manifest.rejected,
        "players": header.players().map(|id| player(header, id)).collect::<Value>(),
        "input": manifest.deals,
        "shuffle": manifest.shuffle.as_ref().map(Shuffle::counts),
        "engine": manifest.engine,
        "started": manifest.started,
        "processors": manifest.processors,
        "missing_protections": manifest.missing_protections,
    });
    stages::json::add_to_report(&mut tail, header, summary);
    if let Some(state) = &summary.sprt {
        tail["sprt"] = sprt(state);
    }
    let report = Report {
        head,
        standings: Streamed(standings),
        hiders: hiding.as_ref().map(|hiding| Streamed(ranked_hiders(hiding))),
        comparisons: Streamed(comparisons),
        repetitions: Streamed(repetitions),
        tail,
    };
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

pub(super) fn standing(header: &Header, row: &Standing, place: u32) -> Value {
    let rank = (!row.is_unranked()).then_some(place);
    let mut value = with_tally(json!({ "rank": rank, "player": row.name }), header, &row.total);
    let sizes = header.config.rules.sizes().iter().zip(&row.by_size);
    value["faults"] = row.faults.into();
    value["disqualified"] = row.disqualified.into();
    value["sizes"] =
        sizes.map(|(size, tally)| with_tally(json!({ "rows": size.rows, "cols": size.cols }), header, tally)).collect();
    value["lead"] = row.lead.map(|lead| lead.value).into();
    value["lead_error"] = row.lead.and_then(|lead| lead.error).into();
    if header.config.game.kind == GameKind::Duel {
        let seats = row.by_seat.iter().zip(0..);
        value["seats"] = seats.map(|(tally, seat)| with_tally(json!({ "seat": seat }), header, tally)).collect();
        value["rating"] = row.rating.map(|rating| rating.value).into();
        value["rating_error"] = row.rating.and_then(|rating| rating.error).into();
    }
    if header.config.game.kind == GameKind::Solo {
        value["adjusted_points_per_game"] = row.adjusted.map(|points| points.value).into();
        value["adjusted_error"] = row.adjusted.and_then(|points| points.error).into();
        value["too_lucky"] = row.too_lucky.is_some().into();
        value["too_lucky_odds"] = row.too_lucky.into();
    }
    value["metrics"] = output::metrics_json(&row.metrics);
    stages::json::add_to_standing(&mut value, row);
    value["median"] = row.scores.median().into();
    value["percentiles"] =
        PERCENTILES.iter().map(|&percent| (percent.to_string(), row.scores.percentile(percent))).collect();
    value["histogram"] = row.scores.counts().map(|(score, games)| (score.to_string(), games)).collect();
    let list = |games: &Shortlist| games.games().iter().map(|game| listed_game(header, game)).collect();
    value["worst"] = list(&row.worst);
    value["best"] = list(&row.best);
    value["slowest"] = list(&row.slowest);
    value
}

pub(super) fn caveat(header: &Header, caveat: &Caveat) -> Value {
    let players: Value = caveat.players.iter().map(|&id| header.name(id)).collect();
    json!({ "kind": caveat.kind, "players": players, "text": caveat.text })
}

fn sprt(state: &SprtState) -> Value {
    let settings = &state.settings;
    let test = json!({
        "verdict": state.verdict,
        "llr": state.llr(),
        "bounds": state.bounds(),
        "games": state.games,
        "metric": settings.metric.name(),
        "h0": settings.h0,
        "h1": settings.h1,
        "alpha": settings.alpha,
        "beta": settings.beta,
    });
    with_basis(test, state.basis())
}

fn listed_game(header: &Header, game: &ListedGame) -> Value {
    let mut value = json!({
        "id": game.spec.id.0,
        "round": game.spec.round,
        "seat": game.seat,
        header.config.game.score: game.score,
        "points": game.points,
        "time_ns": game.time.as_nanos() as u64,
    });
    if let Some(number) = header.shuffled_deal_number(game.spec.round) {
        value["deal"] = number.into();
    }
    value
}

pub(super) fn comparison(header: &Header, pair: &Comparison) -> Value {
    let mut value = json!({
        "a": header.name(pair.a),
        "b": header.name(pair.b),
        "samples": pair.samples,
        "difference": pair.difference.value,
        "difference_error": pair.difference.error,
        "clock_error": pair.clock_error,
        "total_error": pair.gap().error,
    });
    if header.config.game.kind == GameKind::Solo {
        value["adjusted_difference"] = pair.adjusted.map(|difference| difference.value).into();
        value["adjusted_difference_error"] = pair.adjusted.and_then(|difference| difference.error).into();
    }
    if let Some(rounds) = pair.pentanomial {
        value["pentanomial"] = rounds.0.into();
        value["score"] = rounds.score().into();
        value["elo"] = rounds.elo().map(|elo| elo.value).into();
        value["elo_error"] = rounds.elo().and_then(|elo| elo.error).into();
        value["los"] = rounds.los().into();
    }
    value
}

fn with_tally(mut value: Value, header: &Header, tally: &Tally) -> Value {
    value["games"] = tally.games.into();
    value["points"] = tally.points.into();
    value["points_per_game"] = tally.points_per_game().into();
    value["points_error"] = tally.error.into();
    value["base"] = tally.base.into();
    value["penalty"] = tally.penalty().into();
    value["time_ns"] = u64::try_from(tally.time.as_nanos()).unwrap_or(u64::MAX).into();
    value[header.config.game.score] = tally.score.into();
    if header.config.game.kind == GameKind::Duel {
        value["wins"] = tally.wins.into();
        value["draws"] = tally.draws.into();
        value["losses"] = tally.losses.into();
    }
    value
}

pub(super) fn player(header: &Header, id: PlayerId) -> Value {
    let player = &header.config.players[id.index()];
    let build = &header.manifest.builds[id.index()];
    json!({
        "name": player.name(),
        "plugin": build.plugin,
        "strategy": player.strategy.as_ref().map(|strategy| &strategy.value),
        "params": player.params.iter().map(|param| param.value.clone()).collect::<Value>(),
        "data": build.data,
        "libraries": build.libraries,
        "isolation": header.isolation(id),
        "limit_ms": header.clock(id).limit.as_secs_f64() * 1e3,
        "penalty_percent_per_ms": header.clock(id).penalty_percent_per_ms,
        "load_ns": build.load_ns,
    })
}
