//! Bounds the jobs that run at once, and those that wait for their turn.

use tokio::sync::Semaphore;

use crate::failure::{Exit, Failure, Result};

const MOST_WAITING: usize = 64;

pub struct Slots {
    running: Semaphore,
    admitted: Semaphore,
}

impl Slots {
    pub fn new(most: u16) -> Self {
        let most = usize::from(most);
        Self { running: Semaphore::new(most), admitted: Semaphore::new(most + MOST_WAITING) }
    }

    /// Runs a job on a thread of its own, in its turn.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let busy = |reason| Failure::new(Exit::Busy, reason);
        let _place = self.admitted.try_acquire().map_err(|_| busy("too many jobs are waiting"))?;
        let _slot = self.running.acquire().await.map_err(|_| busy("the service is stopping"))?;
        let outcome = tokio::task::spawn_blocking(job).await;
        outcome.unwrap_or_else(|_| Err(Failure::new(Exit::Failed, "the job ended unexpectedly")))
    }

    /// Turns away the jobs that have not started.
    pub fn close(&self) {
        self.running.close();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;

    #[tokio::test]
    async fn jobs_past_the_bounds_wait_or_are_turned_away() {
        let slots = Arc::new(Slots::new(1));
        let (finish, finished) = mpsc::channel::<()>();
        let first = slots.clone();
        let running =
            tokio::spawn(async move { first.run(move || Ok(finished.recv().is_ok())).await });
        let waiting = Vec::from_iter((0..MOST_WAITING).map(|_| {
            let slots = slots.clone();
            tokio::spawn(async move { slots.run(|| Ok(())).await })
        }));
        while slots.admitted.available_permits() > 0 {
            tokio::task::yield_now().await;
        }
        assert!(slots.run(|| Ok(())).await.unwrap_err().message.contains("too many"));
        slots.close();
        for job in waiting {
            assert!(job.await.unwrap().unwrap_err().message.contains("stopping"));
        }
        finish.send(()).unwrap();
        assert!(running.await.unwrap().unwrap());
    }
}
