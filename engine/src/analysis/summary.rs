//! The figures of a tournament, worked out from the counts of its games.

use std::collections::HashMap;

use super::balance::Balance;
use super::counts::Counts;
use super::fault_order::OrderedFate;
use super::luck::{Obstacle, RunLuck};
use super::precision::Precision;
use super::prizes::Prizes;
use super::{Comparison, HiderStanding, Repetition, Standing, stages};
use crate::analysis::sequential::SprtState;
use crate::analysis::stats::{Estimate, ratings};
use crate::error::Result;
use crate::plan::PlayerId;
use crate::plan::stages::Stage;
use crate::results::{Header, Results};

pub(crate) struct Summary {
    pub games: u64,
    /// How many games the whole tournament has, less those that are void.
    pub planned: u64,
    /// Every player, in order of rank.
    pub standings: Vec<Standing>,
    /// Every hider, in order of rank. It is empty if no hiders place the boards.
    pub hiders: Vec<HiderStanding>,
    /// Each two players that share a whole round or a board, in the order of the config.
    pub comparisons: Vec<Comparison>,
    pub repetitions: Vec<Repetition>,
    /// The stages that have been paired, if the schedule has stages.
    pub stages: Vec<Stage>,
    /// Whether all the players with games faced the same opponents or deals, so that their points compare them.
    pub is_even: bool,
    /// The player whose rating is 0. With none, that is the mean of the field.
    pub anchor: Option<PlayerId>,
    pub prizes: Prizes,
    /// The lead of the overall prize's winner and that of the newcomer's, where points per game measure them.
    pub prize_leads: [Option<PrizeLead>; 2],
    /// The players whose disqualification, or escape from it, hung on the order of the config.
    pub ordered_fates: Vec<OrderedFate>,
    /// The config's sequential test, worked out again from the games.
    pub sprt: Option<SprtState>,
    /// The time penalty under which the games were played, if they are scored here under another.
    pub played_penalty: Option<f64>,
    /// What the results file has lost, if it is damaged.
    pub damage: Option<String>,
    /// In a ladder, the players that have rounds left to play.
    pub catching_up: Option<Vec<PlayerId>>,
}

/// How far the winner of a prize is ahead of the next in rank that may take it.
#[derive(Clone, Copy)]
pub(crate) struct PrizeLead {
    pub runner_up: PlayerId,
    pub gap: Estimate,
}

impl Summary {
    pub fn of(results: &Results) -> Result<Self> {
        Self::with_luck(results, RunLuck::of(&results.header))
    }

    /// The same but for the adjusted figures, which take most of the time.
    pub fn without_luck(results: &Results) -> Result<Self> {
        Self::with_luck(results, None)
    }

    fn with_luck(results: &Results, luck: Option<RunLuck>) -> Result<Self> {
        let header = &results.header;
        let cutoffs = &results.cutoffs;
        let Counts {
            games,
            played,
            mut standings,
            hiders,
            comparer,
            precision,
            opposition,
            fault_order,
            sprt,
            mut balance,
            luck,
        } = Counts::of(results, luck)?;
        let (mut comparisons, repetitions) = comparer.finish(header);
        if let Some(luck) = &luck {
            luck.fill_in(&mut standings, &mut comparisons);
        }
        if let Some(balance) = &mut balance {
            balance.weigh_points(header, &mut standings);
        }
        let anchor = rate(header, &mut standings, &comparisons);
        let stages = stages::decided_stages(results)?;
        stages::rank(header, &stages, cutoffs, &mut standings);
        let planned = header.plan.count(cutoffs, None);
        let mut opposition = opposition.finish(header, &standings);
        opposition.is_even |= balance.is_some();
        let prizes = match header.plan.stage_rules() {
            Some(_) => Prizes::award_by_stages(header, &standings, &stages, games == planned),
            None => Prizes::award(header, &standings, &comparisons, &opposition, games == planned),
        };
        let ordered_fates = fault_order.fates(header, cutoffs, &standings, &played);
        let catching_up = results.is_ladder().then(|| {
            let shares = results.shares_played();
            header.players().filter(|id| shares[id.index()] < 1.0).collect()
        });
        let mut summary = Self {
            games,
            planned,
            standings,
            hiders: hiders.finish(results, games == results.planned())?,
            comparisons,
            repetitions,
            stages,
            is_even: opposition.is_even,
            anchor,
            prizes,
            prize_leads: [None; 2],
            ordered_fates,
            sprt,
            played_penalty: results.played_penalty,
            damage: results.damage(),
            catching_up,
        };
        summary.add_errors(&precision, balance.as_ref());
        // Points that are partly estimated do not measure a lead.
        let is_estimated = balance.is_some() && !summary.is_complete();
        if !is_estimated {
            let overall = summary.prize_lead(|_| true, &precision);
            let newcomer = summary.prize_lead(|row| row.is_newcomer(header), &precision);
            summary.prize_leads = [overall, newcomer];
        }
        Ok(summary)
    }

