//! `hivemask serve`. `docs/http.md` is its contract.

mod access;
mod api;
mod connections;
mod gate;
mod offer;
mod publishing;
mod service;
mod slots;
mod waiving;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use super::hive::{Connection, FunctionDatabases, Session};
use super::interrupt;
use crate::failure::{Exit, Failure, Result};
use access::Access;
use connections::Connections;
use offer::Offer;
use service::Service;
use slots::Slots;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; any but loopback needs --allow
    #[arg(long, env = "HIVEMASK_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: IpAddr,
    #[arg(long, env = "HIVEMASK_PORT", default_value_t = 8003)]
    port: u16,
    /// How many copies may run at once, and how many previews
    #[arg(long, env = "HIVEMASK_MAX_JOBS", value_name = "COUNT", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    max_jobs: u16,
    #[command(flatten)]
    offer: Offer,
    #[command(flatten)]
    access: access::Args,
    #[command(flatten)]
    functions: FunctionDatabases,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> Result<()> {
    let Args { listen, port, max_jobs, offer, access, functions, connection } = args;
    offer.check()?;
    let access = Access::new(access, listen)?;
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();
    match Session::open(&connection) {
        // HiveServer2 may come up later. A missing driver will not.
        Err(failure) if failure.exit == Exit::Connection => tracing::warn!("{failure}"),
        opened => drop(opened?),
    }
    let (copies, previews) = (Slots::new(max_jobs), Slots::new(max_jobs));
    let service =
        Service { access, offer, functions, connection, copies, previews, at_work: Arc::default() };
    let address = SocketAddr::new(listen, port);
    tokio::runtime::Runtime::new()
        .and_then(|runtime| runtime.block_on(serve(Arc::new(service), address)))
        .map_err(|error| Failure::new(Exit::Setup, format!("cannot listen on {address}: {error}")))
}

async fn serve(service: Arc<Service>, address: SocketAddr) -> io::Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let listener = TcpListener::bind(address).await?;
    tracing::info!("listening on http://{}", listener.local_addr()?);
    let mut connections = Connections::default();
    tokio::select! {
        () = connections.accept(listener, api::routes(service.clone())) => {}
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    match interrupt::listen() {
        Ok(()) => tracing::info!("finishing the running jobs; another signal cancels them"),
        Err(failure) => tracing::warn!("finishing the running jobs; {failure}"),
    }
    service.stop().await;
    connections.close().await;
    Ok(())
}
