//! Tells an author what a tournament would find. It plays each of a game's [`Trial`]s, and then reruns their games.
//!
//! A plugin never gets more freedom here than it was given, so a stranger's entry is as safe as in a tournament.

mod memory;
mod reruns;
mod sandbox;
mod target;
mod trial;
mod verdict;

use std::time::Duration;

use itertools::Itertools;
use reruns::{Baseline, INTERLEAVE_CURE};
pub(crate) use target::CheckTarget;
use trial::TrialGames;
pub(crate) use verdict::{FailingGames, Grade, Verdict};

use crate::config::Isolation;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{DealOrder, Trial};
use crate::setup::roster::Options;
use crate::setup::tournament::Tournament;
use crate::words::{suggestion, time};

pub(crate) const LOAD: &str = "load";
/// The checks that follow the trials.
const LATER_CHECKS: [&str; 5] = ["repeat", "interleave", "memory", "sandbox", "time"];

/// Makes the checks, with the same settings for each target.
pub(crate) struct Checker<'a> {
    pub seed: Seed,
    /// About how long one target may play, which leaves out its starts. The trials get half, and each rerun a twelfth.
    pub budget: Duration,
    /// The one check to make, besides loading.
    pub only: Option<&'a str>,
    pub show_output: bool,
}

/// A listener is called with each verdict and the name of its check, as soon as it is reached.
type Listener<'a> = dyn FnMut(&str, Verdict) -> Result<()> + 'a;

