//! What one entrant may be told of a tournament.
//!
//! A [`Feedback`] is all that its writers are given, and each part of it is put there by name: nothing is copied from
//! the full report, so what is added to that report stays out of this one. Free text also goes through [`Redactor`].

mod entrant;
mod file_names;
mod game;
mod hider;
mod index;
mod redactor;
mod sections;

use std::io::Write;
use std::time::Duration;

pub(crate) use self::entrant::Entrant;
pub(super) use self::entrant::rejected_name;
pub(crate) use self::file_names::file_stems;
pub(super) use self::game::{OwnGame, SharedFault, SharedSeat};
use self::hider::HiderFaults;
use self::index::Index;
pub(crate) use self::redactor::Redactor;
use super::blocks::Block;
use super::{ReportFormat, html, markdown, text};
use crate::analysis::Summary;
use crate::error::Result;
use crate::games::Game;
use crate::results::Results;

/// The formats in which there is feedback.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FeedbackFormat {
    Text,
    Markdown,
    Html,
}

impl FeedbackFormat {
    pub fn of(format: ReportFormat) -> Option<Self> {
        match format {
            ReportFormat::Text => Some(Self::Text),
            ReportFormat::Markdown => Some(Self::Markdown),
            ReportFormat::Html => Some(Self::Html),
            ReportFormat::Json | ReportFormat::Csv | ReportFormat::PairsCsv | ReportFormat::Config => None,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Html => "html",
        }
    }
}

/// One entrant's feedback.
pub(super) struct Feedback<'a> {
    pub tournament: &'a str,
    pub game: &'static Game,
    pub name: String,
    pub sections: Vec<Section>,
    /// How many games it played.
    pub played: u64,
    /// The games that it may replay, the most telling first. They are read as they are asked for.
    pub games: Box<dyn Iterator<Item = Result<OwnGame>> + 'a>,
}

pub(super) struct Section {
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

/// All that the entrants' feedback is made from. Making it reads the games twice, however many entrants there are.
pub(crate) struct FeedbackSource<'a> {
    results: &'a Results,
    summary: Summary,
    index: Index,
    hider_faults: HiderFaults,
    redactor: Redactor,
    /// Whether games may be shown, and whatever a player could have learned in them and printed.
    shows_games: bool,
}

impl<'a> FeedbackSource<'a> {
    /// A game that hides its deals has them shown only `with_deals`.
    pub fn new(results: &'a Results, with_deals: bool) -> Result<Self> {
        let summary = Summary::of(results)?;
        let index = Index::new(results, &summary)?;
        let shows_games = with_deals || !results.header.config.game.hides_deal;
        let hider_faults = hider::read_faults(results)?;
        Ok(Self { results, summary, index, hider_faults, redactor: Redactor::new(&results.header), shows_games })
    }

    /// A page spends about the time `analysis` on judging the moves of its games.
    pub fn write(
        &self,
        entrant: Entrant,
        format: FeedbackFormat,
        analysis: Duration,
        out: &mut dyn Write,
    ) -> Result<()> {
        let feedback = self.feedback(entrant);
        match format {
            FeedbackFormat::Text => text::write(&feedback.into_blocks()?, out)?,
            FeedbackFormat::Markdown => markdown::write(&feedback.into_blocks()?, out)?,
            FeedbackFormat::Html => {
                let judge = html::PageJudge::new(&*self.results.header.config.rules, analysis);
                html::feedback::write(feedback, judge, out)?;
            }
        }
        Ok(())
    }

    fn feedback(&self, entrant: Entrant) -> Feedback<'_> {
        let config = &self.results.header.config;
        let mut feedback = Feedback {
            tournament: &config.name,
            game: config.game,
            name: entrant.name(self.results),
            sections: Vec::new(),
            played: 0,
            games: Box::new(std::iter::empty()),
        };
        match entrant {
            Entrant::Rejected(entry) => feedback.sections.push(self.rejection(entry)),
            Entrant::Hider(id) => {
                feedback.name = format!("the hider {}", feedback.name);
                feedback.sections = self.hider_sections(id);
            }
            Entrant::Player(id) => {
                feedback.name = self.redactor.name(id).into();
                feedback.sections = self.sections(id);
                feedback.played = self.index.of(id).played;
                if self.shows_games {
                    feedback.games = Box::new(self.own_games(id));
                }
            }
        }
        feedback
    }
}

impl Feedback<'_> {
    /// The text has the moves of only so many games.
    const GAMES_IN_TEXT: usize = 5;

    pub fn title(&self) -> String {
        format!("{}: feedback for {}", self.tournament, self.name)
    }

    fn into_blocks(self) -> Result<Vec<Block>> {
        let mut blocks = vec![Block::Title(self.title())];
        blocks.extend(self.sections.into_iter().flat_map(|section| section.blocks));
        for game in self.games.take(Self::GAMES_IN_TEXT) {
            blocks.push(game?.into_block(self.game));
        }
        Ok(blocks)
    }
}
