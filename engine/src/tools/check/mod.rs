//! Tells an author what a tournament would: short tournaments on each game's [`Trial`]s, then reruns of their games.
//!
//! A plugin never gets more freedom here than it was given, so a stranger's entry is as safe as in a tournament.

mod memory;
mod reruns;
mod subject;
mod trial;
mod verdict;

use std::time::{Duration, Instant};

use reruns::{Baseline, INTERLEAVE_CURE};
pub(crate) use subject::Subject;
use trial::Played;
pub(crate) use verdict::{Evidence, Mark, Verdict};

use crate::config::Isolation;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{FaultKind, Trial};
use crate::setup::roster::{Options, Roster};
use crate::setup::tournament::Tournament;
use crate::words::{counted, suggestion, time};

pub(crate) const LOAD: &str = "load";
/// The checks that follow the trials.
const LATER: [&str; 5] = ["repeat", "interleave", "memory", "sandbox", "time"];

/// How to examine each subject.
pub(crate) struct Examiner<'a> {
    pub seed: Seed,
    /// About how long one subject may take. The trials get half, and each rerun a twelfth.
    pub budget: Duration,
    /// The one check to make, besides loading.
    pub only: Option<&'a str>,
    pub show_output: bool,
}

/// Is told each verdict, with the name of its check, as soon as it is reached.
type Listener<'a> = dyn FnMut(&str, Verdict) -> Result<()> + 'a;

impl Examiner<'_> {
    /// Refuses an `only` that is no check of this subject.
    pub fn admit(&self, subject: &Subject) -> Result<()> {
        let trials = subject.config.game.trials.iter().map(|trial| trial.name);
        let names: Vec<_> = [LOAD].into_iter().chain(trials).chain(LATER).collect();
        match self.only.filter(|only| !names.contains(only)) {
            Some(only) => {
                let (game, cure) = (subject.game_title(), suggestion(only, &names));
                Err(Error::at("--only", format_args!("{game} has no check named {only:?}; {cure}")))
            }
            None => Ok(()),
        }
    }

    pub fn examine(&self, subject: &Subject, listener: &mut Listener) -> Result<()> {
        let trials = subject.config.game.trials;
        let (usual, seedless) = match self.prepare(subject, &trials[0])? {
            Ok(prepared) => prepared,
            Err(reason) => return listener(LOAD, Mark::Fail.because(reason)),
        };
        let load_time = Duration::from_nanos(usual.header.manifest.builds[0].load_ns);
        listener(LOAD, Mark::Pass.because(format!("it loads and opens in {}", time(load_time))))?;

        let tell = &mut |check: &str, verdict| if self.wants(check) { listener(check, verdict) } else { Ok(()) };
        let played = self.play_trials(subject, usual, tell)?;
        match played.first().filter(|_| LATER.iter().any(|check| self.wants(check))) {
            Some(usual) => {
                self.rerun(subject, usual, &played, seedless, tell)?;
                tell("time", time_verdict(&played))
            }
            None => Ok(()),
        }
    }

    fn wants(&self, check: &str) -> bool {
        self.only.is_none_or(|only| only == check)
    }

    /// A trial's tournament with one game open at a time, and whether the subject gets no seed; or why it cannot play.
    fn prepare(&self, subject: &Subject, trial: &Trial) -> Result<Result<(Tournament, bool), String>> {
        let options = Options { jobs: 1, show_output: self.show_output };
        let prepare = |config| {
            let seedless = Roster::settle(&config, options)?.members[0].classic;
            Ok((Tournament::prepare(config, options)?, seedless))
        };
        match prepare(subject.tournament(trial, self.seed)?) {
            Ok(prepared) => Ok(Ok(prepared)),
            Err(Error::Input(reason)) => {
                Ok(Err(reason.split_once(" cannot play: ").map_or(&*reason, |(_, cause)| cause).into()))
            }
            Err(error) => Err(error),
        }
    }

    /// The games of each trial that was played, those of the first trial first.
    fn play_trials(&self, subject: &Subject, usual: Tournament, tell: &mut Listener) -> Result<Vec<Played>> {
        let trials = subject.config.game.trials;
        let share = self.budget / 2 / if self.only.is_some() { 1 } else { trials.len() as u32 };
        let (started, mut usual, mut all) = (Instant::now(), Some(usual), Vec::new());
        for trial in trials {
            let ready = usual.take();
            let is_needed = ready.is_some() && LATER.iter().any(|check| self.wants(check));
            if !self.wants(trial.name) && !is_needed {
                continue;
            }
            if !all.is_empty() && started.elapsed() > self.budget / 2 {
                tell(
                    trial.name,
                    Mark::Skip.because(format!("time is up; raise --seconds, or use --only {}", trial.name)),
                )?;
                continue;
            }
            let prepared = match ready {
                Some(tournament) => Ok(tournament),
                None => self.prepare(subject, trial)?.map(|(tournament, _)| tournament),
            };
            match prepared {
                Ok(mut tournament) => {
                    // A false claim to interleave is a finding of its own, and must not look like an illegal move.
                    let claim = std::mem::take(&mut tournament.players[0].interleaves);
                    let mut played = Played::within(&tournament, trial.games, Instant::now() + share)?;
                    played.entrant.interleaves = claim;
                    tell(trial.name, played.verdict(trial.boards)?)?;
                    all.push(played);
                }
                Err(reason) => tell(trial.name, Mark::Skip.because(reason))?,
            }
        }
        Ok(all)
    }

    fn rerun(
        &self,
        subject: &Subject,
        usual: &Played,
        all: &[Played],
        seedless: bool,
        tell: &mut Listener,
    ) -> Result<()> {
        let confined = usual.entrant.options.isolation == Isolation::Sandbox;
        let baseline = if self.only == Some("time") { None } else { Baseline::of(usual, self.budget / 12)? };
        let Some(baseline) = baseline else {
            let skip = || Mark::Skip.because("this needs a game that is played out");
            ["repeat", "interleave", "memory"].iter().try_for_each(|check| tell(check, skip()))?;
            return tell("sandbox", if confined { confinement_verdict(all) } else { skip() });
        };

        // A four-function entry is given no seed, so `rand()` is all that it has.
        let repeat = baseline.repeat(if seedless { Mark::Warn } else { Mark::Fail })?;
        let repeats = repeat.evidence.is_none();
        tell("repeat", repeat)?;
        if self.wants("interleave") {
            let verdict = match usual.entrant.interleaves {
                false => Mark::Skip.because("it plays one game at a time"),
                true if repeats => baseline.interleave()?,
                true => self.interleave_live(subject, usual)?,
            };
            tell("interleave", verdict)?;
        }
        if self.wants("memory") {
            tell("memory", memory::verdict(&baseline, repeats)?)?;
        }
        if self.wants("sandbox") {
            let verdict = match usual.entrant.plugin.command() {
                Some(_) => Mark::Skip.because("a command is never sandboxed"),
                None if confined => confinement_verdict(all),
                None => baseline.sandbox(repeats)?,
            };
            tell("sandbox", verdict)?;
        }
        Ok(())
    }

    /// Moves that never repeat cannot be compared, but a tournament at its own width shows whether they stay legal.
    fn interleave_live(&self, subject: &Subject, alone: &Played) -> Result<Verdict> {
        let trial = &subject.config.game.trials[0];
        let (None, Ok((tournament, _))) = (alone.fault(), self.prepare(subject, trial)?) else {
            return Ok(Mark::Skip.because("it fails with one game open; mend that first"));
        };
        let wide = Played::within(&tournament, alone.count(), Instant::now() + self.budget / 12)?;
        let death = wide.warnings.iter().find(|warning| !alone.warnings.contains(warning));
        Ok(match (wide.forfeit(), death) {
            (Some(forfeit), _) => Mark::Fail.because(format!("with several games open, {forfeit}\n{INTERLEAVE_CURE}")),
            (None, Some(warning)) => Mark::Warn.because(warning),
            (None, None) => Mark::Skip.because("it forfeits nothing, but only moves that repeat can be compared"),
        })
    }
}

