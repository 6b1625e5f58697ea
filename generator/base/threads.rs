//! The threads that a run works on.

use rayon::ThreadPoolBuilder;

use super::diagnostic::{Error, Result};

/// More would find no work in a chip, and each takes address space, which a sandbox may ration.
const MOST_THREADS: usize = 8;

/// Runs `work`, whose parallel parts stay on this thread where no other can start.
pub fn run<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if rayon::current_thread_index().is_some() {
        return work();
    }
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    let count = asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let pool = ThreadPoolBuilder::new().num_threads(count.min(MOST_THREADS)).build();
    pool.or_else(|_| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build())
        .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?
        .install(work)
}