impl Checker<'_> {
    /// Refuses an `--only` that names no check of this target.
    pub fn validate_only(&self, target: &CheckTarget) -> Result<()> {
        let trials = target.config.game.trials.iter().map(|trial| trial.name);
        let names: Vec<_> = [LOAD].into_iter().chain(trials).chain(LATER_CHECKS).collect();
        let Some(unknown) = self.only.filter(|only| !names.contains(only)) else { return Ok(()) };
        let game = target.game_title();
        let cure = suggestion(unknown, &names);
        Err(Error::at("--only", format_args!("{game} has no check named {unknown:?}; {cure}")))
    }

    /// Makes every check that is wanted.
    pub fn check(&self, target: &CheckTarget, listener: &mut Listener) -> Result<()> {
        let trials = target.config.game.trials;
        let usual = match self.prepare(target, &trials[0])? {
            Ok(tournament) => tournament,
            Err(reason) => return listener(LOAD, Grade::Fail.because(reason)),
        };
        let load_time = Duration::from_nanos(usual.header.manifest.builds[0].load_ns);
        listener(LOAD, Grade::Pass.because(format!("it loads and opens in {}", time(load_time))))?;

        let report = &mut |check: &str, verdict| if self.wants(check) { listener(check, verdict) } else { Ok(()) };
        let played = self.play_trials(target, usual, report)?;
        let Some(usual) = played.first().filter(|_| self.wants_later_check()) else { return Ok(()) };
        self.check_reruns(target, usual, &played, report)?;
        report("time", time_verdict(&played))
    }

    fn wants(&self, check: &str) -> bool {
        self.only.is_none_or(|only| only == check)
    }

    fn wants_later_check(&self) -> bool {
        LATER_CHECKS.iter().any(|check| self.wants(check))
    }

    /// Loads a trial's tournament, to be played on one core. The inner error is why the target cannot play in it.
    fn prepare(&self, target: &CheckTarget, trial: &Trial) -> Result<Result<Tournament, String>> {
        let options = Options { jobs: 1, show_output: self.show_output, keep_output: false };
        match Tournament::new(target.tournament(trial, self.seed)?, &[], DealOrder::Listed, options) {
            Ok(tournament) => Ok(Ok(tournament)),
            Err(error) => Ok(Err(error.into_reason()?)),
        }
    }

    /// Plays the trials that are needed, and returns their games in order. `usual` is the first trial's tournament.
    fn play_trials(&self, target: &CheckTarget, usual: Tournament, report: &mut Listener) -> Result<Vec<TrialGames>> {
        let trials = target.config.game.trials;
        let trial_count = if self.only.is_some() { 1 } else { trials.len() as u32 };
        let time_per_trial = self.budget / 2 / trial_count;
        let mut spent = Duration::ZERO;
        let mut usual = Some(usual);
        let mut all = Vec::new();
        for trial in trials {
            let ready = usual.take();
            let is_needed_later = ready.is_some() && self.wants_later_check();
            if !self.wants(trial.name) && !is_needed_later {
                continue;
            }
            if let Some(first) = all.first().filter(|_| spent > self.budget / 2) {
                let finding = format!(
                    "its games have used up --seconds, at {} each on the usual boards; raise it, or use --only {}",
                    time(TrialGames::mean_time(first)),
                    trial.name
                );
                report(trial.name, Grade::Skip.because(finding))?;
                continue;
            }
            let prepared = match ready {
                Some(tournament) => Ok(tournament),
                None => self.prepare(target, trial)?,
            };
            match prepared {
                Ok(mut tournament) => {
                    // A false claim to interleave is a finding of its own, and must not look like an illegal move.
                    let claims_to_interleave = std::mem::take(&mut tournament.players[0].interleaves);
                    let mut played = TrialGames::play_until(&tournament, trial.games, time_per_trial)?;
                    spent += played.playing_time;
                    played.player.interleaves = claims_to_interleave;
                    report(trial.name, played.verdict(trial.boards)?)?;
                    all.push(played);
                }
                Err(reason) => report(trial.name, Grade::Skip.because(reason))?,
            }
        }
        Ok(all)
    }

    /// Makes the checks that rerun the games of the first trial, which is played on the `usual` boards.
    fn check_reruns(
        &self,
        target: &CheckTarget,
        usual: &TrialGames,
        all: &[TrialGames],
        report: &mut Listener,
    ) -> Result<()> {
        let is_confined = usual.player.options.isolation == Isolation::Sandbox;
        let baseline = if self.only == Some("time") { None } else { Baseline::of(usual, self.budget / 12)? };
        let Some(baseline) = baseline else {
            let skip = || Grade::Skip.because("this needs a game that is played out");
            for check in ["repeat", "interleave", "memory"] {
                report(check, skip())?;
            }
            return report("sandbox", if is_confined { sandbox::of_confined(all) } else { skip() });
        };

        // A four-function entry is given no seed, so `rand()` is all that it has.
        let repeat = baseline.repeat(if usual.player.classic { Grade::Warn } else { Grade::Fail })?;
        let repeats = repeat.failing_games.is_none();
        report("repeat", repeat)?;
        if self.wants("interleave") {
            let verdict = match usual.player.interleaves {
                false => Grade::Skip.because("it plays one game at a time"),
                true if repeats => baseline.interleave()?,
                true => self.interleave_in_tournament(target, usual)?,
            };
            report("interleave", verdict)?;
        }
        if self.wants("memory") {
            report("memory", memory::verdict(&baseline, repeats)?)?;
        }
        if self.wants("sandbox") {
            let verdict =
                if is_confined { sandbox::of_confined(all) } else { sandbox::of_unconfined(&baseline, repeats)? };
            report("sandbox", verdict)?;
        }
        Ok(())
    }

    /// Checks the claim to interleave of a strategy whose moves never repeat. They cannot be compared, but a tournament
    /// with several games open shows whether they stay legal.
    fn interleave_in_tournament(&self, target: &CheckTarget, alone: &TrialGames) -> Result<Verdict> {
        let trial = &target.config.game.trials[0];
        let prepared = self.prepare(target, trial)?.ok().filter(|_| alone.fault().is_none());
        let Some(tournament) = prepared else {
            return Ok(Grade::Skip.because("it fails with one game open; mend that first"));
        };
        let interleaved = TrialGames::play_until(&tournament, alone.count(), self.budget / 12)?;
        let new_warning = interleaved.warnings.iter().find(|warning| !alone.warnings.contains(warning));
        Ok(match (interleaved.forfeit(), new_warning) {
            (Some(forfeit), _) => Grade::Fail.because(format!("with several games open, {forfeit}\n{INTERLEAVE_CURE}")),
            (None, Some(warning)) => Grade::Warn.because(warning),
            (None, None) => Grade::Skip.because("it forfeits nothing, but only moves that repeat can be compared"),
        })
    }
}

fn time_verdict(all: &[TrialGames]) -> Verdict {
    let clock = all[0].player.setup.clock;
    let mean = all[0].mean_time();
    let longest = all.iter().map(TrialGames::longest_time).max().unwrap_or_default();
    let mut finding = format!("{} a game on the usual boards", time(mean));
    let added_percent = 100.0 * (clock.points(1, mean) - 1.0);
    if added_percent >= 0.005 {
        finding += &format!(", which adds {added_percent:.2}% to its points");
    }
    finding += &format!("; at most {} of the {} allowed", time(longest), time(clock.limit));
    for warning in all.iter().flat_map(|played| &played.warnings).unique() {
        finding += &format!("\nA tournament would warn: {warning}");
    }
    if longest > clock.limit / 2 { Grade::Warn.because(finding) } else { Grade::Pass.because(finding) }
}
