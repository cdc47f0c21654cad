//! One instance, from its start to its last connection.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use crate::http::{Address, Insider};
use crate::instance::{Instance, watch_health};
use crate::refusal::Refusal;
use crate::store::{RoomId, Store, StoreError};
use crate::tokens::random_bytes;
use crate::{Config, Tokens, clock, http, main_room, new_room, sockets};

/// How long a connection may idle, or take over a request's head. It is longer than a proxy's own limit (90 s on
/// Heroku), so that the proxy never sends a request down a connection that is closing.
const IDLE_TIMEOUT: Duration = Duration::from_secs(95);
/// How long each step of stopping may take.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);

/// Why an instance did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// `main` has live cells outside the size that was asked for. Nothing has been changed.
    #[error("main is {} × {}, and has live cells that would not fit on {} × {}", stored.0, stored.1, wanted.0, wanted.1)]
    WouldLoseCells {
        /// Its width and height in the store.
        stored: (u32, u32),
        /// Those that were asked for.
        wanted: (u32, u32),
    },
    /// `main` or the secret cannot be read, or a room cannot be made.
    #[error("{0}")]
    Unreadable(String),
}

impl From<Refusal> for StartError {
    fn from(refusal: Refusal) -> Self {
        Self::Unreadable(refusal.message)
    }
}

/// An instance of a world.
pub struct Server {
    instance: Arc<Instance>,
}

impl Server {
    /// Gets ready to serve the world in a store, and makes `main` and the secret if there are none.
    pub async fn new(config: Config, store: Arc<dyn Store>) -> Result<Self, StartError> {
        let secret = match &config.secret {
            Some(secret) => secret.as_bytes().into(),
            None => store.secret(&random_bytes::<32>()).await?,
        };
        let tokens = Tokens::new(&config.prefix, &secret)
            .ok_or_else(|| StartError::Unreadable("the stored secret is empty".into()))?;
        let server = Self { instance: Arc::new(Instance::new(config, store, tokens)) };
        main_room::prepare(&server.instance).await?;
        Ok(server)
    }

    /// The world's tokens, which can make an owner's link.
    pub fn tokens(&self) -> &Tokens {
        &self.instance.tokens
    }

    /// Makes a paused room of these cells. Whoever opens its owner's link owns it.
    pub async fn open(&self, universe: lifeloom_core::Universe, title: &str) -> Result<RoomId, StartError> {
        Ok(new_room::for_operator(&self.instance, universe, title).await?)
    }

    /// Serves until `stop` is ready. Then it takes no more connections or edits, answers those that it has, and
    /// closes its sockets so that their clients go elsewhere.
    pub async fn serve(self, listener: TcpListener, stop: impl Future) {
        let instance = &self.instance;
        let (sockets, io) = sockets::layer(instance.clone());
        let app = http::router(instance.clone()).layer(sockets);
        let (connections, closing) = (TaskTracker::new(), CancellationToken::new());
        let accept = async {
            loop {
                match listener.accept().await {
                    Ok((stream, peer)) => {
                        let proxies = instance.config.proxies;
                        connections.spawn(converse(stream, peer, proxies, app.clone(), closing.clone()));
                    }
                    // Usually the process is out of files, and has some again when others have left.
                    Err(cause) => {
                        tracing::warn!(%cause, "cannot accept a connection");
                        sleep(Duration::from_millis(200)).await;
                    }
                }
            }
        };
        tokio::select! {
            _ = stop => {}
            never = accept => never,
            never = instance.relay_news() => never,
            never = watch_health(instance.store.as_ref(), |is_up| _ = instance.metrics.store_up.set(is_up.into())) => never,
            never = clock::tick_rooms(instance.store.clone()), if instance.config.clock => never,
        }

        tracing::info!("stopping");
        drop(listener);
        instance.writes.close();
        connections.close();
        let mut is_clean = timeout(DRAIN_TIMEOUT, instance.writes.wait()).await.is_ok();
        closing.cancel();
        is_clean &=
            timeout(DRAIN_TIMEOUT, async { tokio::join!(io.close(), connections.wait()) }).await.is_ok();
        tracing::info!(is_clean, "stopped");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.instance.stopped.cancel();
    }
}

async fn converse(
    stream: TcpStream,
    peer: SocketAddr,
    proxies: usize,
    app: Router,
    closing: CancellationToken,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let service = hyper::service::service_fn(move |mut request: Request<Incoming>| {
        let address = Address::of(peer.ip(), request.headers(), proxies);
        let insider = Insider::of(peer.ip(), request.headers());
        request.extensions_mut().insert(address);
        request.extensions_mut().insert(insider);
        app.clone().oneshot(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
    let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        connection.await.map_err(io::Error::other)?;
    }
    Ok(())
}
