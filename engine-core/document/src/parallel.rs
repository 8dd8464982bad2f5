//! Shares work among the cores.

use std::sync::LazyLock;

/// Maps items in their order, on all cores where there are threads.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Asking the system takes several of its calls.
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let cores = CORES.min(items.len() / 4);
    if cores < 2 {
        return items.iter().map(work).collect();
    }
    // Each takes every so many items, since heavy ones lie together.
    let share = |first: usize| {
        items
            .iter()
            .skip(first)
            .step_by(cores)
            .map(&work)
            .collect::<Vec<_>>()
            .into_iter()
    };
    let mut shares: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|first| scope.spawn(move || share(first))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    (0..items.len())
        .filter_map(|index| shares[index % cores].next())
        .collect()
}
