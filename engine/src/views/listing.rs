//! The answer of `list`.

use itertools::Itertools;

use crate::agents::StrategyInfo;
use crate::games::{Game, battleship};
use crate::words::printable;

/// The strategies of one library.
pub(crate) struct Listing {
    /// The library's name as it is printed.
    pub source: String,
    /// Its strategies, or why it does not load.
    pub strategies: Result<Vec<StrategyInfo>, String>,
}

/// Writes one paragraph for each game that the library plays.
pub(crate) fn paragraphs(Listing { source, strategies }: &Listing) -> Vec<String> {
    let source = printable(source);
    let strategies = match strategies {
        Ok(strategies) => strategies,
        Err(reason) => {
            let lines: Vec<_> = reason.lines().map(printable).collect();
            return vec![format!("{source} cannot play\n  {}\n", lines.join("\n  "))];
        }
    };
    let paragraph = |game: &str| {
        let title = Game::with_hidings().find(|known| known.name == game).map_or(game, |known| known.title);
        let strategies: String = strategies.iter().filter(|info| info.game == game).map(describe_strategy).collect();
        format!("{source}, for {}\n{strategies}", printable(title))
    };
    strategies.iter().map(|info| info.game.as_str()).unique().map(paragraph).collect()
}

fn describe_strategy(info: &StrategyInfo) -> String {
    let line = |indent: usize, head: String, about: &str| {
        let text = if about.is_empty() { head } else { format!("{head}: {about}") };
        format!("{:indent$}{}\n", "", printable(&text))
    };
    let name = if info.interleaves { info.name.clone() } else { format!("{} (one game at a time)", info.name) };
    let mut text = line(2, name, &info.about);
    let needs_ship_names = info.game == battleship::GAME.name && !info.any_reveal;
    if needs_ship_names {
        text += &line(6, "It plays only with reveal = \"ship\".".into(), "");
    }
    for param in &info.params {
        text += &line(6, format!("{} = {} ({})", param.name, param.default, param.bounds()), &param.about);
    }
    text
}
