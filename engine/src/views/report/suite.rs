//! The answer of `suite`.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::blocks::{Block, Table};
use super::review_words::capitalised;
use super::text;
use crate::games::dots::notation::{Suite, SuiteAnswer, SuiteRow};
use crate::words::{counted, short_list};

/// The text lists so many failures. JSON has them all.
const FAILURES_SHOWN: usize = 10;

pub(crate) struct SuiteReport<'a> {
    pub player: &'a str,
    pub suite: &'a Suite,
    /// One for each row of the suite.
    pub answers: &'a [SuiteAnswer],
}

/// The positions that have one title in the suite's file.
struct Group<'a> {
    title: &'a str,
    positions: usize,
    passed: usize,
}

impl SuiteReport<'_> {
    pub fn passed(&self) -> usize {
        self.answers.len() - self.failures().count()
    }

    fn failures(&self) -> impl Iterator<Item = (&SuiteRow, &SuiteAnswer)> {
        self.suite.rows.iter().zip(self.answers).filter(|(row, answer)| !answer.passes(row))
    }

    /// The groups, in the order of the file.
    fn groups(&self) -> Vec<Group<'_>> {
        let positions = self.suite.rows.iter().counts_by(|row| row.group.as_str());
        let failed = self.failures().counts_by(|(row, _)| row.group.as_str());
        let titles = self.suite.rows.iter().map(|row| row.group.as_str()).unique();
        let mut groups = Vec::new();
        for title in titles {
            let positions = positions[title];
            groups.push(Group { title, positions, passed: positions - failed.get(title).unwrap_or(&0) });
        }
        groups
    }

    pub fn json(&self) -> Value {
        let group =
            |Group { title, positions, passed }| json!({ "title": title, "positions": positions, "passed": passed });
        let failure = |(row, answer): (&SuiteRow, &SuiteAnswer)| {
            let (played, fault) = match answer {
                SuiteAnswer::Line(line) => (Some(line), None),
                SuiteAnswer::Fault(fault) => (None, Some(fault)),
            };
            json!({ "row": row.line, "played": played, "fault": fault, "best": row.best, "comment": row.comment })
        };
        json!({
            "positions": self.answers.len(),
            "passed": self.passed(),
            "player": self.player,
            "groups": self.groups().into_iter().map(group).collect_vec(),
            "failures": self.failures().map(failure).collect_vec(),
        })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let positions = counted(self.answers.len() as u64, "position");
        let title = format!("{} passes {} of {positions} in {}", self.player, self.passed(), self.suite.name);
        let mut blocks = vec![Block::Title(title)];
        let groups = self.groups();
        if groups.len() > 1 {
            let row = |Group { title, positions, passed }| {
                vec![passed.to_string(), positions.to_string(), capitalised(title)]
            };
            let headings = ["Passed", "Of", "Group"].map(String::from).into();
            let table =
                Table { caption: String::new(), headings, names: 0..0, rows: groups.into_iter().map(row).collect() };
            blocks.push(Block::Table(table.ending_in_words()));
        }
        let failed = self.answers.len() - self.passed();
        let mut sentences = self.failures().take(FAILURES_SHOWN).map(failure_sentence).collect_vec();
        if failed > FAILURES_SHOWN {
            sentences.push(format!("{} more failed; --format json lists all.", failed - FAILURES_SHOWN));
        }
        if failed > 0 {
            blocks.push(Block::Sentences(sentences));
        }
        text::write(&blocks, out)?;
        match self.failures().next() {
            Some((row, _)) => {
                writeln!(out, "\nFor a closer look at the first:\n  ringside solve {}", row.position.flags())
            }
            None => Ok(()),
        }
    }
}

fn failure_sentence((row, answer): (&SuiteRow, &SuiteAnswer)) -> String {
    match answer {
        SuiteAnswer::Line(line) => {
            format!("Row {}: it plays {line}, and best is {}.", row.line, short_list(&row.best, "or"))
        }
        SuiteAnswer::Fault(fault) => format!("Row {}: it forfeits {}", row.line, fault.lines().join(" ")),
    }
}
