//! The parts of a request, each with a [`Refusal`] for when it is missing or wrong.

use std::error::Error;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Multipart, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;

use crate::instance::Instance;
use crate::limits::UPLOAD_BYTES;
use crate::refusal::Refusal;
use crate::room::Room;
use crate::store::StoreError;
use crate::tokens::Bearer;
use crate::upload::Upload;

impl FromRequestParts<Arc<Instance>> for Bearer {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, instance: &Arc<Instance>) -> Result<Self, Refusal> {
        match parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '))
        {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                instance.tokens.bearer(token.trim())
            }
            _ => Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "send `Authorization: Bearer TOKEN`, with a token from POST /api/players",
            )),
        }
    }
}

/// The room that the path names.
pub(super) struct InRoom(pub Arc<Room>);

impl FromRequestParts<Arc<Instance>> for InRoom {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, instance: &Arc<Instance>) -> Result<Self, Refusal> {
        let Path(name) =
            Path::<String>::from_request_parts(parts, instance).await.or(Err(StoreError::NoSuchRoom))?;
        instance.room(&name).await.map(Self)
    }
}

/// A body in JSON, whatever type the request gives it. An empty one counts as `{}`.
pub(super) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let bytes = Bytes::from_request(request, state).await.map_err(|error| match error.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Refusal::new(
                error.status(),
                format_args!("a body has up to {} bytes", crate::limits::MESSAGE_BYTES),
            ),
            status => Refusal::new(status, error.body_text()),
        })?;
        let parsed = Json::from_bytes(if bytes.is_empty() { b"{}" } else { &bytes });
        parsed.map(|Json(body)| Self(body)).map_err(|error| {
            let cause = error.source().map_or(error.body_text(), ToString::to_string);
            Refusal::new(error.status(), format_args!("the JSON is not as expected: {cause}"))
        })
    }
}

/// What follows the question mark.
pub(super) struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequestParts<S> for Params<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        Query::try_from_uri(&parts.uri)
            .map(|Query(params)| Self(params))
            .map_err(|error| Refusal::invalid(error.body_text()))
    }
}

/// A body that is one file, or a form of files. Few are held at a time.
pub(super) struct Files(pub Upload, pub OwnedSemaphorePermit);

impl FromRequest<Arc<Instance>> for Files {
    type Rejection = Refusal;

    async fn from_request(mut request: Request, instance: &Arc<Instance>) -> Result<Self, Refusal> {
        let turn = instance.uploads.clone().acquire_owned().await.expect("it is never closed");
        let refusal = |status, text: String| match status {
            StatusCode::PAYLOAD_TOO_LARGE => {
                Refusal::new(status, format_args!("a file has up to {UPLOAD_BYTES} bytes; gzip it"))
            }
            _ => Refusal::new(status, text),
        };
        DefaultBodyLimit::max(UPLOAD_BYTES).apply(&mut request);
        if !request
            .headers()
            .get(header::CONTENT_TYPE)
            .is_some_and(|media| media.as_bytes().starts_with(b"multipart/"))
        {
            let file = Bytes::from_request(request, &())
                .await
                .map_err(|error| refusal(error.status(), error.body_text()))?;
            return Ok(Self(Upload(vec![("the pattern".into(), file)]), turn));
        }
        let mut form = Multipart::from_request(request, &())
            .await
            .map_err(|error| refusal(error.status(), error.body_text()))?;
        let (mut files, failed) = (Vec::new(), |error: axum::extract::multipart::MultipartError| {
            refusal(error.status(), error.body_text())
        });
        while let Some(field) = form.next_field().await.map_err(failed)? {
            let name = field.file_name().unwrap_or("the pattern").chars().take(100).collect();
            files.push((name, field.bytes().await.map_err(failed)?));
        }
        Ok(Self(Upload(files), turn))
    }
}
