//! Version 2 of the line protocol, in which a line carries a call of each of many games.

use std::fmt::{self, Write};

use super::protocol::{self, Response};
use crate::agents::{Call, Death, Request, StrategySetup};

pub(super) fn write_request(request: &Request, setup: &StrategySetup, line: &mut String) {
    for (index, (slot, call)) in request.calls().enumerate() {
        let gap = if index == 0 { "" } else { ";" };
        let _ = write!(line, "{gap}{} {slot} ", protocol::name(call));
        let _ = write_arguments(call, setup, line);
    }
}

fn write_arguments(call: Call, setup: &StrategySetup, line: &mut String) -> fmt::Result {
    let news = match call {
        Call::Begin { size, seat, seed } => return line.write_str(&protocol::game_fields(setup, size, seat, seed)),
        Call::Play { used_ns, news } => {
            write!(line, "{used_ns}")?;
            news
        }
        Call::End { used_ns, news, finished } => {
            write!(line, "{used_ns} {}", u8::from(finished))?;
            news
        }
    };
    news.iter().try_for_each(|word| write!(line, " {word}"))
}

/// Passes on the time and the response of each of the first calls, of which at least one must be answered.
pub(super) fn read_answers<'a>(
    line: &str,
    mut calls: impl Iterator<Item = Call<'a>>,
    mut each: impl FnMut(u64, Response),
) -> Result<(), Death> {
    for answer in line.split(';') {
        let call =
            calls.next().ok_or_else(|| protocol::garbled("play", line, "no more answers than there are calls"))?;
        let (time, rest) = answer.trim_start().split_once(' ').unwrap_or_default();
        let wanted = "the nanoseconds that each call took, and then its answer";
        let claimed_ns = time.parse().map_err(|_| protocol::garbled(protocol::name(call), answer, wanted))?;
        each(claimed_ns, protocol::answer(call, rest)?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PLAY: Call = Call::Play { used_ns: 0, news: &[] };
    const END: Call = Call::End { used_ns: 0, news: &[], finished: true };

    fn answers(line: &str) -> Option<Vec<(u64, Response)>> {
        let mut found = Vec::new();
        read_answers(line, [PLAY, END, PLAY].into_iter(), |time, response| found.push((time, response))).ok()?;
        Some(found)
    }

    #[test]
    fn the_first_calls_may_be_answered_alone_and_in_order() {
        assert_eq!(
            answers("70 3 4; 5 ok\r\n"),
            Some(vec![(70, Response::Done(vec![3, 4])), (5, Response::Done(vec![]))])
        );
        for line in ["\n", "3\n", "-1 3\n", "1 ok\n", "1 3;1 3\n", "1 3;\n", "1 3;1 ok;1 3;1 3\n"] {
            assert_eq!(answers(line), None, "{line:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn any_line_is_refused_or_answers_within_what_was_asked(line in "((7|99999999999999999999|é|) (ok|error|3|);?){0,5}") {
            prop_assert!(answers(&line).is_none_or(|found| (1..=3).contains(&found.len())));
        }
    }
}
