//! ringside.h and the SDK's Rust types describe the same ABI.

use std::mem::offset_of;
use std::process::Command;

use ringside_sdk::abi;
use ringside_sdk::battleship::{Cell, Reveal, Ship, Shot};

use crate::arena::{Arena, Said, project};

fn field_size<S, F>(_: fn(&S) -> &F) -> usize {
    size_of::<F>()
}

/// C conditions on the size of each struct, and on the offset and size of each of its fields. A struct may be longer
/// in C by a later field, whose type follows a `+`.
macro_rules! layouts {
    ($($name:ident { $($field:ident)+ } $(+ $later:ident)?)+) => {
        [$(
            format!("sizeof(Ringside{}) == {}", stringify!($name), size_of::<abi::$name>() $(+ size_of::<$later>())?),
            $(format!(
                "offsetof(Ringside{name}, {field}) == {} && sizeof ((Ringside{name} *)0)->{field} == {}",
                offset_of!(abi::$name, $field),
                field_size(|all: &abi::$name| &all.$field),
                name = stringify!($name),
                field = stringify!($field),
            ),)+
        )+]
    };
}

#[test]
fn the_header_agrees_with_the_rust_types() {
    let layouts = layouts! {
        Param { name about value min max flags }
        Options { size param_count params data data_len }
        DotsRules { size rows cols }
        BattleshipRules { size rows cols diagonal ship_count lengths letters } + u32
        Game { size seat seed limit_ns penalty_per_ms rules }
        Turn { size news_count news moves move_capacity status used_ns }
        Strategy { abi size flags param_count param_size params name game about open begin play end close } + usize
    };
    let word = u32::from(Shot { cell: Cell(675), ship: Some(Ship(15)), sunk: true, repeat: true });
    let constants = [
        ("ABI".into(), abi::VERSION),
        ("PARAM_INTEGER".into(), abi::PARAM_INTEGER),
        ("INTERLEAVE".into(), abi::INTERLEAVE),
        ("ANY_REVEAL".into(), abi::ANY_REVEAL),
        ("SHIP_UNNAMED".into(), abi::SHIP_UNNAMED),
        ("REVEAL_SHIP".into(), Reveal::Ship as u32),
        ("REVEAL_SUNK".into(), Reveal::Sunk as u32),
        ("REVEAL_HIT".into(), Reveal::Hit as u32),
        ("PLAYING".into(), abi::PLAYING),
        ("FINISHED".into(), abi::FINISHED),
        ("ABANDONED".into(), abi::ABANDONED),
        ("SHOT_SUNK".into(), abi::SHOT_SUNK),
        ("SHOT_REPEAT".into(), abi::SHOT_REPEAT),
        (format!("SHOT_CELL({word}u)"), 675),
        (format!("SHOT_SHIP({word}u)"), 16),
    ];
    let later = format!("offsetof(RingsideBattleshipRules, reveal) == {}", size_of::<abi::BattleshipRules>());
    let constants = constants.map(|(name, value)| format!("RINGSIDE_{name} == {value}"));
    let conditions = layouts.into_iter().chain([later]).chain(constants);
    let asserts: String =
        conditions.map(|condition| format!("_Static_assert({condition}, \"{condition}\");\n")).collect();

    let arena = Arena::new();
    arena.write("layout.c", format!("#include <ringside.h>\n#include <dots_classic.h>\n{asserts}"));
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", "-I"]);
    Said::from(compiler.arg(project().join("plugins/sdk/include")).arg(arena.path("layout.c")).output().unwrap())
        .success();
}
