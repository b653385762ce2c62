//! Reads a worker's reply, and what it says of its own time.

use crate::agents::reply::{Answer, Reply};
use crate::agents::wire::{Entry, Garbled};
use crate::agents::worker::child::LONG_CALL_NS;

/// What a worker says of one message. Its plugin may have falsified any of it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::agents) struct Claim {
    pub calls_ns: u64,
    /// How many calls were so long that the worker read a CPU clock after them.
    pub long_calls: u64,
    /// The CPU time of its other threads since loading.
    pub other_threads_ns: u64,
    /// Its readings of two clocks at the end of the message. After a quick turn it may not have read the second.
    pub wall_ns: u64,
    pub process_cpu_ns: Option<u64>,
    /// Whether any call returned an error.
    pub has_error: bool,
    /// Whether a call returned an error just after an allocation was refused.
    pub lacked_memory: bool,
}

/// Fills `reply` from a payload that answers at most `asked` calls, none of which can have taken more than `most_ns`.
pub(super) fn decode(mut payload: &[u32], asked: usize, most_ns: u64, reply: &mut Reply) -> Result<Claim, Garbled> {
    let mut claim = Claim::default();
    loop {
        let Entry { head, value, words } = Entry::take(&mut payload)?;
        if payload.is_empty() {
            claim.lacked_memory = head != 0;
            claim.other_threads_ns = value;
            let mut readings =
                words.chunks_exact(2).map(|halves| bytemuck::pod_read_unaligned(bytemuck::cast_slice(halves)));
            claim.wall_ns = readings.next().unwrap_or(0);
            claim.process_cpu_ns = readings.next();
            return if (1..=asked).contains(&reply.answers().len()) { Ok(claim) } else { Err(Garbled) };
        }
        let charged_ns = value.min(most_ns);
        claim.calls_ns += charged_ns;
        claim.long_calls += u64::from(charged_ns >= LONG_CALL_NS);
        claim.has_error |= (head as i32) < 0;
        reply.push(Answer { result: head as i32, charged_ns, moves: words });
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn any_payload_is_refused_or_answers_within_what_was_asked(
            payload in vec(prop_oneof![6 => Just(0), 2 => 0..3u32, 1 => any::<u32>()], 0..24),
            asked in 1..4usize,
        ) {
            let mut reply = Reply::default();
            if let Ok(claim) = decode(&payload, asked, 1000, &mut reply) {
                prop_assert!((1..=asked).contains(&reply.answers().count()));
                prop_assert!(reply.answers().all(|answer| answer.charged_ns <= 1000));
                prop_assert_eq!(claim.calls_ns, reply.answers().map(|answer| answer.charged_ns).sum::<u64>());
            }
        }
    }
}
