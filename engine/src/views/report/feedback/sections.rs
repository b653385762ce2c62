//! The paragraphs and tables of an entrant's feedback.

use std::path::Path;

use itertools::Itertools;

use super::{FeedbackSource, Section};
use crate::analysis::{Comparison, ListedGame, Standing};
use crate::games::GameKind;
use crate::plan::PlayerId;
use crate::plan::stages::{Fixture, Match};
use crate::results::{Build, Fault, Rejected};
use crate::views::matches::{fixture_text, outcome_text, stage_name};
use crate::views::report::blocks::{Block, Table};
use crate::views::report::caveats::{Caveat, CaveatKind};
use crate::views::report::tables::{BASE_AND_PENALTY, base_and_penalty, estimate, percent};
use crate::views::report::{notes, output, stages};
use crate::words::{counted, thousands, time};

impl FeedbackSource<'_> {
    pub(super) fn standing(&self, player: PlayerId) -> &Standing {
        &self.summary.standings[self.index.of(player).place]
    }

    pub(super) fn rejection(&self, entry: &Rejected) -> Section {
        let file = Path::new(&entry.file).file_name().unwrap_or_default().to_string_lossy();
        let config = &self.results.header.config;
        let mut playing = config.players.iter().chain(config.hiders.iter().flatten());
        let has_other_role =
            config.hiders.is_some() && playing.any(|other| Some(other.name()) == entry.player.as_deref());
        let outcome =
            if has_other_role { "was rejected in one of its roles" } else { "was rejected, and played no game" };
        let sentence = format!("{file} {outcome}:");
        Section { title: "Rejected", blocks: vec![Block::Quoting(sentence, self.redactor.text(&entry.reason))] }
    }

    pub(super) fn sections(&self, player: PlayerId) -> Vec<Section> {
        let row = self.standing(player);
        let of_table = |title, table: Table| Section { title, blocks: Vec::from_iter(table.into_block()) };
        let build = &self.results.header.manifest.builds[player.index()];
        let mut sections = vec![
            Section { title: "Result", blocks: self.result(row) },
            Section { title: "Matches", blocks: Vec::from_iter(self.matches(player)) },
            Section { title: "Faults", blocks: self.faults(player) },
            Section { title: "Build log", blocks: Vec::from_iter(self.build_log(build)) },
            of_table("Opponents", self.opponents(player)),
            Section { title: "Hiders", blocks: self.against_hiders(row) },
            of_table("Sizes", self.by_size(row)),
            of_table("Worst, best and slowest games", self.listed_games(row)),
        ];
        if self.shows_games {
            sections.push(of_table("Metrics", output::own_metrics_table(&row.metrics)));
        } else {
            let note = "The boards are secret, so there are no replays, and nothing that the player printed is shown.";
            sections.push(Section { title: "Replays", blocks: vec![Block::Sentences(vec![note.into()])] });
        }
        sections.retain(|section| !section.blocks.is_empty());
        sections
    }

    fn result(&self, row: &Standing) -> Vec<Block> {
        let caveats = self.index.of(row.id).caveats.iter().map(|&index| &self.index.caveats[index]);
        let caveats = caveats.filter_map(|caveat| self.caveat_text(caveat)).unique();
        let mut sentences = vec![self.rank_sentence(row)];
        sentences.extend(self.tie_note(row));
        sentences.extend(caveats);
        let mut blocks = vec![Block::Sentences(sentences)];
        blocks.extend(stages::ranking_rule(&self.results.header).map(|rule| Block::Sentences(vec![rule.into()])));
        if row.games() > 0 {
            blocks.extend([Block::Table(self.totals(row)), notes::preamble(&self.results.header)]);
        }
        blocks
    }

    /// In a run with stages, says how many other players only a tie-break separates it from.
    fn tie_note(&self, row: &Standing) -> Option<String> {
        if row.placing.is_none() || row.disqualified {
            return None;
        }
        let rivals = self.summary.standings.iter().filter(|other| other.id != row.id && !other.disqualified);
        let others = rivals.filter(|other| row.is_level_with(other)).count() as u64;
        (others > 0).then(|| format!("It is level with {}, and tie-breaks rank them.", counted(others, "other player")))
    }

    fn rank_sentence(&self, row: &Standing) -> String {
        let name = self.redactor.name(row.id);
        if row.disqualified {
            format!(
                "{name} is disqualified after {}. {}",
                counted(row.faults, "fault"),
                notes::disqualified(&self.results.header)
            )
        } else if row.is_unranked() {
            format!("{name} has no rank, since no game of its counts.")
        } else {
            format!("{name} has rank {} of {}.", self.index.of(row.id).place + 1, self.index.ranked)
        }
    }

    /// The caveats that an entrant is told of. The report's own words serve only where they name nobody else.
    pub(super) fn caveat_text(&self, caveat: &Caveat) -> Option<String> {
        use CaveatKind::*;
        let text = match caveat.kind {
            Damaged => "Some of the results are damaged and left out, so the rank may be wrong.",
            Unfinished => "The tournament is unfinished, so the rank may change.",
            DifferentOpponents => "The players met different opponents, so points per game do not compare them.",
            DifferentBoards => "The players faced different boards, so points per game do not compare them.",
            Unconnected => "Some players are joined by no chain of games, so their ranks do not compare them.",
            TooClose => "It cannot be told apart from a neighbour in rank, so their order could be chance.",
            RankedByTime => "It has the same points as another player, and time alone ranks them.",
            Rescored | Odds => return Some(self.redactor.text(&caveat.text)),
            UnreportedTime | UsesThreads | FailedWithSeveralGames | Leaks | Disturbed => {
                return Some(self.own_words(&caveat.text));
            }
            _ => return None,
        };
        Some(text.into())
    }

    /// A text that may quote the player. If its games are secret the quotation is left out, since it could hold a board.
    pub(super) fn own_words(&self, text: &str) -> String {
        self.redactor.text(if self.shows_games { text } else { Fault::before_quotation(text) })
    }

    fn totals(&self, row: &Standing) -> Table {
        let total = &row.total;
        let header = &self.results.header;
        let merits = stages::merits(header, &self.summary, row);
        let mut columns: Vec<_> = stages::merit_headings(header).iter().copied().zip(merits).collect();
        columns.extend([("Games", thousands(total.games)), ("Points", estimate(total.estimate(), 3))]);
        columns.extend(row.adjusted.map(|points| ("Less the boards' luck", points.plus_minus(3))));
        if header.has_time_penalty() {
            columns.extend(BASE_AND_PENALTY.into_iter().zip(base_and_penalty(total)));
        }
        columns.push(("Time", total.time_per_game().map_or_else(String::new, time)));
        if header.config.game.kind == GameKind::Duel {
            columns.extend(
                ["Won", "Drawn", "Lost"].into_iter().zip([total.wins, total.draws, total.losses].map(thousands)),
            );
        }
        columns.push(("Faults", thousands(row.faults)));
        let (headings, cells): (Vec<_>, _) = columns.into_iter().unzip();
        Table { names: 0..0, ..Table::new("", &headings, vec![cells]) }
    }

    fn matches(&self, player: PlayerId) -> Option<Block> {
        let rules = self.results.header.plan.stage_rules()?;
        let sentence = |(stage, played): &(usize, Option<Match>)| {
            format!("{}: {}", stage_name(&rules, *stage), self.match_text(player, played.as_ref()))
        };
        Some(Block::Sentences(self.index.of(player).matches.iter().map(sentence).collect()))
    }

    /// Says how one of the player's matches went. `played` is `None` for a bye.
    fn match_text(&self, player: PlayerId, played: Option<&Match>) -> String {
        let name = |id| self.redactor.name(id).to_owned();
        let Some(played) = played else { return fixture_text(&Fixture::Bye(player), &name) + "." };
        let mut text = fixture_text(&Fixture::Paired(played.clone()), &name);
        if let Some(outcome) = outcome_text(played) {
            text += &format!(", {outcome}");
        }
        if played.outcome.is_some_and(|outcome| outcome.is_close()) {
            text += ", which could be chance";
        }
        text += ".";
        let is_disqualified_opponent =
            |&other: &PlayerId| other != player && self.results.cutoffs.is_disqualified(other);
        if played.players.iter().any(is_disqualified_opponent) {
            text += " That opponent is disqualified, so the other figures leave these games out.";
        }
        text
    }

    fn faults(&self, player: PlayerId) -> Vec<Block> {
        let groups = self.index.of(player).faults.iter().sorted_by_key(|(_, group)| group.first_game);
        let blocks = groups.map(|(kind, group)| {
            let games = counted(group.count, "game");
            let sentence = format!("It forfeited {games} ({kind}). The first was game {},", group.first_game.0);
            Block::Quoting(sentence, self.own_words(&group.first.detail))
        });
        blocks.collect()
    }

    pub(super) fn build_log(&self, build: &Build) -> Option<Block> {
        let log = build.log.as_ref()?;
        Some(if log.is_empty() {
            Block::Sentences(vec!["It was built with no warning.".into()])
        } else {
            Block::Quoting("It was built, and the compiler printed:".into(), self.redactor.text(log))
        })
    }

    fn opponents(&self, player: PlayerId) -> Table {
        let pairs = self.index.of(player).comparisons.iter().sorted_by_key(|pair| self.index.of(pair.b).place);
        let row = |pair: &Comparison| {
            let won = percent(pair.pentanomial.and_then(|rounds| rounds.score()), 0);
            vec![self.redactor.name(pair.b).into(), thousands(pair.samples), pair.gap().negated().plus_minus(3), won]
        };
        let caption = "How it did against each opponent, in order of their rank; a draw is half a win";
        Table::new(caption, &["Opponent", "Rounds", "Lead in points", "Games won"], pairs.map(row).collect())
    }

    fn by_size(&self, row: &Standing) -> Table {
        let sizes = self.results.header.config.rules.sizes();
        let played = sizes.iter().zip(&row.by_size).filter(|(_, tally)| sizes.len() > 1 && tally.games > 0);
        let rows =
            played.map(|(size, tally)| vec![size.label(), thousands(tally.games), estimate(tally.estimate(), 3)]);
        Table::new("Points by size", &["Size", "Games", "Points"], rows.collect())
    }

    fn listed_games(&self, row: &Standing) -> Table {
        let cell = |game: &ListedGame, figure: String| format!("{figure} ({})", game.spec.id.0);
        let decimals = if self.results.header.has_time_penalty() { 3 } else { 0 };
        let points = |game: &ListedGame| cell(game, format!("{:.decimals$}", game.points));
        let lists = itertools::izip!(row.worst.games(), row.best.games(), row.slowest.games());
        let rows =
            lists.map(|(worst, best, slowest)| vec![points(worst), points(best), cell(slowest, time(slowest.time))]);
        Table { names: 0..0, ..Table::new("Points or time (game id)", &["Worst", "Best", "Slowest"], rows.collect()) }
    }
}