    fn add_errors(&mut self, precision: &Precision, balance: Option<&Balance>) {
        for rank in 0..self.standings.len() {
            let id = self.standings[rank].id;
            // Stages rank by matches, so there a lead in points over the next in rank means nothing.
            let next = self.standings.get(rank + 1).filter(|_| self.stages.is_empty());
            let lead = next.and_then(|next| self.lead(&self.standings[rank], next, precision));
            let row = &mut self.standings[rank];
            row.lead = lead;
            row.total.error = precision.error(id);
            for (size, tally) in row.by_size.iter_mut().enumerate() {
                // With hiders there is one size, and the strata are theirs.
                tally.error = if self.hiders.is_empty() { precision.error_at(id, size) } else { precision.error(id) };
            }
        }
        if let Some(balance) = balance {
            balance.widen_errors(&mut self.standings);
        }
    }

    fn prize_lead(&self, may_win: impl Fn(&Standing) -> bool, precision: &Precision) -> Option<PrizeLead> {
        let mut contenders = self.standings.iter().filter(|row| may_win(row));
        let first = contenders.next().filter(|first| self.is_even && first.lead.is_some())?;
        let second = contenders.next()?;
        Some(PrizeLead { runner_up: second.id, gap: self.lead(first, second, precision)? })
    }

    fn lead(&self, row: &Standing, next: &Standing, precision: &Precision) -> Option<Estimate> {
        let paired = || Some(self.comparison(next.id, row.id)?.difference);
        let lead = precision.difference(next.id, row.id, paired)?;
        Some(lead.widened(row.clock_error_against(next)))
    }

    /// How `a` did against `b`, whichever is the earlier in the config.
    pub fn comparison(&self, a: PlayerId, b: PlayerId) -> Option<Comparison> {
        let index = self.comparisons.binary_search_by_key(&(a.min(b), a.max(b)), |pair| (pair.a, pair.b)).ok()?;
        let found = self.comparisons[index];
        Some(if a < b { found } else { found.reversed() })
    }

    /// Takes the adjusted figures from an earlier summary, in which each player had the id that `earlier_id` gives. They
    /// depend on a player's own games alone, so they still hold unless it has forfeited since.
    pub fn copy_luck(&mut self, earlier: &Self, earlier_id: impl Fn(PlayerId) -> Option<PlayerId>) {
        let earlier_rows: HashMap<_, _> = earlier.standings.iter().map(|row| (row.id, row)).collect();
        let mut unchanged = HashMap::new();
        for row in &mut self.standings {
            let Some(old) = earlier_id(row.id).and_then(|id| earlier_rows.get(&id)) else { continue };
            if old.faults == row.faults {
                row.adjusted = old.adjusted;
                row.obstacle = old.obstacle.filter(|obstacle| !matches!(obstacle, Obstacle::TooLucky(_)));
                unchanged.insert(row.id, old.id);
            }
        }
        for pair in &mut self.comparisons {
            let old_pair = unchanged.get(&pair.a).zip(unchanged.get(&pair.b));
            pair.adjusted = old_pair.and_then(|(&a, &b)| earlier.comparison(a, b)?.adjusted);
        }
    }

    /// The points per game on one size of each player that has played it.
    pub fn points_on(&self, size: usize) -> impl Iterator<Item = f64> {
        self.standings.iter().filter_map(move |row| row.by_size[size].points_per_game())
    }

    pub fn mean_points_on(&self, size: usize) -> Option<f64> {
        let players = self.points_on(size).count();
        (players > 0).then(|| self.points_on(size).sum::<f64>() / players as f64)
    }

    pub fn has_adjusted_points(&self) -> bool {
        self.standings.iter().any(|row| row.adjusted.is_some())
    }

    pub fn is_complete(&self) -> bool {
        self.games == self.planned
    }

    /// Whether the ranks can no longer change. A ladder's always can.
    pub fn is_final(&self) -> bool {
        self.is_complete() && self.catching_up.is_none()
    }
}

/// Fits the ratings, and returns the config's anchor if it has one of them. The standings must still be in the order of
/// the config.
fn rate(header: &Header, standings: &mut [Standing], comparisons: &[Comparison]) -> Option<PlayerId> {
    let pairing = |pair: &Comparison| Some(([pair.a.index(), pair.b.index()], pair.pentanomial?));
    let pairings: Vec<_> = comparisons.iter().filter_map(pairing).collect();
    if pairings.is_empty() {
        return None;
    }
    let named = header.config.anchor.as_ref().and_then(|name| header.find_player(&name.value).ok());
    let anchor = named.filter(|id| pairings.iter().any(|(pair, _)| pair.contains(&id.index())));
    let ratings = ratings(standings.len(), &pairings, anchor.map(PlayerId::index));
    for (row, rating) in standings.iter_mut().zip(ratings) {
        row.rating = rating;
    }
    anchor.filter(|id| standings[id.index()].rating.is_some())
}
