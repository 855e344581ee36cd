//! Hands a list of small jobs to all the host's cores, and does not wait for them.

use std::sync::Arc;

/// Calls `work` on each item, on rayon's threads.
///
/// No job here waits for another. A parallel iterator inside a job would: a thread that waits for the other half of
/// its list takes up the next list meanwhile, on top of the first, and a long queue of lists overflows its stack.
pub fn spawn_each<T: Send + 'static>(items: Vec<T>, work: impl Fn(T) + Send + Sync + 'static) {
    let work = Arc::new(work);
    // The caller wakes one thread, and that wakes the others. Waking them all would take the caller too long.
    rayon::spawn_fifo(move || {
        for item in items {
            let work = work.clone();
            rayon::spawn_fifo(move || work(item));
        }
    });
}
