//! What came of a version's build and check.

use serde::{Deserialize, Serialize};

/// What a version's build and check found. Only its entrant and the organiser may read this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Findings {
    pub build_log: Option<String>,
    pub checks: Vec<CheckLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CheckLine {
    pub check: String,
    pub passed: bool,
    pub finding: String,
}

impl Findings {
    pub fn add(&mut self, check: &str, outcome: Result<String, String>) {
        let passed = outcome.is_ok();
        self.checks.push(CheckLine { check: check.into(), passed, finding: outcome.unwrap_or_else(|reason| reason) });
    }

    /// The findings of a version that cannot be read, built, loaded or opened.
    pub fn of_failure(reason: String) -> Self {
        let mut findings = Self::default();
        findings.add("load", Err(reason));
        findings
    }

    /// Why the version is rejected, if it is.
    pub fn failure(&self) -> Option<&str> {
        self.checks.iter().find(|line| !line.passed).map(|line| line.finding.as_str())
    }
}
