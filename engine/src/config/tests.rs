//! The config and the PLAYER argument, on arbitrary input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Config, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::input::Document;

fn parse(text: &str) -> Result<Config> {
    Config::parse(&Document::generated("fuzz.toml", text.into()), "fuzz")
}

/// Generates some keys of a table, with values that are often right for one of them.
fn table(title: &'static str, keys: &'static str) -> impl Strategy<Value = String> {
    let plausible = r#"2|6|0|-1|1e3|0.5|nan|inf|true|0x10|9223372036854775807|1979-05-27|""|"4x7"|"never"|"wall"|"pairs"|"swiss"|"knockout"|"gauntlet"|"process"|"greedy"|"a/b.so"|[]|["sh", "a b"]|[4, "2x9"]|[["a", "b"]]|{}|{ a = 2, B = 3 }"#;
    let value = prop_oneof![
        5 => select(plausible.split('|').collect::<Vec<_>>()).prop_map(String::from),
        3 => (2..27u8).prop_map(|number| number.to_string()),
        1 => "\\PC{0,8}".prop_map(|text| toml::Value::from(text).to_string()),
    ];
    let line =
        (select(keys.split(' ').collect::<Vec<_>>()), value).prop_map(|(key, value)| format!("{key} = {value}\n"));
    vec(line, 0..3).prop_map(move |lines| format!("{title}\n{}", lines.concat()))
}

fn config() -> impl Strategy<Value = String> {
    let game = prop_oneof![
        table("game = 'dots'\n[dots]", "sizes opening_lines openings"),
        table("game = 'dots'\n[schedule]", "format pairs rounds stages challengers seeding best"),
        table("game = 'battleship'\n[battleship]", "boards size ships diagonal max_shots"),
        table("game = 'battleship'", "name seed enter"),
    ];
    let rest = prop_oneof![
        table("[clock]", "kind penalty_percent_per_ms limit_ms"),
        table("[limits]", "memory_mb max_faults isolation"),
        table("[[player]]", "name plugin command folder strategy params data isolation recent_winner"),
        table("[sprt]", "metric h0 h1 alpha beta"),
        table("[tune]\nplayer = 'a'", "params games"),
    ];
    (game, rest).prop_map(|(game, rest)| game + &rest)
}

/// Either the error is bad input that names the file, or the config is written back as one that means the same.
fn assert_sound(text: &str) -> Result<(), TestCaseError> {
    match parse(text) {
        Ok(config) => {
            let written = config.to_toml();
            prop_assert_eq!(
                parse(&written).map(|again| again.to_toml()).map_err(|error| error.to_string()),
                Ok(written)
            );
        }
        Err(error) => prop_assert!(matches!(&error, Error::Input(text) if text.starts_with("fuzz.toml")), "{error}"),
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn any_values_are_refused_or_survive_being_written_back(text in config()) {
        assert_sound(&text)?;
    }

    #[test]
    fn a_config_with_stray_characters_is_refused_or_survives(text in config(), at: prop::sample::Index, stray in "(?s).{1,3}") {
        let mut characters: Vec<_> = text.chars().collect();
        let at = at.index(characters.len());
        characters.splice(at..=at, stray.chars());
        assert_sound(&characters.into_iter().collect::<String>())?;
    }

    #[test]
    fn a_player_argument_comes_apart_as_it_was_put_together(
        folder in "[a-z é,:=]{1,8}",
        strategy in proptest::option::of("[a-z-]{1,8}"),
        params in vec(("[a-z_]{1,6}", -1e9..1e9f64), 0..4),
    ) {
        let path = format!("/nowhere/{folder}/libx.so");
        let tail: String = params.iter().map(|(key, value)| format!(",{key}={value}")).collect();
        let argument = format!("{path}{}{tail}", strategy.as_ref().map(|name| format!(":{name}")).unwrap_or_default());
        let player = PlayerConfig::from_argument(&argument).unwrap();
        prop_assert_eq!(player.program.value, Program::File(path.into()));
        prop_assert_eq!(player.strategy.map(|strategy| strategy.value), strategy);
        prop_assert_eq!(player.params.into_iter().map(|param| param.value).collect::<Vec<_>>(), params);
    }

    #[test]
    fn any_player_argument_is_bad_input_or_has_finite_params(argument in "([a-z,:=/. 0-9é]|,a=|nan|inf|1e999|\\.so){0,10}") {
        match PlayerConfig::from_argument(&argument) {
            Ok(player) => prop_assert!(player.params.iter().all(|param| param.value.1.is_finite())),
            Err(error) => prop_assert!(matches!(error, Error::Input(_))),
        }
    }
}
