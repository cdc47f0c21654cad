//! Ctrl-C as a request to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// `timeout` sends one request twice, to the program and to its group. Within this time it counts once.
const ECHO: Duration = Duration::from_millis(150);

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on, the first Ctrl-C or SIGTERM only sets the flag. A later one ends the program at once.
    pub fn catch() -> Self {
        let (requested, is_armed): (Arc<AtomicBool>, Arc<AtomicBool>) = Default::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, is_armed.clone())
                .and_then(|_| flag::register(signal, requested.clone()))
                .expect("these signals can be caught");
        }
        let seen = requested.clone();
        std::thread::spawn(move || {
            while !seen.load(Ordering::Relaxed) {
                std::thread::sleep(ECHO);
            }
            std::thread::sleep(ECHO);
            is_armed.store(true, Ordering::Relaxed);
        });
        Self(requested)
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn flag(&self) -> &AtomicBool {
        &self.0
    }
}
