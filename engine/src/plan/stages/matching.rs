//! Which players of a Swiss may meet without a rematch, and how many such pairs can be made at once.

use itertools::Itertools;
use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

use super::Stage;
use crate::plan::PlayerId;

/// In an odd field the bye is paired like one more player, so that a second bye is a rematch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Participant {
    Bye,
    Player(PlayerId),
}

impl Participant {
    fn index(self) -> usize {
        match self {
            Self::Bye => 0,
            Self::Player(player) => player.index() + 1,
        }
    }
}

/// Two players are a *fresh* pair if no two have met less often. The bye is fresh for those that have had the fewest.
#[derive(Clone)]
pub(super) struct FreshPairs {
    /// An even number of them, by seeding, so that no result changes [`FreshPairs::schedule`].
    participants: Vec<Participant>,
    /// How many more times each two have met than a fresh pair has, by [`Participant::index`].
    meetings: Vec<Vec<u8>>,
    /// The most opponents that are not fresh for any one participant.
    most_met: usize,
}

impl FreshPairs {
    /// `players` counts the whole field, and `still_in` are those to be paired.
    pub fn new(still_in: impl Iterator<Item = PlayerId>, players: usize, played: &[Stage]) -> Self {
        let still_in: Vec<_> = still_in.sorted().map(Participant::Player).collect();
        let bye = (still_in.len() % 2 == 1).then_some(Participant::Bye);
        let participants = bye.into_iter().chain(still_in.iter().copied()).collect();
        let mut fresh = Self { participants, meetings: vec![vec![0; players + 1]; players + 1], most_met: 0 };
        for stage in played {
            for played in &stage.matches {
                fresh.add_meeting(played.players.map(Participant::Player));
            }
            for &player in &stage.byes {
                fresh.add_meeting([Participant::Bye, Participant::Player(player)]);
            }
        }
        fresh.subtract_fewest(pairs_of(&still_in));
        fresh.subtract_fewest(still_in.iter().map(|&player| [Participant::Bye, player]));
        fresh.most_met = fresh.participants.iter().map(|&one| fresh.count_met(one)).max().unwrap_or(0);
        fresh
    }

    /// How many of a participant's opponents are not fresh.
    fn count_met(&self, one: Participant) -> usize {
        self.participants.iter().filter(|&&other| !self.has(one, other)).count()
    }

    pub fn meetings(&self, one: Participant, other: Participant) -> u8 {
        self.meetings[one.index()][other.index()]
    }

    pub fn has(&self, one: Participant, other: Participant) -> bool {
        self.meetings(one, other) == 0
    }

    /// The most fresh pairs that can be made at once among an even number of participants.
    pub fn most_among(&self, participants: &[Participant]) -> usize {
        if can_surely_pair(participants.len(), self.most_met) {
            participants.len() / 2
        } else {
            self.matching(participants).len()
        }
    }

    /// How many stages, from this one on, must be planned together lest the first force a rematch in the last. It is 0
    /// if no pairing could.
    pub fn stages_at_risk(&self, stages_left: usize) -> usize {
        let fresh_opponents = self.participants.len().saturating_sub(self.most_met + 1);
        let stages = stages_left.min(fresh_opponents);
        let is_safe = stages <= 1 || can_surely_pair(self.participants.len(), self.most_met + stages - 1);
        if is_safe { 0 } else { stages }
    }

    /// The fresh pairs that are left after one more stage.
    pub fn without(&self, pairs: &[[Participant; 2]]) -> Self {
        let mut rest = self.clone();
        pairs.iter().for_each(|&pair| rest.add_meeting(pair));
        rest.most_met += 1;
        rest
    }

    /// Plans this many stages of fresh pairs, one after the other. Gives `None` if a stage cannot pair everyone.
    ///
    /// It always succeeds where nobody has met. After its own first stage has been played, it gives the others again.
    pub fn schedule(&self, stages: usize) -> Option<Vec<Vec<[Participant; 2]>>> {
        let mut rest = self.clone();
        let mut schedule = Vec::new();
        for _ in 0..stages {
            let pairs = rest.unplayed_circle_stage().unwrap_or_else(|| rest.matching(&self.participants));
            if 2 * pairs.len() < self.participants.len() {
                return None;
            }
            rest = rest.without(&pairs);
            schedule.push(pairs);
        }
        Some(schedule)
    }

    /// A stage of the round robin by the circle method in which every pair is fresh.
    fn unplayed_circle_stage(&self) -> Option<Vec<[Participant; 2]>> {
        let (&centre, circle) = self.participants.split_first()?;
        let stage = |turn: usize| {
            let at = move |offset: usize| circle[(turn + offset) % circle.len()];
            let across = (1..=circle.len() / 2).map(move |offset| [at(offset), at(circle.len() - offset)]);
            [[centre, at(0)]].into_iter().chain(across)
        };
        let turn = (0..circle.len()).find(|&turn| stage(turn).all(|[one, other]| self.has(one, other)))?;
        Some(stage(turn).collect())
    }

    /// As many fresh pairs as can be made at once.
    fn matching(&self, participants: &[Participant]) -> Vec<[Participant; 2]> {
        let mut graph = UnGraph::<Participant, ()>::default();
        let nodes: Vec<_> = participants.iter().map(|&participant| graph.add_node(participant)).collect();
        for [one, other] in pairs_of(&nodes) {
            if self.has(graph[one], graph[other]) {
                graph.add_edge(one, other, ());
            }
        }
        maximum_matching(&graph).edges().map(|(one, other)| [graph[one], graph[other]]).collect()
    }

    fn add_meeting(&mut self, [one, other]: [Participant; 2]) {
        for (row, column) in [(one, other), (other, one)] {
            let meetings = &mut self.meetings[row.index()][column.index()];
            *meetings = meetings.saturating_add(1);
        }
    }

    /// Makes the least met of these pairs fresh.
    fn subtract_fewest(&mut self, pairs: impl Iterator<Item = [Participant; 2]> + Clone) {
        let fewest = pairs.clone().map(|[one, other]| self.meetings(one, other)).min().unwrap_or(0);
        if fewest == 0 {
            return;
        }
        for [one, other] in pairs {
            self.meetings[one.index()][other.index()] -= fewest;
            self.meetings[other.index()][one.index()] -= fewest;
        }
    }
}

fn pairs_of<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    (0..items.len()).flat_map(move |later| items[..later].iter().map(move |&earlier| [earlier, items[later]]))
}

/// By Dirac's theorem, an even number of participants can all be paired if each may meet at least half of them.
fn can_surely_pair(participants: usize, most_met: usize) -> bool {
    participants >= 2 * (most_met + 1)
}
