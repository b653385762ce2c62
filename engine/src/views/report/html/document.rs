//! Joining the page's markup, styles, script and data into one file that can fetch nothing,
//! or in a ladder only from its own server.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::games::Game;

/// Its `{{slots}}` are filled in one pass, so a name that looks like one stays as it is.
const TEMPLATE: &str = include_str!("page.html");

const STYLES: &str = concat!(
    include_str!("styles/page.css"),
    include_str!("styles/tables.css"),
    include_str!("styles/charts.css"),
    include_str!("styles/replay.css"),
    include_str!("styles/output.css"),
    include_str!("styles/stages.css"),
    include_str!("styles/ladder.css"),
);

/// Each module of the script comes after those that it imports. An entrant's page has only a part of the report's JSON,
/// so these read the rest only when they are called.
const MODULES: &[&str] = &[
    include_str!("script/report.js"),
    include_str!("script/words.js"),
    include_str!("script/place.js"),
    include_str!("script/dom.js"),
    include_str!("script/theme.js"),
    include_str!("script/table.js"),
    include_str!("script/chart.js"),
    include_str!("script/notes.js"),
    include_str!("script/stages.js"),
    include_str!("script/standings.js"),
    include_str!("script/tradeoff.js"),
    include_str!("script/comparisons.js"),
    include_str!("script/crosstable.js"),
    include_str!("script/sizes.js"),
    include_str!("script/luck.js"),
    include_str!("script/spread.js"),
    include_str!("script/heat.js"),
    include_str!("script/hiders.js"),
    include_str!("script/games.js"),
    include_str!("script/review.js"),
    include_str!("script/board.js"),
    include_str!("script/output.js"),
    include_str!("script/controls.js"),
    include_str!("script/replay.js"),
    include_str!("script/faults.js"),
    include_str!("script/player.js"),
    include_str!("script/setup.js"),
    include_str!("script/frame.js"),
];

#[derive(Clone, Copy)]
pub(super) enum PageKind {
    Report,
    Feedback,
    Ladder,
}

impl PageKind {
    /// The modules that follow all the others. The last starts the page.
    fn own_modules(self) -> &'static [&'static str] {
        match self {
            Self::Report => &[include_str!("script/overview.js"), include_str!("script/main.js")],
            Self::Feedback => &[include_str!("script/feedback.js")],
            Self::Ladder => &[
                include_str!("script/overview.js"),
                include_str!("script/ladder/server.js"),
                include_str!("script/ladder/reading.js"),
                include_str!("script/ladder/activity.js"),
                include_str!("script/ladder/history.js"),
                include_str!("script/ladder/entrant.js"),
                include_str!("script/ladder/main.js"),
            ],
        }
    }

    /// Where the page may fetch from.
    fn connections(self) -> &'static str {
        match self {
            Self::Report | Self::Feedback => "",
            Self::Ladder => "; connect-src 'self'",
        }
    }
}

/// Writes the page. `report` must be JSON that is fit to embed.
pub(super) fn write(
    kind: PageKind,
    game: &Game,
    title: &str,
    description: &str,
    report: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    // A browser hashes the text after it has made every line end in LF, whatever the checkout did to the sources.
    let styles = [STYLES, game.scene.styles].concat().replace('\r', "");
    let modules = [&[game.scene.script], MODULES, kind.own_modules()].concat();
    let script: String = modules.into_iter().map(linked).collect();
    let policy = format!(
        "default-src 'none'; script-src {}; style-src {}; img-src data:; base-uri 'none'; form-action 'none'{}",
        hash_source(&script),
        hash_source(&styles),
        kind.connections()
    );
    let title = escaped(title);
    let description = escaped(description);
    for piece in TEMPLATE.split("{{").flat_map(|piece| piece.split("}}")) {
        let text = match piece {
            "policy" => &policy,
            "title" => &title,
            "description" => &description,
            "styles" => &styles,
            "report" => report,
            "script" => &script,
            markup => markup,
        };
        out.write_all(text.as_bytes())?;
    }
    Ok(())
}

/// A module as a statement that declares only its exports, so that building needs no bundler.
///
/// An import takes one line and renames nothing. An export starts its line, and no two modules export the same name.
fn linked(module: &str) -> String {
    let mut body = String::new();
    let mut exports = Vec::new();
    for line in module.lines().filter(|line| !line.starts_with("import ")) {
        let declaration = line.strip_prefix("export ");
        exports.extend(declaration.and_then(|text| text.trim_start_matches("async ").split([' ', '(']).nth(1)));
        body.extend([declaration.unwrap_or(line), "\n"]);
    }
    let exports = exports.join(", ");
    format!("const {{{exports}}} = (() => {{\n{body}return {{{exports}}};\n}})();\n")
}

/// How a content security policy names an inline script or style sheet.
fn hash_source(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

/// Text for an element, or for an attribute in double quotes.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linked_module_declares_only_its_exports() {
        let module = "import { a } from \"./a.js\";\nconst b = a;\nexport const c = b;\nexport function d() {}\n";
        let statement = "const {c, d} = (() => {\nconst b = a;\nconst c = b;\nfunction d() {}\nreturn {c, d};\n})();\n";
        assert_eq!(linked(module), statement);
    }
}
