//! What a caller lends to the programs that it runs: workers, a way to cancel, and a log.
//!
//! Every process goes through [`RunContext::run`], which holds a worker only while that process
//! runs. Nothing that holds a worker therefore waits for another, and any number of threads and
//! sessions can share one [`Pool`].

use std::collections::{HashSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;
use std::{env, fmt, io};

use support::error::{Attempt, Result};
use support::lang::Lang;
use support::parallel;
use support::text::{escape, shell_word};

use crate::job::{Job, Run, Streams};
use crate::wording;

/// With this variable set to 1, programs run even where they cannot be confined.
pub(crate) const UNCONFINED: &str = "GABARITO_UNCONFINED";
/// How often a thread that waits for a worker asks whether it has been cancelled.
const CANCEL_CHECK: Duration = Duration::from_millis(20);

/// A switch that stops work from another thread. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Ends the programs that are running, and lets no other start. This cannot be undone.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails if [`cancel`](Self::cancel) has been called.
    pub fn check(&self) -> Result<()> {
        self.check_io().trying_to("go on")
    }

    fn check_io(&self) -> io::Result<()> {
        if self.is_cancelled() {
            return Err(io::Error::new(io::ErrorKind::Interrupted, "cancelled"));
        }
        Ok(())
    }
}

/// A number of workers, each of which runs one program at a time. Its clones are the same pool.
///
/// Workers are given out in the order in which they were asked for, one run at a time, so a long
/// job does not hold up a short one.
#[derive(Clone, Debug)]
pub struct Pool {
    size: usize,
    queue: Arc<(Mutex<Queue>, Condvar)>,
}

#[derive(Debug, Default)]
struct Queue {
    busy: usize,
    waiting: VecDeque<ThreadId>,
    /// The thread that holds every worker, if one does.
    alone: Option<ThreadId>,
    /// The threads whose programs are expected to sleep, and so take no worker.
    resting: HashSet<ThreadId>,
}

/// Workers that go back to their pool when this is dropped.
pub(crate) struct Lease<'a> {
    pool: &'a Pool,
    workers: usize,
}

impl Default for Pool {
    /// Makes a pool with a worker for each core.
    fn default() -> Self {
        Self::new(parallel::cores())
    }
}

impl Pool {
    /// Makes a pool of so many `workers`, and of one at least.
    pub fn new(workers: usize) -> Self {
        Self {
            size: workers.max(1),
            queue: Arc::default(),
        }
    }

    /// The number of workers.
    pub fn size(&self) -> usize {
        self.size
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for so many `workers`, behind everyone who asked earlier.
    fn lease(&self, workers: usize, cancel: &Cancel) -> io::Result<Lease<'_>> {
        let (me, changed) = (thread::current().id(), &self.queue.1);
        let mut queue = self.lock();
        let is_exempt = queue.alone == Some(me) || queue.resting.contains(&me);
        let workers = if is_exempt { 0 } else { workers };
        queue.waiting.push_back(me);
        let must_wait = |queue: &Queue| queue.waiting[0] != me || queue.busy + workers > self.size;
        while workers > 0 && must_wait(&queue) && !cancel.is_cancelled() {
            let woken = changed.wait_timeout(queue, CANCEL_CHECK);
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        queue.waiting.retain(|&thread| thread != me);
        changed.notify_all();
        cancel.check_io()?;
        queue.busy += workers;
        if workers == self.size {
            queue.alone = Some(me);
        }
        Ok(Lease {
            pool: self,
            workers,
        })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut queue = self.pool.lock();
        queue.busy -= self.workers;
        if self.workers > 0 {
            queue.alone = None;
        }
        self.pool.queue.1.notify_all();
    }
}

/// Hears one line at a time, from any thread. Users' text in a line is already escaped.
pub type Log = Arc<dyn Fn(&dyn fmt::Display) + Send + Sync>;

/// The conditions under which a spec's programs, and those judged against it, are run.
#[derive(Clone, Default)]
pub struct RunContext {
    pub pool: Pool,
    pub cancel: Cancel,
    pub log: Option<Log>,
    /// Whether programs run even where they cannot be confined.
    pub allows_unconfined: bool,
    /// Whether root runs students' programs as the user `nobody`, where they cannot be confined.
    pub falls_back_on_nobody: bool,
    /// The microseconds of CPU time that its programs have taken. Its clones share the count.
    pub cpu_micros: Arc<AtomicU64>,
}

impl RunContext {
    /// The default context, but for what `GABARITO_UNCONFINED` says.
    pub fn from_environment() -> Self {
        Self {
            allows_unconfined: env::var_os(UNCONFINED).is_some_and(|set| set == "1"),
            ..Self::default()
        }
    }

    /// The CPU time that its programs have taken so far, which depends on the machine.
    pub fn cpu_time(&self) -> Duration {
        Duration::from_micros(self.cpu_micros.load(Ordering::Relaxed))
    }

