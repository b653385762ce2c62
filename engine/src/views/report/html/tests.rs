//! The limit on the page's size, tried on made-up results that would take hours to play.

use std::time::Duration;

use serde_json::{Value, json};

use crate::config::{Config, MAX_PLAYERS};
use crate::games::{FaultKind, Seat};
use crate::input::Document;
use crate::plan::{GameId, Plan};
use crate::results::{Fault, Header, Play, Record, Results};
use crate::views::report::{self, ReportFormat};

/// The most players, in a gauntlet on the largest board. Every text is long, and of the character that costs most.
fn largest_run() -> Results {
    let long = "<".repeat(100);
    let players: String = (0..MAX_PLAYERS).map(|number| format!("[[player]]\nname = '{long}{number}'\n")).collect();
    let settings =
        "game = 'dots'\nseed = 1\ndots.sizes = [128]\nschedule.format = 'gauntlet'\nlimits.max_faults = 'never'";
    let config = Config::parse(&Document::generated("test", format!("{settings}\n{players}")), &long).unwrap();
    let build =
        |number| json!({ "plugin": { "file": format!("{long}{number}"), "sha256": "0".repeat(64) }, "load_ns": 0 });
    let manifest = json!({
        "engine": "", "started": "", "processors": [], "missing_protections": [], "rounds": 1,
        "builds": (0..MAX_PLAYERS).map(build).collect::<Value>(),
        "rejected": vec![json!({ "file": long, "reason": long }); 1000],
    });
    let plan = Plan::new(&config, 1).unwrap();
    let play = Play::new(&[], &Vec::from_iter(0..2 * 128 * 127));
    let game = |id| {
        let spec = plan.spec(GameId(id));
        let fault =
            Fault { seat: Seat(1), kind: FaultKind::Crash, turn: 1, detail: long.repeat(30), moves: Vec::new() };
        // Only the first games are whole, to keep the test quick.
        let play = if id < 100 { play.clone() } else { Play::new(&[], &[]) };
        Record {
            spec,
            scores: [127 * 127, 0],
            times: [Duration::from_nanos(id); 2],
            fault: Some(fault.into()),
            play,
            output: Default::default(),
        }
    };
    // With no return games there are no ratings, which for these players are slow to fit in a debug build.
    let games: Vec<_> = (0..plan.games()).step_by(2).map(game).collect();
    let manifest = serde_json::from_value(manifest).unwrap();
    let mut results = Results::create(None, Header { config, plan, manifest }).unwrap();
    results.add(&games).unwrap();
    results
}

#[test]
fn the_largest_run_makes_a_page_of_under_five_megabytes_that_says_what_it_lacks() {
    let mut page = Vec::new();
    report::write(&largest_run(), &ReportFormat::Html.into(), &mut page).unwrap();
    assert!(page.len() < 5_000_000, "{} bytes", page.len());

    let json =
        str::from_utf8(&page).unwrap().split_once("id=\"report\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(json).unwrap();
    let length = |list: &Value| list.as_array().unwrap().len() as u64;
    assert_eq!((length(&data["players"]), &data["selection"]["cut"]), (1000, &json!(true)));
    assert!(length(&data["replays"]) >= 10);
    for part in [&data["faults"], &data["rejected"], &data["setup"]["files"], &data["setup"]["config"]] {
        assert!((1..part["total"].as_u64().unwrap()).contains(&length(&part["items"])));
    }
}
