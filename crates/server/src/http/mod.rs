//! HTTP: the API, the web client's files, and what operators look at.

mod address;
mod api;
mod client;
mod extract;
mod workbench;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use tower_http::compression::{CompressionLayer, CompressionLevel};

pub(crate) use self::address::{Address, Insider};
use crate::instance::Instance;
use crate::limits::MESSAGE_BYTES;
use crate::refusal::Refusal;

/// Past this, a request is answered with 503, and is safe to send again.
const TIMEOUT: Duration = Duration::from_secs(20);

/// The page runs only its own script, and talks only to this server.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'";
const SAFETY: [(HeaderName, &str); 2] =
    [(header::X_CONTENT_TYPE_OPTIONS, "nosniff"), (header::REFERRER_POLICY, "no-referrer")];

pub(crate) fn router(instance: Arc<Instance>) -> Router {
    let (api, description) = api::routes().split_for_parts();
    api.route("/api/openapi.json", get(async move || Json(description)))
        .route("/", get(client::page))
        .route("/rooms/{room}", get(client::page))
        .route("/open", get(client::page))
        .route("/embed", get(client::page))
        .route("/embed/{room}", get(client::page))
        .fallback(client::file)
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "see /api/openapi.json")
        })
        .layer(DefaultBodyLimit::max(MESSAGE_BYTES))
        .layer(middleware::from_fn_with_state(instance.clone(), guard))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)))
        .with_state(instance)
}

async fn guard(State(instance): State<Arc<Instance>>, request: Request, next: Next) -> Response {
    // Only the page that can change nothing may be shown inside another site's.
    let is_embed = request.uri().path().split('/').nth(1) == Some("embed");
    let policy = format!("{POLICY}{}", if is_embed { "" } else { "; frame-ancestors 'none'" });
    let answer = tokio::time::timeout(TIMEOUT, next.run(request)).await;
    let mut response =
        answer.unwrap_or_else(|_| Refusal::unavailable("that took too long; try again").into_response());
    if response.status().as_u16() >= 400 {
        instance.metrics.count_status(response.status().as_u16());
    }
    let headers = response.headers_mut();
    headers.extend(SAFETY.map(|(name, value)| (name, HeaderValue::from_static(value))));
    headers.insert(header::CONTENT_SECURITY_POLICY, policy.try_into().expect("it is plain"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry = self.retry_after.map(|wait| [(header::RETRY_AFTER, wait.as_secs() + 1)]);
        let challenge =
            (self.status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.status, retry, challenge, Json(self.problem())).into_response()
    }
}
