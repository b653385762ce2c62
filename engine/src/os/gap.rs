//! What a system can lack, and what follows from that for a run.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that the manual promises and that this system cannot enforce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Gap {
    Sandbox,
    Landlock,
    Seccomp,
    FineCpuClock,
    OthersCpuClocks,
    AllocationLimit,
    Footprints,
}

impl Gap {
    pub const IN_SANDBOX: [Self; 3] = [Self::Sandbox, Self::Landlock, Self::Seccomp];
}

/// The text completes the sentence "This system lacks". Results files store it.
impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Sandbox => "a sandbox, so a plugin can do all that you can",
            Self::Landlock => "Landlock, so a plugin can read any file that you can",
            Self::Seccomp => "seccomp, so a plugin can start processes and use the network",
            Self::FineCpuClock => {
                "a fine CPU clock, so each call is charged the time that passes, and no charge is audited"
            }
            Self::OthersCpuClocks => {
                "a view of other processes' clocks, so players time themselves, and no charge is audited"
            }
            Self::AllocationLimit => "a limit on allocation, so a library can pass `memory_mb`, at least for a moment",
            Self::Footprints => {
                "a view of other processes' memory, so leaks, threads and a command's memory are not limited"
            }
        })
    }
}
