//! The sessions of one run. Each costs a JVM, so it is opened only once there is work for it, and
//! then serves table after table.

use std::sync::{Arc, Mutex};
use std::{panic, thread};

use hivemask::engine::Function;

use super::request::Request;
use crate::cluster::copy::swap::hive::{Hive, Shared};
use crate::cluster::hive::{Callable, Session};
use crate::cluster::interrupt;
use crate::failure::{Exit, Failure, Result};

pub struct Crew<'a>(Vec<Worker<'a>>);

pub struct Worker<'a> {
    request: &'a Request,
    shared: Arc<Shared>,
    /// After a failure to connect, it does not try again.
    session: Option<Result<Session>>,
    callable: Option<Arc<Callable>>,
}

impl<'a> Crew<'a> {
    pub fn new(request: &'a Request) -> Self {
        let shared = Arc::<Shared>::default();
        let worker = |_| Worker { request, shared: shared.clone(), session: None, callable: None };
        Self((0..request.options.jobs.unwrap_or(1)).map(worker).collect())
    }

    pub fn first(&mut self) -> &mut Worker<'a> {
        &mut self.0[0]
    }

    /// Works on the items side by side. The results are in the items' order.
    pub fn each<T: Send, R: Send>(
        &mut self,
        items: Vec<T>,
        work: impl Fn(&mut Worker<'a>, T) -> R + Sync,
    ) -> Vec<R> {
        let busy = items.len();
        let queue = Mutex::new(items.into_iter().enumerate());
        let next = || queue.lock().ok()?.next();
        let drain = |worker: &mut Worker<'a>| {
            Vec::from_iter(std::iter::from_fn(next).map(|(at, item)| (at, work(worker, item))))
        };
        let mut results = thread::scope(|scope| {
            let threads = self.0.iter_mut().take(busy).map(|worker| scope.spawn(|| drain(worker)));
            let ended = Vec::from_iter(threads).into_iter().map(|thread| thread.join());
            Vec::from_iter(ended.flat_map(|all| all.unwrap_or_else(|it| panic::resume_unwind(it))))
        });
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

impl Worker<'_> {
    /// Ctrl-C cancels the work. If the session ends, the next work gets a new one.
    pub fn with<T>(&mut self, work: impl FnOnce(&mut Hive<'_>) -> Result<T>) -> Result<T> {
        if interrupt::was_requested() {
            return Err(Failure::new(Exit::Interrupted, "interrupted"));
        }
        self.regardless(|hive| {
            hive.session.set_interruptible(true);
            work(hive)
        })
    }

    /// For work that must go on after Ctrl-C.
    pub fn regardless<T>(&mut self, work: impl FnOnce(&mut Hive<'_>) -> Result<T>) -> Result<T> {
        let session = self.session.get_or_insert_with(|| {
            let mut session = Session::open_uninterruptible(&self.request.connection)?;
            session.prefer("hive.mapred.mode", "nonstrict")?;
            Ok(session)
        });
        let session = session.as_mut().map_err(|failure| failure.clone())?;
        session.set_interruptible(false);
        let outcome = work(&mut Hive::sharing(session, &self.shared));
        if outcome.as_ref().is_err_and(Failure::ends_session) {
            (self.session, self.callable) = (None, None);
        }
        outcome
    }

    /// `wanted` are the functions of all tables, so that a session is given them once.
    pub fn callable(&mut self, wanted: &[&'static Function]) -> Result<Arc<Callable>> {
        if let Some(callable) = &self.callable {
            return Ok(callable.clone());
        }
        let (databases, wanted) = (&self.request.functions, wanted.iter().copied());
        let callable =
            self.with(|hive| Callable::prepare(hive.session, databases, wanted, true))?;
        Ok(self.callable.insert(Arc::new(callable)).clone())
    }
}
