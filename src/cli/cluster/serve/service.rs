//! The work that the service does, whatever the request that asked for it looked like.

use std::sync::Arc;

use tokio::sync::RwLock;

use super::access::Access;
use super::offer::{self, Offer};
use super::publishing;
use super::slots::Slots;
use crate::cluster::copy::{self, Job};
use crate::cluster::hive::{Connection, FunctionDatabases, Rows, Session};
use crate::cluster::policy::Policy;
use crate::cluster::progress::Progress;
use crate::cluster::{preview, publish};
use crate::failure::{Exit, Failure, Result};

pub struct Service {
    pub access: Access,
    pub offer: Offer,
    pub functions: FunctionDatabases,
    pub connection: Connection,
    pub copies: Slots,
    pub previews: Slots,
    /// Each request holds it for reading, so that stopping can wait for all of them.
    pub at_work: Arc<RwLock<()>>,
}

/// As the caller wrote it.
pub struct CopyRequest {
    pub source: Option<String>,
    pub target: Option<String>,
    pub rules: Option<String>,
    /// The names of the refusals to lift, with commas between.
    pub waive: Option<String>,
}

impl Service {
    /// Returns the number of rows written.
    pub async fn copy(&self, request: &CopyRequest) -> Result<u64> {
        let options = self.offer.options(request.waive.as_deref().unwrap_or_default())?;
        if let Some(file) = &self.offer.policy {
            return self.publish(publishing::policy(file)?, request, options).await;
        }
        let [source, target, rules] = [&request.source, &request.target, &request.rules]
            .map(|it| it.as_deref().unwrap_or_default());
        let job = Job {
            source: self.offer.source(source)?,
            target: self.offer.target(target)?,
            rules: offer::rules(rules)?,
            options,
            functions: self.functions.clone(),
            connection: self.connection.clone(),
        };
        self.copies.run(move || copy::copy(&job, &Progress::Log(job.target.to_string()))).await
    }

    /// The request's target, or without one all of the policy.
    async fn publish(
        &self,
        policy: Policy,
        request: &CopyRequest,
        options: copy::Options,
    ) -> Result<u64> {
        let listed = |name: &Option<String>, database| {
            name.as_ref()
                .map(|name| Ok(publishing::listed(&policy, name, database)?.table))
                .transpose()
        };
        let only: Result<_> = listed(&request.target, &policy.target);
        let (only, source) = (only?, listed(&request.source, &policy.source)?);
        // To ignore them would let the caller believe that they had been applied.
        if request.rules.is_some() || source.is_some() && source != only {
            return Err(Failure::new(
                Exit::Refused,
                "the policy chooses the source and the rules; give only tableName",
            ));
        }
        let copy::Options { replace, waivers, .. } = options;
        let request = publish::Request {
            options: publish::Options { replace, waivers, only, ..publish::Options::default() },
            functions: self.functions.clone(),
            connection: self.connection.clone(),
        };
        self.copies.run(move || publishing::publish(&policy, &request)).await
    }

    pub async fn preview(&self, table: &str) -> Result<Rows> {
        let connection = self.connection.clone();
        if let Some(file) = &self.offer.policy {
            let policy = publishing::policy(file)?;
            let table = publishing::listed(&policy, table, &policy.target)?;
            return self.previews.run(move || publishing::preview(&connection, &table)).await;
        }
        let table = self.offer.target(table)?;
        let read =
            move || preview::first_rows(&mut Session::open(&connection)?, &table, preview::ROWS);
        self.previews.run(read).await
    }

    /// Turns away the jobs that wait, and ends when the running ones have.
    pub async fn stop(&self) {
        self.copies.close();
        self.previews.close();
        drop(self.at_work.write().await);
    }
}