/// What trials in the sandbox say of the sandbox.
fn confinement_verdict(all: &[Played]) -> Verdict {
    let mut faults = all.iter().filter_map(Played::fault);
    if faults.any(|(_, fault)| matches!(fault.kind, FaultKind::Crash | FaultKind::Error)) {
        return Mark::Skip
            .because("if it uses files or processes, that may be why it fails; --isolation process tells");
    }
    let games = counted(all.iter().map(Played::count).sum(), "game");
    match &all[0].header.manifest.missing_protections[..] {
        [] => Mark::Pass.because(format!("it played {games} with no files, processes or network")),
        missing => Mark::Warn.because(format!("it played {games}, but this kernel lacks {}", missing.join(" and "))),
    }
}

fn time_verdict(all: &[Played]) -> Verdict {
    let (clock, mean) = (all[0].header.config.clock, all[0].mean_time());
    let longest = all.iter().map(Played::longest_time).max().unwrap_or_default();
    let mut finding = format!("{} a game on the usual boards", time(mean));
    if clock.penalty_percent_per_ms > 0.0 {
        finding += &format!(", which adds {:.2}% to its points", 100.0 * (clock.points(1, mean) - 1.0));
    }
    finding += &format!("; at most {} of the {} allowed", time(longest), time(clock.limit));
    let mut warnings: Vec<_> = all.iter().flat_map(|played| &played.warnings).collect();
    warnings.dedup();
    warnings.iter().for_each(|warning| finding += &format!("\nA tournament would warn: {warning}"));
    if longest > clock.limit / 2 { Mark::Warn.because(finding) } else { Mark::Pass.because(finding) }
}
