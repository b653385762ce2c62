//! A running `ringside serve`, and a plain HTTP client for it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::arena::{Arena, list};

const PATIENCE: Duration = Duration::from_secs(120);

/// It is killed with SIGKILL when it is dropped.
pub struct Server {
    pub process: Child,
    pub address: String,
    /// How long it is waited for.
    pub patience: Duration,
    log: PathBuf,
}

pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: Vec<u8>,
}

impl Reply {
    /// Reads an answer to its end.
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.read_to_end(&mut bytes).unwrap();
        let body = bytes.split_off(bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap().to_lowercase();
        Self { status: head[9..12].parse().unwrap(), head, body }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.status / 100 == 2, "{}{}", self.head, self.text());
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Server {
    /// Serves a config on a free port, with the folder `state`.
    #[track_caller]
    pub fn start(arena: &Arena, config: &str, flags: &[&str]) -> Self {
        Self::of(arena.write("served.toml", config), &[&["serve", "served.toml", "--state", "state"], flags].concat())
    }

    /// Runs a whole `serve` command on a free port.
    #[track_caller]
    pub fn of(arena: &Arena, arguments: &[&str]) -> Self {
        let log = arena.path("server.log");
        let mut command = arena.command(&[arguments, &["--listen", "127.0.0.1:0"]].concat());
        let mut process = command.stdout(Stdio::piped()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let server = Self {
            process,
            address: line.trim().trim_start_matches("http://").replace('/', ""),
            patience: PATIENCE,
            log,
        };
        assert!(!line.is_empty(), "{}", server.log());
        server
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Sends a request's head. `line` is its method and its target.
    pub fn begin(&self, line: &str, headers: &[String]) -> TcpStream {
        let host =
            (!headers.iter().any(|header| header.starts_with("Host:"))).then(|| format!("Host: {}", self.address));
        let headers: String = host.iter().chain(headers).map(|header| format!("{header}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n").as_bytes()).unwrap();
        stream
    }

    pub fn ask(&self, line: &str, headers: &[String], body: &[u8]) -> Reply {
        let mut stream = self.begin(line, &[headers, &[format!("Content-Length: {}", body.len())]].concat());
        stream.write_all(body).unwrap();
        Reply::read(stream)
    }

    pub fn get(&self, target: &str) -> Reply {
        self.ask(&format!("GET {target}"), &[], b"")
    }

    pub fn get_as(&self, token: &str, target: &str) -> Reply {
        self.ask(&format!("GET {target}"), &[bearer(token)], b"")
    }

    pub fn upload(&self, token: &str, file: &str, body: impl AsRef<[u8]>) -> Reply {
        self.ask(&format!("POST /api/submit?file={file}"), &[bearer(token)], body.as_ref())
    }

    /// Waits until the JSON at `target` is as wanted, and returns it.
    #[track_caller]
    pub fn wait_for(&self, target: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + self.patience;
        loop {
            let answer = self.get(target).json();
            if is_wanted(&answer) {
                return answer;
            }
            assert!(
                Instant::now() < deadline,
                "gave up waiting, at {answer:.2000}\n{}",
                self.log(),
                answer = answer.to_string()
            );
            sleep(Duration::from_millis(50));
        }
    }

    /// Waits until just these players are in the field and all their games are played, and returns the standings.
    #[track_caller]
    pub fn settled(&self, players: &[&str]) -> Value {
        let has_all = |report: &Value| players.iter().all(|name| standing(report, name).is_some());
        let has_no_other = |report: &Value| list(&report["standings"]).len() == players.len();
        self.wait_for("/api/standings", |report| has_all(report) && has_no_other(report));
        self.rest();
        self.get("/api/standings").json()
    }

    /// Waits until the server has nothing to do.
    #[track_caller]
    pub fn rest(&self) {
        // The status may be from just before the last change.
        sleep(Duration::from_millis(300));
        self.wait_for("/api/status", |status| status["state"] == "resting");
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        self.wait_for("/api/status", |_| self.log().contains(text));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn bearer(token: &str) -> String {
    format!("Authorization: Bearer {token}")
}

#[track_caller]
pub fn invite(arena: &Arena, name: &str) -> String {
    arena.ringside(&["invite", "state", name]).success().stdout.trim().into()
}

pub fn standing<'a>(report: &'a Value, player: &str) -> Option<&'a Value> {
    list(&report["standings"]).iter().find(|row| row["player"] == player)
}

/// How many of the player's games count, which is 0 if it is not there.
pub fn games(report: &Value, player: &str) -> u64 {
    standing(report, player).map_or(0, |row| row["games"].as_u64().unwrap())
}
