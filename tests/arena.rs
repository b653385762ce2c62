//! A scratch folder in which a test runs the real binary against real libraries.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const RINGSIDE: &str = env!("CARGO_BIN_EXE_ringside");

/// The root of the checkout.
pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A Rust library that `cargo test` has built as one of the engine's examples.
pub fn rust_library(name: &str) -> PathBuf {
    let path = Path::new(RINGSIDE).with_file_name(format!("examples/lib{name}.so"));
    assert!(path.exists(), "{} is built by a plain `cargo test`, or by `cargo build --examples`", path.display());
    path
}

/// Compiles a C or C++ file of tests/fixtures, unless an earlier test has.
pub fn compiled(source: &str, flags: &[&str]) -> PathBuf {
    let path = project().join("tests/fixtures").join(source);
    let include = project().join("plugins/sdk/include");
    let mut hasher = DefaultHasher::new();
    let texts =
        [&path, &include.join("ringside.h"), &include.join("dots_classic.h")].map(|file| fs::read(file).unwrap());
    (texts, flags).hash(&mut hasher);
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let built = cache.join(format!("{}-{:x}", source.replace('/', "-"), hasher.finish()));
    if !built.exists() {
        let folder = TempDir::new_in(cache).unwrap();
        let mut compiler = Command::new(if source.ends_with(".c") { "cc" } else { "c++" });
        compiler.args(["-O1", "-Wall", "-pthread", "-I"]).arg(include).arg(path).args(flags);
        assert!(
            compiler.arg("-o").arg(folder.path().join("out")).status().unwrap().success(),
            "{source} does not compile"
        );
        fs::rename(folder.path().join("out"), &built).unwrap();
    }
    built
}

pub struct Arena {
    folder: TempDir,
    runs: AtomicU32,
}

impl Arena {
    pub fn new() -> Self {
        Self { folder: tempfile::Builder::new().prefix("ringside tést ").tempdir().unwrap(), runs: AtomicU32::new(0) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn copy(&self, from: impl AsRef<Path>, name: &str) -> &Self {
        self.write(name, fs::read(from).unwrap())
    }

    /// Copies all that is in a folder into the folder `name`.
    pub fn copy_folder(&self, from: impl AsRef<Path>, name: &str) -> &Self {
        for file in WalkDir::new(&from).into_iter().flatten().filter(|file| file.file_type().is_file()) {
            let inside = file.path().strip_prefix(&from).unwrap();
            self.copy(file.path(), Path::new(name).join(inside).to_str().unwrap());
        }
        self
    }

    /// Builds the fixture `NAME.c` as `libNAME.so` here.
    pub fn plugin(&self, name: &str) -> &Self {
        self.plugin_as(&format!("{name}.c"), &[], &format!("lib{name}.so"))
    }

    pub fn plugin_as(&self, source: &str, flags: &[&str], name: &str) -> &Self {
        self.copy(compiled(source, &[&["-shared", "-fPIC"], flags].concat()), name)
    }

    /// The binary, to be run in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(RINGSIDE);
        command.args(arguments).current_dir(&self.folder).env_remove("RINGSIDE_PLUGIN_PATH").stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    pub fn ringside(&self, arguments: &[&str]) -> Said {
        self.command(arguments).output().unwrap().into()
    }

    /// Plays a config, which must succeed.
    #[track_caller]
    pub fn run(&self, config: &str, flags: &[&str]) -> Run {
        let file = format!("run{}.db", self.runs.fetch_add(1, Relaxed));
        self.write("test.toml", config);
        let said =
            self.ringside(&[&["run", "test.toml", "--format", "json", "--out", &file], flags].concat()).success();
        Run { report: said.json(), games: self.games(&file), stderr: said.stderr, file }
    }

    /// Reads a results file.
    #[track_caller]
    pub fn stored(&self, file: &str) -> Run {
        let said = self.ringside(&["report", file, "--format", "json"]).success();
        Run { report: said.json(), games: self.games(file), stderr: said.stderr, file: file.into() }
    }

    /// Runs a config that must be refused as bad input, leaving no results, and returns the message.
    #[track_caller]
    pub fn refuse(&self, config: impl AsRef<[u8]>) -> String {
        let message = self.write("test.toml", config).ringside(&["run", "test.toml"]).refusal();
        assert!(!self.path("results").exists(), "a refused run left results: {message}");
        message
    }

    #[track_caller]
    fn games(&self, file: &str) -> Vec<Value> {
        self.ringside(&["games", file])
            .success()
            .stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Said {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Said {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Said {
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// The message of a command that must have refused its input.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (Some(2), ""), "{}", self.stderr);
        self.stderr
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A tournament's report and games.
pub struct Run {
    pub file: String,
    pub report: Value,
    pub games: Vec<Value>,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn standing(&self, player: &str) -> &Value {
        list(&self.report["standings"]).iter().find(|row| row["player"] == player).unwrap()
    }

    /// The players in order of rank.
    pub fn ranking(&self) -> Vec<&str> {
        list(&self.report["standings"]).iter().map(|row| row["player"].as_str().unwrap()).collect()
    }

    /// Each game of the player, with its seat in that game. The player must be in the tournament.
    #[track_caller]
    pub fn seats(&self, player: &str) -> Vec<(&Value, &Value)> {
        let players = self.ranking();
        assert!(players.contains(&player), "no player is named {player:?}, only {players:?}");
        let seats = self.games.iter().flat_map(|game| list(&game["seats"]).iter().map(move |seat| (game, seat)));
        seats.filter(|(_, seat)| seat["player"] == player).collect()
    }

    /// Each game that the player forfeited, with the fault.
    #[track_caller]
    pub fn faults(&self, player: &str) -> Vec<(&Value, &Value)> {
        self.seats(player)
            .into_iter()
            .map(|(game, seat)| (game, &seat["fault"]))
            .filter(|(_, fault)| !fault.is_null())
            .collect()
    }

    /// The players that the report's caveats of this kind name.
    pub fn caveats(&self, kind: &str) -> Vec<&str> {
        let caveats = list(&self.report["caveats"]).iter().filter(|caveat| caveat["kind"] == kind);
        caveats.flat_map(|caveat| list(&caveat["players"])).map(|name| name.as_str().unwrap()).collect()
    }

    /// All that must not depend on timing: each game's id, players, faults and moves.
    pub fn play(&self) -> Vec<String> {
        let seat = |seat: &Value| format!("{} {}", seat["player"], seat["fault"]["kind"]);
        let seats = |game: &Value| list(&game["seats"]).iter().map(seat).collect::<Vec<_>>().join(" ");
        self.games.iter().map(|game| format!("{} {} {}", game["id"], seats(game), game["moves"])).collect()
    }
}

/// Whether the tests are being run on the portable back end.
pub fn is_portable() -> bool {
    std::env::var_os("RINGSIDE_SYSTEM").is_some_and(|name| name == "portable")
}

/// The warnings in a command's output, but for those of what this system lacks.
pub fn warnings(output: &str) -> Vec<&str> {
    output.lines().filter(|line| line.starts_with("warning") && !line.contains("this system lacks")).collect()
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
#[should_panic(expected = "no player is named \"gredy\"")]
fn asking_for_the_faults_of_an_unknown_player_fails() {
    let report = serde_json::json!({ "standings": [{ "player": "greedy" }] });
    Run { file: String::new(), report, games: Vec::new(), stderr: String::new() }.faults("gredy");
}
