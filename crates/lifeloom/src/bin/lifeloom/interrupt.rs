//! Ctrl-C as a request to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on, the first Ctrl-C or SIGTERM only sets the flag. A second one ends the program at once.
    pub fn catch() -> Self {
        let requested = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, requested.clone())
                .and_then(|_| flag::register(signal, requested.clone()))
                .expect("these signals can be caught");
        }
        Self(requested)
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn flag(&self) -> &AtomicBool {
        &self.0
    }
}
