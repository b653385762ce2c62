//! Configs for the hunter in fixtures/unruly.c.

/// In the order of the fixture's enum.
const VICES: &str = "none mark segfault overflow exit spin block doze stop-self print-for-ever garble hoard \
    hoard-read-only fail off-board two-shots stuck crash-in-end crash-when-wide hungry chatter work sleep \
    work-on-thread work-between-calls freeze-clock-and-work freeze-clock-and-sleep check-clock slow-open hang-in-open \
    fail-in-open leave-daemon leak kill-self kill-self-by-timer give-up-when-unlucky park-threads";

/// The value of the `vice` param.
pub fn vice(name: &str) -> usize {
    VICES.split(' ').position(|known| known == name).unwrap()
}

/// A seeded Battleship config with these `settings`, and a player for each vice, named after it. All get `params`,
/// such as `, ms = 2`.
pub fn hunters(settings: &str, vices: &[&str], params: &str) -> String {
    let player = |&name: &&str| {
        format!("[[player]]\nname = '{name}'\nplugin = 'libunruly.so'\nparams = {{ vice = {}{params} }}\n", vice(name))
    };
    format!("game = 'battleship'\nseed = 5\n{settings}\n{}", vices.iter().map(player).collect::<String>())
}
