//! The hiders' part of a run, which is played before the hunts.
//!
//! A *hiding* is the game in which a hider places one board. The hidings make a solo run of their own, with the header
//! that [`Header::hiding`] gives, and a hiding's id in that run is the round of the hunts on its board. In the file they
//! are rows of `games` that follow the last hunt's, and so have the same checksums and lists.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::chunk::Selection;
use super::{Build, Header, Manifest, Notice, Record, Results};
use crate::error::{Error, Result};
use crate::plan::{Cutoffs, GameId, GameSpec, Plan, PlayerId};

/// What a run's hiders were played with. Each list is in the order of the config.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HiderManifest {
    pub builds: Vec<Build>,
    /// The number that stands for each hider when seeds are derived. No two are equal.
    pub seed_keys: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

/// Which hidings there are, and which of them come after their hider's disqualification.
pub(super) struct HidingPlan {
    plan: Plan,
    cutoffs: Cutoffs,
}

impl HidingPlan {
    pub fn of(header: &Header) -> Option<Self> {
        let hiding = header.hiding()?;
        Some(Self { cutoffs: hiding.no_cutoffs(), plan: hiding.plan })
    }
}

impl Header {
    /// The header of the hiders' own run, whose players they are.
    pub fn hiding(&self) -> Option<Self> {
        let config = self.config.hiding()?;
        let hiders = self.manifest.hiders.as_ref()?;
        let plan = self.plan.of_hiders();
        let manifest = Manifest {
            rounds: plan.games_per_pairing(),
            builds: hiders.builds.clone(),
            notices: hiders.notices.clone(),
            rejected: Vec::new(),
            seeded_by: None,
            ..self.manifest.clone()
        };
        Some(Self { config, plan, manifest })
    }

    /// The name of the hider that placed a round's board, if the run has hiders.
    pub fn hider_name(&self, round: u64) -> Option<&str> {
        Some(self.config.hiders.as_ref()?[self.plan.hider_of(round).index()].name())
    }

    /// Takes over the notices of a header that [`Header::hiding`] gave.
    pub fn keep_notices_of(&mut self, hiding: &Self) {
        if let Some(hiders) = &mut self.manifest.hiders {
            hiders.notices.clone_from(&hiding.manifest.notices);
        }
    }
}

impl Results {
    /// Every hiding that is not void, in id order.
    pub(crate) fn hidings(&self) -> impl Iterator<Item = Result<Record>> {
        self.without_void_hidings(self.all_hidings(Selection::All))
    }

    pub(crate) fn forfeited_hidings(&self) -> impl Iterator<Item = Result<Record>> {
        self.without_void_hidings(self.all_hidings(Selection::Forfeited))
    }

    pub(crate) fn is_hider_disqualified(&self, hider: PlayerId) -> bool {
        self.hiding.as_ref().is_some_and(|hiding| hiding.cutoffs.is_disqualified(hider))
    }

    /// The name of the hider whose forfeit or disqualification has made a hunt void, if one has.
    pub(super) fn hider_that_voided(&self, hunt: GameId) -> Option<&str> {
        let round = self.header.plan.spec(hunt).round;
        self.header.hider_name(round).filter(|_| self.cutoffs.is_void_round(round))
    }

    /// A copy of the hiders' own run that vanishes when it is dropped, if there are hiders.
    pub(crate) fn hiding_run(&self) -> Result<Option<Self>> {
        let Some(header) = self.header.hiding() else { return Ok(None) };
        let mut run = Self::create(None, header)?;
        run.is_hiding_run = true;
        run.copy_in(self.hidings())?;
        Ok(Some(run))
    }

    /// As [`Results::hiding_run`], for a user who asks for it. A run without hiders is an error.
    pub(crate) fn wanted_hiding_run(&self) -> Result<Self> {
        let no_hiders = || Error::at(&self.header.config.origin, "this run has no hiders; leave that flag out");
        self.hiding_run()?.ok_or_else(no_hiders)
    }

    /// Stores the hidings that are not stored yet.
    pub(crate) fn add_hidings(&mut self, hidings: &[Record]) -> Result<()> {
        let first_row = self.header.plan.games();
        let as_row = |hiding: &Record| {
            let spec = GameSpec { id: GameId(first_row + hiding.spec.id.0), ..hiding.spec };
            Record { spec, ..hiding.clone() }
        };
        let rows: Vec<_> = hidings.iter().map(as_row).collect();
        self.begin()?;
        let forfeited = self.add_checked(&rows)?.into_iter().filter(|row| row.fault.is_some());
        let boards: Vec<_> = forfeited.map(|row| GameId(row.spec.id.0 - first_row)).collect();
        self.note_forfeited_boards(&boards);
        Ok(())
    }

    /// Reads which boards are void, as a file is opened.
    pub(super) fn load_forfeited_boards(&mut self) -> Result<()> {
        let boards: Vec<_> = self.all_hidings(Selection::Forfeited).map_ok(|hiding| hiding.spec.id).try_collect()?;
        self.note_forfeited_boards(&boards);
        Ok(())
    }

    /// Voids the hunts on these boards, and on all those of a hider that they disqualify.
    fn note_forfeited_boards(&mut self, boards: &[GameId]) {
        if boards.is_empty() {
            return;
        }
        let Some(HidingPlan { plan, cutoffs }) = &mut self.hiding else { return };
        let plan = &*plan;
        let is_disqualified = |cutoffs: &Cutoffs, hider: usize| cutoffs.is_disqualified(PlayerId(hider as u16));
        let were_playing: Vec<_> = plan.pairings().filter(|&hider| !is_disqualified(cutoffs, hider)).collect();
        cutoffs.add_faults(plan, boards.iter().map(|&id| (id, plan.spec(id).seat(0))));
        let newly_disqualified = were_playing.into_iter().filter(|&hider| is_disqualified(cutoffs, hider));
        let boards_of = |hider| (0..plan.games_per_pairing()).map(move |index| plan.nth(hider, index).id);
        let void_boards = boards.iter().copied().chain(newly_disqualified.flat_map(boards_of));
        self.cutoffs.void_rounds(&self.header.plan, void_boards.map(|id| id.0));
    }

    /// The selected hidings, even those that are void.
    pub(super) fn all_hidings(&self, selection: Selection) -> impl Iterator<Item = Result<Record>> {
        let first_row = self.header.plan.games();
        self.hiding.iter().flat_map(move |HidingPlan { plan, .. }| {
            let rows = self.stream_rows(selection, GameId(first_row), first_row + plan.games());
            rows.map_ok(move |row| Record { spec: plan.spec(GameId(row.spec.id.0 - first_row)), ..row })
        })
    }

    fn without_void_hidings(
        &self,
        hidings: impl Iterator<Item = Result<Record>>,
    ) -> impl Iterator<Item = Result<Record>> {
        let is_void = |record: &Record| {
            self.hiding.as_ref().is_some_and(|hiding| hiding.cutoffs.is_void(&hiding.plan, &record.spec))
        };
        hidings.filter_ok(move |record| !is_void(record))
    }

    /// The deal that a hiding has made, or `None` if it was forfeited.
    pub(crate) fn placed_deal(&self, hiding: &Record) -> Result<Option<Vec<u32>>> {
        if hiding.fault.is_some() {
            return Ok(None);
        }
        let deal = hiding.play.unpack().and_then(|(_, moves)| self.header.config.rules.placed_deal(&moves));
        deal.map(Some).ok_or_else(|| self.damaged(format_args!("the fleet of board {}", hiding.spec.id.0)))
    }
}