    pub(crate) fn spend(&self, cpu: Duration) {
        self.cpu_micros
            .fetch_add(cpu.as_micros() as u64, Ordering::Relaxed);
    }

    pub fn log(&self, line: impl fmt::Display) {
        if let Some(log) = &self.log {
            log(&line);
        }
    }

    /// Calls `work` while no other thread runs a program in this pool. It must not wait for one.
    pub fn alone<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let lease = self.pool.lease(self.pool.size, &self.cancel);
        let _everyone = lease.trying_to("run a program")?;
        work()
    }

    /// Calls `work`, whose programs are expected to sleep. They wait for no worker, and hold none.
    pub fn at_rest<T>(&self, work: impl FnOnce() -> T) -> T {
        let me = thread::current().id();
        self.pool.lock().resting.insert(me);
        let result = work();
        self.pool.lock().resting.remove(&me);
        result
    }

    pub(crate) fn worker(&self) -> io::Result<Lease<'_>> {
        self.pool.lease(1, &self.cancel)
    }

    /// Has `start` do one `job` of a `command` on a worker, and logs how it ended.
    pub(crate) fn run(
        &self,
        command: &[OsString],
        job: Job<'_>,
        start: impl FnOnce(&Job<'_>) -> io::Result<Run>,
    ) -> io::Result<Run> {
        let (worker, input) = match job.streams {
            Streams::Kept(input) => (Some(self.worker()?), input),
            Streams::Typed(_) => (Some(self.worker()?), None),
            // The two sides of a dialogue take turns on the one worker that it holds.
            Streams::Piped(_) => (None, None),
            // A harness has a worker only while it is asked something.
            Streams::Served(_) => (None, None),
        };
        let cancel = Some(&self.cancel);
        let run = start(&Job { cancel, ..job });
        drop(worker);
        // A harness's time is counted request by request.
        if let (Ok(run), false) = (&run, matches!(job.streams, Streams::Served(_))) {
            self.spend(run.cpu);
        }
        self.cancel.check_io()?;
        self.log(fmt::from_fn(|line| {
            write!(line, "run")?;
            for word in command.iter().chain(job.arguments) {
                write!(line, " {}", shown(word))?;
            }
            if let Some(input) = input {
                write!(line, " < {}", shell_word(input))?;
            }
            match &run {
                Ok(run) => {
                    let ending = wording::ending(Lang::En, run.ending, &job.limits);
                    write!(line, ": {ending} ({:.3} s)", run.cpu.as_secs_f64())
                }
                Err(cause) => write!(line, ": {}", escape(cause.to_string())),
            }
        }));
        run
    }
}

/// Escapes one word of a command, and quotes it if it would not be seen to be one word.
fn shown(word: &OsStr) -> String {
    let text = word.to_string_lossy();
    if text.is_empty() || text.contains([' ', '\'', '"']) {
        return shell_word(Path::new(word));
    }
    escape(&*text)
}

// A log only hears lines, so a panic leaves nothing half done. `Spec` is then unwind-safe too.
impl UnwindSafe for RunContext {}
impl RefUnwindSafe for RunContext {}

impl fmt::Debug for RunContext {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("RunContext").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    fn sharing(pool: &Pool) -> RunContext {
        RunContext {
            pool: pool.clone(),
            ..RunContext::default()
        }
    }

    fn wait_for_queue(pool: &Pool, length: usize) {
        while pool.lock().waiting.len() < length {
            thread::yield_now();
        }
    }

    #[test]
    fn no_more_run_than_there_are_workers_and_none_beside_one_that_is_alone() {
        let (pool, running) = (Pool::new(3), AtomicUsize::new(0));
        let work = |context: &RunContext, most: usize| {
            let _worker = context.worker().unwrap();
            assert!(running.fetch_add(1, Ordering::SeqCst) < most);
            thread::sleep(Duration::from_micros(50));
            assert!(running.fetch_sub(1, Ordering::SeqCst) <= most);
            Ok(())
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let context = sharing(&pool);
                    for _ in 0..20 {
                        (0..4).try_for_each(|_| work(&context, 3)).unwrap();
                        context.alone(|| work(&context, 1)).unwrap();
                    }
                });
            }
        });
        assert_eq!(pool.lock().busy, 0);
    }

    #[test]
    fn workers_go_to_those_who_asked_first_and_a_cancelled_one_leaves_the_queue() {
        let pool = Pool::new(1);
        let contexts = [(); 5].map(|()| sharing(&pool));
        let served = Mutex::new(Vec::new());
        let held = contexts[0].worker().unwrap();
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for (number, context) in contexts.iter().enumerate().skip(1) {
                let serve = |number| served.lock().unwrap().push(number);
                threads.push(scope.spawn(move || context.worker().map(|_worker| serve(number))));
                wait_for_queue(&pool, number);
            }
            contexts[2].cancel.cancel();
            assert!(threads.remove(1).join().unwrap().is_err());
            drop(held);
        });
        assert_eq!(*served.lock().unwrap(), [1, 3, 4]);
    }
}
