//! `ringside invite`.

use std::io::Write;
use std::path::PathBuf;

use super::console;
use crate::error::{Error, Result};
use crate::ladder::check_name;
use crate::results::ladder::LadderStore;
use crate::words::{shell_path, shell_word};

/// Print the token with which an entrant uploads to a ladder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside invite ladder ada")]
pub(super) struct Invite {
    /// The ladder's state folder
    folder: PathBuf,
    /// The entrant's name in the standings
    name: String,
}

impl Invite {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let store = LadderStore::open(&self.folder)?;
        let place = format!("entrant {:?}", self.name);
        check_name(&store.field()?.config, &self.name)
            .map_err(|cause| Error::at(&place, cause + "; choose another name"))?;
        let token = store.invite(&self.name)?.ok_or_else(|| {
            let revoke = format!("ringside ladder revoke {} {}", shell_path(&self.folder), shell_word(&self.name));
            Error::at(&place, format_args!("it has a token already; to replace that, first run `{revoke}`"))
        })?;
        console::say(format_args!("Send this token to {}. It is not kept, so it cannot be shown again.", self.name));
        Ok(writeln!(out, "{token}")?)
    }
}
