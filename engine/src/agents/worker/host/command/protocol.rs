//! The text of the line protocol, which docs/protocol.md describes.

use std::path::Path;

use crate::agents::strategy::{MAX_ITEMS, cut_to_limit};
use crate::agents::worker::messages::NOT_STARTED;
use crate::agents::{Call, Death, ParamInfo, StrategyInfo, StrategySetup};
use crate::games::{FaultKind, Seat};

/// Every program is greeted as in the first release. One that knows a later version says so in its answer.
pub(super) const HELLO: &str = "hello protocol=1\n";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Version {
    #[default]
    OneCall,
    Batches,
}

/// The line that ends a request.
#[derive(Debug, PartialEq)]
pub(super) enum Response {
    /// It has moves only if the request was `play`.
    Done(Vec<u32>),
    Error(String),
}

pub(super) fn open(version: Version, info: &StrategyInfo, setup: &StrategySetup, data: Option<&Path>) -> String {
    let clock = (version == Version::Batches).then(|| format!(" clock={}", setup.clock.kind.name()));
    let params = info.params.iter().zip(&setup.params).map(|(param, value)| format!(" params.{}={value}", param.name));
    let data = data.map(|path| format!(" data={}", path.display()));
    let fields: String = clock.into_iter().chain(params).chain(data).collect();
    format!("open game={} strategy={}{fields}\n", info.game, info.name)
}

pub(super) fn name(call: Call) -> &'static str {
    match call {
        Call::Begin { .. } => "begin",
        Call::Play { .. } => "play",
        Call::End { .. } => "end",
    }
}

/// The fields of `begin`.
pub(super) fn game_fields(setup: &StrategySetup, size: usize, seat: Seat, seed: u64) -> String {
    format!(
        "seat={} seed={seed} limit_ns={} penalty_per_ms={} {}",
        seat.0,
        setup.clock.limit.as_nanos(),
        setup.clock.penalty_percent_per_ms / 100.0,
        setup.rules_fields[size]
    )
}

pub(super) fn request(call: Call, setup: &StrategySetup) -> String {
    let list = |news: &[u32]| news.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    match call {
        Call::Begin { size, seat, seed } => format!("begin {}", game_fields(setup, size, seat, seed)),
        Call::Play { used_ns, news } => format!("play news={} used_ns={used_ns}", list(news)),
        Call::End { used_ns, news, finished } => {
            format!("end news={} used_ns={used_ns} finished={}", list(news), u8::from(finished))
        }
    }
}

pub(super) fn answer(call: Call, line: &str) -> Result<Response, Death> {
    match call {
        Call::Begin { .. } => acknowledgement("begin", line),
        Call::End { .. } => acknowledgement("end", line),
        Call::Play { .. } => {
            let moves: Option<Vec<u32>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
            let turn = moves.filter(|moves| !moves.is_empty()).map(Response::Done);
            let wanted = "its moves as whole numbers with spaces between";
            turn.or_else(|| error(line).map(Response::Error)).ok_or_else(|| garbled("play", line, wanted))
        }
    }
}

pub(super) fn acknowledgement(request: &str, line: &str) -> Result<Response, Death> {
    if line.trim() == "ok" {
        return Ok(Response::Done(Vec::new()));
    }
    error(line).map(Response::Error).ok_or_else(|| garbled(request, line, "`ok`"))
}

/// The answer to `hello`, as far as it has come.
#[derive(Default)]
pub(super) struct Declarations {
    pub version: Version,
    pub strategies: Vec<StrategyInfo>,
}

/// What a line has done for the answer to `hello`.
#[derive(Debug, PartialEq)]
pub(super) enum Declared {
    /// It came before the answer, as a runtime's warning may.
    Nothing,
    More,
    All,
}

