//! Worker threads that start only when some work is large enough to share.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The threads that engines may use. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Threads {
    /// Nothing means one for each core.
    wanted: Option<NonZeroUsize>,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Threads {
    /// At most this many threads.
    pub fn at_most(count: NonZeroUsize) -> Self {
        Self { wanted: Some(count), pool: Arc::default() }
    }

    /// The most that there are.
    pub fn count(&self) -> usize {
        self.wanted.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// Runs `work` with the number of threads that it may spread over through rayon: 1 unless `large`.
    pub(crate) fn share<R: Send>(&self, large: bool, work: impl FnOnce(usize) -> R + Send) -> R {
        match large.then(|| self.pool.get_or_init(|| self.start())) {
            Some(Some(pool)) => pool.install(|| work(pool.current_num_threads())),
            _ => work(1),
        }
    }

    /// Where the system has no threads to give, the caller's own does the work.
    fn start(&self) -> Option<ThreadPool> {
        let count = self.count();
        (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok())?
    }
}
