//! The worker threads.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// Threads that take jobs in the order given. Dropping it drops the jobs not yet begun, and joins them.
#[derive(Debug)]
pub(super) struct Pool {
    jobs: Option<Sender<Job<()>>>,
    stopping: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

/// A job's result, now or later.
#[derive(Debug)]
pub(super) struct Task<T>(Receiver<T>);

impl Pool {
    pub fn new(workers: usize) -> io::Result<Self> {
        let (jobs, queue) = channel::<Job<()>>();
        let queue = Arc::new(Mutex::new(queue));
        let mut pool = Self { jobs: Some(jobs), stopping: Arc::default(), threads: Vec::new() };
        for number in 0..workers {
            let (queue, stopping) = (queue.clone(), pool.stopping.clone());
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            let work = move || {
                while let Some(job) = next().filter(|_| !stopping.load(Ordering::Relaxed)) {
                    if catch_unwind(AssertUnwindSafe(job)).is_err() {
                        tracing::error!("a job panicked on a zone's worker");
                    }
                }
            };
            pool.threads.push(thread::Builder::new().name(format!("wallwalk-{number}")).spawn(work)?);
        }
        Ok(pool)
    }

    pub fn has_workers(&self) -> bool {
        !self.threads.is_empty()
    }

    /// Hands a job to a worker or, with none, does it now.
    pub fn start<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (sender, receiver) = sync_channel(1);
        // Nobody may want the result any more.
        let job = move || drop(sender.send(job()));
        match self.jobs.as_ref().filter(|_| self.has_workers()) {
            Some(jobs) => drop(jobs.send(Box::new(job))),
            None => job(),
        }
        Task(receiver)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::Relaxed);
        self.jobs = None;
        for thread in self.threads.drain(..) {
            // A worker catches its jobs' panics, so there is none to pass on.
            let _ = thread.join();
        }
    }
}

impl<T> Task<T> {
    /// The result, adding any wait for it to `waited`; `None` if the job panicked.
    pub fn finish(self, waited: &mut Duration) -> Option<T> {
        self.0.try_recv().ok().or_else(|| {
            let began = Instant::now();
            let result = self.0.recv().ok();
            *waited += began.elapsed();
            result
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropping_the_pool_joins_a_job_under_way() {
        let (pool, ended) = (Pool::new(2).unwrap(), Arc::new(AtomicBool::new(false)));
        let ((begun, has_begun), stopping, flag) = (channel(), pool.stopping.clone(), ended.clone());
        pool.start(move || {
            begun.send(()).unwrap();
            while !stopping.load(Ordering::Relaxed) {
                thread::yield_now();
            }
            thread::sleep(Duration::from_millis(20));
            flag.store(true, Ordering::Relaxed);
        });
        has_begun.recv().unwrap();
        drop(pool);
        assert!(ended.load(Ordering::Relaxed));
    }

    #[test]
    fn a_worker_outlives_a_job_that_panics() {
        let (pool, mut waited) = (Pool::new(1).unwrap(), Duration::ZERO);
        assert_eq!(pool.start(|| -> u8 { panic!("on purpose") }).finish(&mut waited), None);
        assert_eq!(pool.start(|| 7).finish(&mut waited), Some(7));
    }
}