impl Declarations {
    pub fn take(&mut self, line: &str) -> Result<Declared, Death> {
        const STRATEGY: &str = "`strategy GAME NAME`";
        let wrong = |wanted: &str| garbled("hello", line, wanted);
        if let Some(text) = error(line) {
            return Err(Death::new(FaultKind::Error, format!("it answered `hello` with an error: {text}")));
        }
        if let Some(cause) = line.strip_prefix(NOT_STARTED) {
            return Err(Death::new(FaultKind::Error, cause.trim_end()));
        }
        let count = self.strategies.len();
        let words: Vec<_> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        match (&words[..], self.strategies.last_mut()) {
            // A kit says this first, so whatever came before it was only printed.
            (["protocol", "2"], _) => *self = Self { version: Version::Batches, strategies: Vec::new() },
            (["protocol", "1"], None) => {}
            (["strategy", game, name, about @ ..], _) if count < MAX_ITEMS => self.strategies.push(StrategyInfo {
                name: cut_to_limit(name),
                game: cut_to_limit(game).to_lowercase(),
                about: cut_to_limit(&about.join(" ")),
                ..StrategyInfo::default()
            }),
            ([], _) | (_, None) => return Ok(Declared::Nothing),
            (["interleave"], Some(info)) if self.version == Version::Batches => info.interleaves = true,
            (["any_reveal"], Some(info)) => info.any_reveal = true,
            (["param", words @ ..], Some(info)) if info.params.len() < MAX_ITEMS => {
                let wanted = "`param NAME integer|number DEFAULT MIN MAX`, with the default within the bounds";
                info.params.push(param(words).ok_or_else(|| wrong(wanted))?);
            }
            (["ok"], _) => return Ok(Declared::All),
            _ => return Err(wrong(&format!("`ok`, after at most {MAX_ITEMS} lines each of {STRATEGY} and `param`"))),
        }
        Ok(Declared::More)
    }
}

fn param(words: &[&str]) -> Option<ParamInfo> {
    let [name, kind @ ("integer" | "number"), default, min, max, about @ ..] = words else { return None };
    // JSON has no infinity.
    let number = |word: &str| word.parse().ok().map(|number: f64| number.clamp(f64::MIN, f64::MAX));
    let param = ParamInfo {
        name: cut_to_limit(name),
        about: cut_to_limit(&about.join(" ")),
        default: number(default)?,
        min: number(min)?,
        max: number(max)?,
        integer: *kind == "integer",
    };
    (param.allows(param.default) && !name.contains('=')).then_some(param)
}

/// The text of an `error TEXT` line.
fn error(line: &str) -> Option<String> {
    let text = line.trim().strip_prefix("error")?;
    (text.is_empty() || text.starts_with([' ', ':'])).then(|| cut_to_limit(text.trim_start_matches([' ', ':'])))
}

pub(super) fn garbled(request: &str, line: &str, wanted: &str) -> Death {
    let cause = format!(
        "it answered `{request}` with the garbled line {:?}; write {wanted}, and print anything else to standard error",
        cut_to_limit(line.trim())
    );
    Death::new(FaultKind::Crash, cause)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const PLAY: Call = Call::Play { used_ns: 0, news: &[] };

    fn word() -> impl Strategy<Value = String> {
        let known = "strategy param ok error integer number 1 -2 0.5 inf nan a=b".split(' ').map(String::from);
        prop_oneof![9 => proptest::sample::select(known.collect::<Vec<_>>()), 1 => any::<String>()]
    }

    #[test]
    fn a_turn_is_only_whole_numbers() {
        for line in ["", "ok", "3,4", "[3]", "3 4.0", "-1", "4294967296", "errors"] {
            assert!(answer(PLAY, line).is_err(), "{line:?}");
        }
        assert_eq!(answer(PLAY, "error: lost\r").unwrap(), Response::Error("lost".into()));
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn a_turn_reads_the_same_with_any_spacing(moves in vec(any::<u32>(), 1..20), gap in "[ \t]{1,3}", end in "[ \r]{0,2}") {
            let line = moves.iter().map(u32::to_string).collect::<Vec<_>>().join(&gap) + &end;
            prop_assert_eq!(answer(PLAY, &line).unwrap(), Response::Done(moves));
        }

        #[test]
        fn any_declaration_is_refused_or_has_a_default_within_its_bounds(name in word(), numbers in vec(word(), 0..5)) {
            let mut declarations = Declarations::default();
            declarations.take("strategy dots mine").unwrap();
            let taken = declarations.take(&format!("param {name} integer {}", numbers.join(" ")));
            prop_assert_eq!(declarations.take("ok").unwrap(), Declared::All);
            let strategies = declarations.strategies;
            prop_assert_eq!(strategies[0].params.len(), usize::from(taken.is_ok()));
            for param in &strategies[0].params {
                prop_assert!(param.min <= param.default && param.default <= param.max && param.default.fract() == 0.0);
            }
        }
    }
}
