//! Holds a worker to its limits on memory, threads and files.

use std::time::Instant;

use super::Process;
use crate::agents::agent::MemoryUse;
use crate::agents::death::{AgentError, Death};
use crate::agents::worker::host::threads;
use crate::os::{Footprint, Gap};

impl Process {
    /// Notes that the strategy is open, so that what it uses from here on is for its games.
    pub fn mark_ready(&mut self) -> Result<(), AgentError> {
        self.check_footprint()?;
        self.cpu_ns = self.monitor.cpu_ns();
        self.footprint_at_start = self.footprint().unwrap_or_default();
        self.options.check_size(self.footprint_at_start.writable)
    }

    pub fn memory(&self) -> Option<MemoryUse> {
        let now = self.footprint()?;
        Some(MemoryUse { limit_bytes: self.options.memory_bytes(), at_start: self.footprint_at_start, now })
    }

    /// Whether the kernel lets a library allocate past its limit, so that the host must hold it to that.
    pub fn lacks_allocation_limit(&self) -> bool {
        self.gaps.contains(&Gap::AllocationLimit)
    }

    /// Ends a worker that has taken too much. For a library, the kernel's own limit misses pages that were written and
    /// then made read-only. A command has no other limit on memory.
    pub fn check_footprint(&mut self) -> Result<(), AgentError> {
        self.footprint_checked = Instant::now();
        let footprint = self.monitor.footprint().unwrap_or_default();
        threads::check(footprint.threads, &self.plugin_name).map_err(|death| self.end_with(death))?;
        self.most_file_bytes = self.most_file_bytes.max(footprint.resident_files);
        let other_measure = if self.is_command {
            // By its peak, the verdict on a command does not depend on when the host happens to look.
            footprint.peak_with_files.saturating_sub(self.most_file_bytes)
        } else if self.lacks_allocation_limit() {
            footprint.writable
        } else {
            0
        };
        if footprint.resident.max(other_measure) > self.options.memory_bytes() {
            return Err(self.end_with(Death::out_of_memory(self.options.memory_mb)));
        }
        let weighed = self.scratch.as_mut().map_or(Ok(()), |scratch| scratch.check(&*self.monitor));
        weighed.map_err(|death| self.end_with(death))
    }

    /// For a command, what it holds stands in for what it may write, since its limit is on that.
    fn footprint(&self) -> Option<Footprint> {
        let footprint = self.monitor.footprint()?;
        Some(if self.is_command {
            Footprint { writable: footprint.resident, peak_address_space: footprint.peak_with_files, ..footprint }
        } else {
            footprint
        })
    }
}
