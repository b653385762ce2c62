//! Stored games as lines of JSON, or as CSV.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::csv_writer::CsvWriter;
use super::output;
use crate::error::Result;
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::results::{Header, Record, Results};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum GamesFormat {
    /// A line for each game, with its moves
    #[default]
    Json,
    /// A row for each seat, without the moves
    Csv,
}

/// Which games to print. Each part narrows the choice.
pub(crate) struct Filter {
    pub player: Option<PlayerId>,
    /// Keeps only forfeited games. With a `player`, it must be the one that forfeited.
    pub faults: bool,
    /// Keeps only the games that `player` lost. To lose a solo game is to forfeit it, or to do worse than another
    /// player did from the same deal.
    pub lost: bool,
}

impl Filter {
    fn apply(&self, results: &Results, mut sample: Vec<Record>) -> Vec<Record> {
        let header = &results.header;
        let counts = |game: &&Record| !results.cutoffs.is_disqualified(header.plan.players(game.spec.pairing)[0]);
        let least_base = sample.iter().filter(counts).map(|game| game.base(header, game.spec.seat(0))).min();
        sample.retain(|game| {
            header.plan.seating(&game.spec).any(|(seat, player)| {
                let forfeited = game.fault_of(seat).is_some();
                let beaten = match header.config.game.kind {
                    GameKind::Solo => least_base.is_some_and(|least| game.base(header, seat) > least),
                    GameKind::Duel => game.scores[seat.index()] < game.scores[seat.other().index()],
                };
                let is_lost = forfeited || beaten;
                let passes_player = self.player.is_none_or(|wanted| wanted == player);
                let passes_faults = forfeited || !self.faults;
                let passes_lost = is_lost || !self.lost;
                passes_player && passes_faults && passes_lost
            })
        });
        sample
    }
}

pub(crate) fn write(results: &Results, filter: &Filter, format: GamesFormat, out: &mut dyn Write) -> Result<()> {
    let chosen = results.samples().map_ok(|sample| filter.apply(results, sample)).flatten_ok();
    let mut games = chosen.map(|record| game(results, &record?));
    match format {
        GamesFormat::Json => games.try_for_each(|game| {
            serde_json::to_writer(&mut *out, &game?).map_err(io::Error::from)?;
            Ok(writeln!(out)?)
        }),
        GamesFormat::Csv => write_csv(&results.header, games, out),
    }
}

fn write_csv(header: &Header, games: impl Iterator<Item = Result<Value>>, out: &mut dyn Write) -> Result<()> {
    let own_keys = header.config.rules.describe(0, &[], &[]).into_iter().filter(|(_, value)| !value.is_array());
    let hider = header.config.hiders.is_some().then_some("hider");
    let of_game: Vec<_> =
        ["id", "game", "round"].into_iter().chain(hider).chain(own_keys.map(|(key, _)| key)).collect();
    let of_seat = ["player", header.config.game.score, "time_ns", "points"];
    let columns = [&of_game[..], &["seat"], &of_seat, &["opponent", "fault", "fault_turn", "fault_detail"]].concat();
    let mut writer = CsvWriter::new(header, &columns, out)?;
    for game in games {
        let game = game?;
        for index in 0..header.config.game.kind.seats() {
            let number = index.into();
            let seat = &game["seats"][index];
            let opponent = &game["seats"][index ^ 1]["player"];
            let game_cells = of_game.iter().map(|&key| &game[key]);
            let seat_cells = of_seat.map(|key| &seat[key]);
            let fault_cells = ["kind", "turn", "detail"].map(|key| &seat["fault"][key]);
            writer.push(itertools::chain!(game_cells, [&number], seat_cells, [opponent], fault_cells))?;
        }
    }
    Ok(writer.finish()?)
}

fn game(results: &Results, record: &Record) -> Result<Value> {
    let header = &results.header;
    let spec = &record.spec;
    let (deal, moves) = results.unpack(record)?;
    let mut game = json!({ "id": spec.id.0, "game": header.config.game.name, "round": spec.round });
    if let Some(number) = header.shuffled_deal_number(spec.round) {
        game["deal"] = number.into();
    }
    if let Some(hider) = header.hider_name(spec.round) {
        game["hider"] = hider.into();
    }
    for (key, value) in header.config.rules.describe(spec.size, &deal, &moves) {
        game[key] = value;
    }
    let seats = header.plan.seating(spec).map(|(seat, player)| {
        let fault = record.fault_of(seat).map(
            |fault| json!({ "kind": fault.kind, "turn": fault.turn, "detail": fault.detail, "moves": fault.moves }),
        );
        let mut value = json!({
            "player": header.name(player),
            header.config.game.score: record.scores[seat.index()],
            "time_ns": record.times[seat.index()].as_nanos() as u64,
            "points": record.points(header, seat),
            "fault": fault,
        });
        if header.manifest.keeps_output {
            value["output"] = output::calls_json(&record.output, seat);
        }
        value
    });
    game["seats"] = seats.collect();
    Ok(game)
}
