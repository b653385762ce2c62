//! The one pass over a run's stored games, which shows each sample to everything that counts it.

use super::Standing;
use super::balance::Balance;
use super::comparer::Comparer;
use super::fault_order::FaultOrder;
use super::hiders::HiderCounter;
use super::luck::{LuckFigures, RunLuck, with_luck};
use super::opposition::OppositionCounter;
use super::precision::Precision;
use super::sequential::SprtState;
use crate::error::Result;
use crate::results::{Record, Results};

/// What a [`Summary`](super::Summary) is worked out from. The lists of players are in the order of the config.
pub(super) struct Counts {
    pub games: u64,
    /// How many games each player has played, even those that count for nobody.
    pub played: Vec<u64>,
    pub standings: Vec<Standing>,
    pub hiders: HiderCounter,
    pub comparer: Comparer,
    pub precision: Precision,
    pub opposition: OppositionCounter,
    pub fault_order: FaultOrder,
    pub sprt: Option<SprtState>,
    pub balance: Option<Balance>,
    pub luck: Option<LuckFigures>,
}

impl Counts {
    pub fn of(results: &Results, luck: Option<RunLuck>) -> Result<Self> {
        let Results { header, cutoffs, .. } = results;
        let model = luck.as_ref().map(RunLuck::model);
        let mut counts = Self {
            games: 0,
            played: vec![0; header.config.players.len()],
            standings: header.players().map(|id| Standing::new(header, id, cutoffs.is_disqualified(id))).collect(),
            hiders: HiderCounter::new(results)?,
            comparer: Comparer::new(header),
            precision: Precision::new(header),
            opposition: OppositionCounter::new(header),
            fault_order: FaultOrder::default(),
            sprt: SprtState::of(header),
            balance: results.is_ladder().then(|| Balance::new(header)),
            luck: luck.map(|luck| LuckFigures::new(header, luck)),
        };
        for measured in with_luck(results.samples(), model) {
            let (mut sample, lucks) = measured?;
            if let Some(luck) = &mut counts.luck {
                luck.add(header, &sample, &lucks);
            }
            counts.add_played(results, &sample);
            sample.retain(|game| header.plan.seating(&game.spec).all(|(_, id)| !cutoffs.is_disqualified(id)));
            counts.add_counting(results, &sample);
        }
        Ok(counts)
    }

    /// Takes a whole sample, even the games of a player that is disqualified.
    fn add_played(&mut self, Results { header, cutoffs, .. }: &Results, sample: &[Record]) {
        self.games += sample.len() as u64;
        if let Some(sprt) = &mut self.sprt {
            sprt.add(header, sample);
        }
        for record in sample {
            for player in header.plan.players(record.spec.pairing) {
                self.played[player.index()] += 1;
            }
            if let Some(fault) = &record.fault {
                self.fault_order.add_fault(header, cutoffs, &record.spec, fault.seat);
                let standing = &mut self.standings[header.plan.player(&record.spec, fault.seat).index()];
                standing.faults += 1;
                standing.first_fault.get_or_insert_with(|| record.clone());
            }
        }
    }

    /// Takes those of a sample's games that count.
    fn add_counting(&mut self, Results { header, .. }: &Results, sample: &[Record]) {
        for record in sample {
            for (seat, player) in header.plan.seating(&record.spec) {
                self.standings[player.index()].add(header, record, seat);
            }
        }
        // A game for two says little without its return game.
        for games in sample.chunks_exact(header.config.game.kind.seats()) {
            self.precision.add(header, games);
        }
        self.comparer.add(header, sample);
        self.opposition.add(header, sample);
        self.hiders.add(header, sample);
        if let Some(balance) = &mut self.balance {
            balance.add(header, sample);
        }
    }
}
