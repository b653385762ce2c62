//! `ringside serve`.

use std::io::Write;
use std::net::TcpListener;
use std::path::PathBuf;

use clap::value_parser;

use super::console;
use super::flags::MachineFlags;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ladder::{Ladder, LadderOptions, WebOptions};
use crate::words::bounded;

/// Keep a live ladder: rank each entry as it comes, and show the standings as a web page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside serve configs/dots.toml --state ladder")]
pub(super) struct Serve {
    /// The contest's TOML file, whose `enter` and `submissions` folders are watched
    config: PathBuf,
    /// The folder that keeps the versions, games and tokens; it is made if it is missing
    #[arg(long, value_name = "FOLDER")]
    state: PathBuf,
    /// The address and port to listen on; with port 0, any free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8420")]
    listen: String,
    /// A name by which the ladder is reached, as through a proxy; it can be repeated
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    host: Vec<String>,
    /// Keep every accepted version in the field, as NAME@1, NAME@2 and so on
    #[arg(long)]
    all_versions: bool,
    /// The largest upload, in MB
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=100))]
    upload_mb: u32,
    /// How many versions an entrant may upload in an hour
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    uploads_per_hour: u32,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Serve {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let config = Config::read(&self.config)?;
        let refused = |error| {
            let place = format!("--listen {}", self.listen);
            Error::at(
                place,
                format_args!("cannot listen there: {error}; give a free address and port, like 127.0.0.1:8421"),
            )
        };
        let listener = TcpListener::bind(&self.listen).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let options = LadderOptions {
            machine: self.machine.options(),
            keeps_all_versions: self.all_versions,
            web: WebOptions { hosts: self.host, upload_mb: self.upload_mb, uploads_per_hour: self.uploads_per_hour },
            log: |message| console::say(bounded(message)),
        };
        let ladder = Ladder::open(config, &self.state, options)?;
        if !address.ip().is_loopback() {
            console::warn("tokens and uploads cross the network unencrypted; listen on loopback, behind a TLS proxy");
        }
        writeln!(out, "http://{address}/")?;
        out.flush()?;
        ladder.serve(listener)
    }
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "-._".contains(character);
    let is_name = !text.is_empty() && text.chars().all(is_allowed);
    if is_name { Ok(text.into()) } else { Err("give the name alone, like ladder.example.org, with no scheme or port") }
}
