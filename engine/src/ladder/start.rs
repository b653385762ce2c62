//! Opens a ladder's state folder, and loads the players that its config lists.

use std::collections::HashMap;
use std::path::Path;

use super::LadderOptions;
use super::config_checks::{check_fit_for_a_ladder, check_same_settings};
use super::shared::{Guarded, Loaded, Shared};
use crate::config::{Config, Isolation, Located, PlayerConfig, Program, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{DealOrder, GameKind};
use crate::os::{CancelToken, system};
use crate::results::ladder::{LadderSetup, LadderStore, ServerLock};
use crate::setup::roster::{self, find_entries};
use crate::setup::tournament::Tournament;

pub(super) fn prepare(config: Config, folder: &Path, options: LadderOptions) -> Result<(Shared, ServerLock)> {
    check_fit_for_a_ladder(&config, folder)?;
    // The folder is made only once the config has proved good.
    let tournament = listed_tournament(&config, config.seed.or(stored_seed(folder)), &options)?;
    let mut warnings = tournament.warnings();
    let Tournament { header, dealer, players, seed, .. } = tournament;
    let loaded = itertools::izip!(header.config.players, players, header.manifest.builds.iter().cloned());
    let mut listed: Vec<_> = loaded.map(|(config, player, build)| Loaded { config, player, build }).collect();
    let mut built_in = listed.split_off(config.players.len());
    let sparring = if config.game.kind == GameKind::Duel { built_in.pop() } else { None };
    let resolved = Config {
        seed: Some(seed),
        enter: Vec::new(),
        submissions: Vec::new(),
        players: listed.iter().map(|loaded| loaded.config.clone()).collect(),
        ..config.clone()
    };
    // A watched folder that cannot be listed stops the start, and is not left for the watcher to find.
    find_entries(&config, &resolved.players, &mut Vec::new())?;
    let mut manifest = header.manifest;
    manifest.builds.truncate(listed.len());
    manifest.has_submissions = true;

    let (store, lock) = LadderStore::open_to_serve(folder)?;
    let mut practice_seed = Seed::draw()?;
    if store.setup()?.is_some() {
        let earlier = store.field()?;
        check_same_settings(&earlier, &resolved, &manifest, folder)?;
        if earlier.setup.keeps_all_versions && !options.keeps_all_versions {
            warnings.push("without --all-versions, only each entrant's latest version stays in the field".into());
        }
        practice_seed = Seed(earlier.setup.practice_seed);
        manifest.started = earlier.setup.manifest.started.clone();
        manifest.add_machines(&earlier.setup.manifest);
    }
    let setup = LadderSetup {
        config: resolved.to_toml(),
        manifest,
        listed: Vec::new(),
        practice_seed: practice_seed.0,
        keeps_all_versions: options.keeps_all_versions,
    };
    let identities: Vec<_> = listed.iter().map(identity).collect();
    let keys = store.save_setup(setup, &identities)?;

    if seed.is_guessable() {
        warnings.push("an entrant could guess so small a seed, and with it every deal; leave `seed` out".into());
    }
    if system().is_readable_when_confined(store.folder(), &[]) {
        warnings.push(format!("{} is among installed libraries, where plugins may read it; move it", folder.display()));
    }
    for warning in warnings {
        (options.log)(&format!("warning: {warning}"));
    }
    let players: HashMap<_, _> = keys.into_iter().zip(listed.into_iter().map(|loaded| loaded.player)).collect();
    let shared = Shared {
        folder: store.folder().into(),
        practice_dealer: config.rules_with_drawn_deals()?.dealer(practice_seed)?,
        config,
        listed: resolved.players,
        options,
        stop: CancelToken::on_interrupt(),
        ranked_dealer: dealer,
        sparring,
        players: Guarded::new(players),
        activity: Default::default(),
        commits: Default::default(),
        has_news: Default::default(),
        review: Default::default(),
        publication: Default::default(),
        status: Guarded::new("null".into()),
    };
    Ok((shared, lock))
}

/// The seed of the ladder in the folder, if there is one that can be read.
fn stored_seed(folder: &Path) -> Option<Seed> {
    let field = LadderStore::open(folder).ok()?.field().ok()?;
    field.config.seed
}

/// A round robin of the listed players, and after them a built-in strategy for each seat. Those let it be prepared
/// however few are listed, and one of them is the sparring partner.
fn listed_tournament(config: &Config, seed: Option<Seed>, options: &LadderOptions) -> Result<Tournament> {
    let with_files = |player| match config.isolation_of(player) {
        Isolation::Sandbox => roster::with_files(config, player),
        Isolation::Process => player.clone(),
    };
    let mut players: Vec<_> = config.players.iter().map(with_files).collect();
    let built_in = roster::strategies(&Program::BuiltIn, None)?.map_err(Error::Failed)?;
    let any = built_in.into_iter().find(|info| info.game == config.game.name).map(|info| info.name);
    let strategy = config.game.trials[0].opponent.map(String::from).or(any).unwrap_or_default();
    let place = "the sparring partner";
    players.extend((1..=config.game.kind.seats()).map(|number| PlayerConfig {
        name: Some(Located::new(format!("{strategy}, sparring {number}"), place)),
        strategy: Some(Located::new(strategy.clone(), place)),
        isolation: Some(Isolation::Sandbox),
        ..PlayerConfig::new(Located::new(Program::BuiltIn, place))
    }));
    let mut config = Config {
        seed,
        players,
        enter: Vec::new(),
        submissions: Vec::new(),
        anchor: None,
        sprt: None,
        ..config.clone()
    };
    config.schedule.format = ScheduleFormat::RoundRobin;
    config.schedule.seeding = None;
    // Standings are shown after any number of rounds, and the start of a sorted file would be no fair sample.
    Tournament::prepare_in_order(config, DealOrder::Shuffled, options.machine)
}

/// All that bears on a listed player's games. The place of its files does not.
fn identity(Loaded { config, player, build }: &Loaded) -> String {
    let hashes: Vec<_> = build.files().map(|file| &file.sha256).collect();
    let strategy = config.strategy.as_ref().map(|strategy| &strategy.value);
    let setup = &player.setup;
    serde_json::json!([config.name(), strategy, setup.params, setup.clock, player.options.isolation, hashes])
        .to_string()
}
