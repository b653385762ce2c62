//! `ringside boards`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::flags::{IsolationFlag, SeaFlags, SeedFlag};
use super::progress::Bar;
use super::{console, new_file};
use crate::error::{Error, Result};
use crate::games::battleship::{Battleship, HIDING, LayoutStyle};
use crate::games::chance::Seed;
use crate::games::{MAX_GAMES, Rules};
use crate::input::{Document, paths};
use crate::os::CancelToken;
use crate::results::{Record, Results};
use crate::setup::roster;
use crate::tools::practice::Practice;
use crate::words::{counted, printable};

/// Write and check Battleship boards files
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  ringside boards generate --out boards.txt")]
pub(super) enum Boards {
    Generate(Generate),
    Check(Check),
}

/// Draw boards, each layout as likely as any other, or have a hider place them, and write one on each line
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ringside boards generate --count 10000 --out boards.txt\n  \
                        ringside boards generate --hider rim --out practice.txt")]
pub(super) struct Generate {
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=MAX_GAMES as i64))]
    count: u32,
    /// The file to write, which must not exist yet [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw only layouts with these habits, to test a hunter that learns from practice boards
    #[arg(long, value_enum, value_delimiter = ',')]
    style: Vec<LayoutStyle>,
    /// Have this hider place them: a built-in NAME or a PATH[:STRATEGY], then any ,param=value
    #[arg(long, conflicts_with = "style")]
    hider: Option<String>,
    #[command(flatten)]
    isolation: IsolationFlag,
    #[command(flatten)]
    sea: SeaFlags,
    #[command(flatten)]
    seed: SeedFlag,
}

/// Check every board of a file against the rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside boards check boards.txt")]
pub(super) struct Check {
    /// The boards file
    file: PathBuf,
    #[command(flatten)]
    sea: SeaFlags,
}

impl Boards {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Generate(command) => command.execute(out),
            Self::Check(Check { file, sea }) => {
                let boards = counted(check(&file, &sea)?, "board");
                Ok(writeln!(out, "{}: {boards}, all legal", printable(&file.display().to_string()))?)
            }
        }
    }
}

impl Generate {
    fn execute(self, out: &mut dyn Write) -> Result<()> {
        let mut rules = rules(self.sea.settings(self.count)?)?;
        rules.styles.clone_from(&self.style);
        let seed = self.seed.get_or_draw()?;
        // An interrupt must not leave half a file behind.
        let cancel = if self.out.is_some() { CancelToken::on_interrupt() } else { CancelToken::default() };
        if let Some(path) = &self.out {
            new_file::check(path, "--out")?;
        }
        let hidings = self.hider.as_deref().map(|hider| self.hidings(hider, seed, &cancel)).transpose()?;
        let deals: Box<dyn Iterator<Item = Result<Vec<u32>>>> = match &hidings {
            Some(hidings) => Box::new(hidings.games().map(|hiding| placed_deal(&rules, hidings, &hiding?))),
            None => {
                let dealer = rules.dealer(seed)?;
                Box::new((0..self.count).map(move |round| dealer.deal(0, round.into())))
            }
        };
        let write = |out: &mut dyn Write| -> Result<()> {
            for deal in deals {
                cancel.check()?;
                // The contest's form ends each line in CR LF.
                write!(out, "{}\r\n", rules.board_text(&deal?))?;
            }
            Ok(out.flush()?)
        };
        if let Some(path) = &self.out {
            let refused =
                |error| Error::at(path.display(), format_args!("cannot create it: {error}; choose another --out"));
            new_file::write(path, refused, write)?;
        } else {
            write(out)?;
        }
        if self.seed.get().is_none() {
            console::say(format_args!("Drawn with --seed {}. Whoever knows the seed knows the boards.", seed.0));
        }
        Ok(())
    }

    fn hidings(&self, hider: &str, seed: Seed, cancel: &CancelToken) -> Result<Results> {
        let practice = Practice {
            game: &HIDING,
            settings: self.sea.settings(self.count)?,
            hider: roster::player_of_argument(hider)?,
            isolation: self.isolation.get(),
            seed,
        };
        practice.play(&mut Bar::new(), cancel)
    }
}

fn placed_deal(rules: &Battleship, hidings: &Results, hiding: &Record) -> Result<Vec<u32>> {
    let (_, turn) = hidings.unpack(hiding)?;
    rules.placed_deal(&turn).ok_or_else(|| hidings.damaged(format_args!("the fleet of board {}", hiding.spec.id.0)))
}

/// Checks every board of a file against the rules, and counts them.
pub(super) fn check(file: &Path, sea: &SeaFlags) -> Result<u64> {
    let settings = sea.settings(paths::to_text(file))?;
    // Making a dealer reads and checks the whole file.
    let dealer = rules(settings)?.dealer(Seed(0))?;
    Ok(dealer.rounds().unwrap_or(0))
}

fn rules(settings: toml::Table) -> Result<Battleship> {
    Document::generated("the command line", settings.to_string()).with_root(Battleship::read)
}
