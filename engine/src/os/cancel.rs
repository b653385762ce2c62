//! Stopping a piece of work from outside it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::signals;
use crate::error::{Error, Result};

/// Tells one piece of work to stop, and no other. Clones share their state, and the default is not cancelled.
#[derive(Clone, Default)]
pub(crate) struct CancelToken(Arc<State>);

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    parent: Option<CancelToken>,
    interrupts: Option<signals::Listener>,
}

impl CancelToken {
    /// A token that Ctrl-C, SIGTERM and SIGHUP cancel. While it or a clone lives, they do not end the program.
    pub fn on_interrupt() -> Self {
        Self(Arc::new(State { interrupts: Some(signals::Listener::new()), ..State::default() }))
    }

    /// A token that is cancelled along with this one, and whose own cancellation leaves this one alone.
    pub fn child(&self) -> Self {
        Self(Arc::new(State { parent: Some(self.clone()), ..State::default() }))
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        let State { is_cancelled, parent, interrupts } = &*self.0;
        is_cancelled.load(Relaxed)
            || interrupts.as_ref().is_some_and(signals::Listener::is_interrupted)
            || parent.as_ref().is_some_and(Self::is_cancelled)
    }

    /// Fails with [`Error::Interrupted`] once the token is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
