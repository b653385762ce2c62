//! Tells whether two runs are shards of one tournament, and if not, how they differ.

use itertools::Itertools;

use super::{Build, Header};
use crate::input::Fingerprint;

/// The first thing that tells two runs apart, if any does.
pub(super) fn difference(theirs: &Header, ours: &Header) -> Option<String> {
    let mut facts = identity(theirs).into_iter().zip(identity(ours));
    if let Some((theirs, ours)) = facts.find(|(theirs, ours)| theirs != ours) {
        return Some(format!("{} is {} and not {}", theirs.subject, theirs.value, ours.value));
    }
    difference_in_libraries(theirs, ours).or_else(|| difference(&theirs.hiding()?, &ours.hiding()?))
}

fn difference_in_libraries(theirs: &Header, ours: &Header) -> Option<String> {
    let described = |build: &Build| {
        let libraries = build.libraries.iter().flatten();
        format!("[{}]", libraries.map(|library| format!("{} {}", library.file, library.sha256)).join(", "))
    };
    for id in ours.players() {
        let their_build = &theirs.manifest.builds[id.index()];
        let our_build = &ours.manifest.builds[id.index()];
        if !their_build.has_libraries_of(our_build) {
            let name = ours.name(id);
            let their_libraries = described(their_build);
            let our_libraries = described(our_build);
            return Some(format!("the libraries of {name:?} are {their_libraries} and not {our_libraries}"));
        }
    }
    None
}

/// One thing on which the shards of a tournament agree.
#[derive(PartialEq)]
struct Fact {
    subject: String,
    value: String,
}

impl Fact {
    fn new(subject: impl ToString, value: impl ToString) -> Self {
        Self { subject: subject.to_string(), value: value.to_string() }
    }
}

/// All that decides a run's games, but for libraries. Files go by their bytes, since another machine may keep them in
/// another place.
fn identity(Header { config, manifest, .. }: &Header) -> Vec<Fact> {
    let hash = |file: &Option<Fingerprint>| file.as_ref().map_or("none".into(), |file| file.sha256.clone());
    let mut facts = vec![
        Fact::new("its game", config.game.name),
        Fact::new("its seed", config.seed.map_or(0, |seed| seed.0)),
        Fact::new("its number of players", config.players.len()),
        Fact::new("its number of hiders", config.hiders.as_ref().map_or(0, Vec::len)),
        Fact::new("the hash of its input file", hash(&manifest.deals)),
        Fact::new("the order of its deals", if manifest.shuffle.is_some() { "shuffled" } else { "the file's" }),
    ];
    let is_deals_file =
        |value: &toml::Value| manifest.deals.as_ref().is_some_and(|deals| value.as_str() == Some(&deals.file));
    for (title, mut table) in config.tables() {
        table.retain(|_, value| !is_deals_file(value));
        facts.push(Fact::new(format!("its [{title}]"), toml::Value::from(table)));
    }
    for (player, build) in config.players.iter().zip(&manifest.builds) {
        let name = player.name();
        let mut settings = player.settings();
        settings.retain(|key, _| !["plugin", "source", "data", "folder"].contains(&key));
        facts.push(Fact::new(format!("a {}", config.game.player_noun()), toml::Value::from(settings)));
        facts.push(Fact::new(format!("the hash of the plugin of {name:?}"), &build.plugin.sha256));
        facts.push(Fact::new(format!("the hash of the `data` of {name:?}"), hash(&build.data)));
    }
    facts
}
