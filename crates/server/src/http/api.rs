//! The API. Each handler's comment and attribute are its description in OpenAPI.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ComponentsBuilder, InfoBuilder, OpenApiBuilder};
use utoipa::{IntoParams, IntoResponses};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::{Body, Files, InRoom, Params};
use super::{Address, Insider};
use crate::instance::Instance;
use crate::new_room;
use crate::protocol::{Act, Edit, Guest, NewRoom, Player, Problem, Profile, RoomState, Stored};
use crate::refusal::Refusal;
use crate::store::{Quota, RoomId};
use crate::tokens::Bearer;

pub(super) type Shared = State<Arc<Instance>>;
pub(super) type Answer<T> = Result<Json<T>, Refusal>;

#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
#[expect(dead_code, reason = "it only describes the path")]
pub(super) struct RoomPath {
    /// `main`, or the id of a room that a player made.
    room: String,
}

#[derive(IntoResponses)]
#[expect(dead_code, reason = "it only describes the answers")]
pub(super) enum Refused {
    /// 401: a missing or bad token. 403: someone else's right. 404: no such room. 409: the room is full.
    /// 429: too many requests. Any other: a bad request.
    #[response(status = "4XX")]
    Request(Problem),
    /// The store is away, or the server is busy or stopping. Send the same request again.
    #[response(status = 503)]
    Unavailable(Problem),
}

pub(super) fn routes() -> OpenApiRouter<Arc<Instance>> {
    let info = InfoBuilder::new().title("lifeloom").version(env!("CARGO_PKG_VERSION"));
    let components = ComponentsBuilder::new()
        .security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)))
        .schema_from::<Problem>();
    OpenApiRouter::with_openapi(OpenApiBuilder::new().info(info).components(Some(components.build())).build())
        .routes(routes!(health))
        .routes(routes!(metrics))
        .routes(routes!(new_player))
        .routes(routes!(renew_player))
        .routes(routes!(new_room))
        .routes(routes!(open_file))
        .routes(routes!(room))
        .routes(routes!(edit))
        .routes(routes!(act))
        .merge(super::workbench::routes())
}

/// Succeeds while the store answers.
#[utoipa::path(get, path = "/healthz", responses((status = 200, body = String), Refused))]
async fn health(State(instance): Shared) -> Result<&'static str, Refusal> {
    drop(instance.begin_write()?);
    instance.store.ping().await?;
    Ok("ok\n")
}

/// This instance's metrics, for a Prometheus that asks it directly from a private network.
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = String, content_type = "application/openmetrics-text"), Refused))]
async fn metrics(
    State(instance): Shared,
    Extension(insider): Extension<Option<Insider>>,
) -> Result<impl IntoResponse, Refusal> {
    insider.ok_or_else(|| {
        Refusal::forbidden("ask the instance for its metrics directly, from a private network")
    })?;
    let media = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, media)], instance.metrics.text()))
}

/// Makes a guest. A name and a colour are picked unless they are given.
#[utoipa::path(post, path = "/api/players", request_body = Option<Profile>, responses((status = 200, body = Guest), Refused))]
async fn new_player(
    State(instance): Shared,
    Extension(Address(address)): Extension<Address>,
    Body(profile): Body<Profile>,
) -> Answer<Guest> {
    let quota = Quota::per(instance.config.max_guests, Duration::from_secs(600));
    instance
        .store
        .spend(&format!("guests:{address}"), quota)
        .await
        .map_err(Refusal::counting("new guests"))?;
    Ok(Json(instance.tokens.issue(Player::new_guest().with(profile)?)))
}

/// Renews a token, and changes the player's name or colour if they are given.
#[utoipa::path(post, path = "/api/players/me", request_body = Option<Profile>, security(("token" = [])), responses((status = 200, body = Guest), Refused))]
async fn renew_player(
    State(instance): Shared,
    bearer: Bearer,
    Body(profile): Body<Profile>,
) -> Answer<Guest> {
    Ok(Json(instance.tokens.issue(bearer.player.with(profile)?)))
}

/// Makes a room or forks one. The player becomes its owner.
#[utoipa::path(post, path = "/api/rooms", request_body = NewRoom, security(("token" = [])), responses((status = 201, body = RoomState), Refused))]
async fn new_room(
    State(instance): Shared,
    bearer: Bearer,
    Extension(Address(address)): Extension<Address>,
    Body(request): Body<NewRoom>,
) -> Result<(StatusCode, Json<RoomState>), Refusal> {
    let id = new_room::create(&instance, bearer.player, address, request, None).await?;
    created(&instance, &id).await
}

/// Makes a room from a pattern file of up to 16 MiB, in any format and gzipped or not. The player becomes its owner.
///
/// With its `.rule` file, send both as `multipart/form-data`.
#[utoipa::path(post, path = "/api/files", params(("title" = Option<String>, Query), ("rule" = Option<String>, Query), ("speed" = Option<f64>, Query), ("paused" = Option<bool>, Query)), request_body(content_type = "application/octet-stream"), security(("token" = [])), responses((status = 201, body = RoomState), Refused))]
async fn open_file(
    State(instance): Shared,
    bearer: Bearer,
    Extension(Address(address)): Extension<Address>,
    Params(settings): Params<NewRoom>,
    Files(upload, _turn): Files,
) -> Result<(StatusCode, Json<RoomState>), Refusal> {
    created(&instance, &new_room::create(&instance, bearer.player, address, settings, Some(upload)).await?)
        .await
}

async fn created(instance: &Arc<Instance>, id: &RoomId) -> Result<(StatusCode, Json<RoomState>), Refusal> {
    Ok((StatusCode::CREATED, room(InRoom(instance.room(id.as_str()).await?)).await?))
}

/// A room's settings and its present state.
#[utoipa::path(get, path = "/api/rooms/{room}", params(RoomPath), responses((status = 200, body = RoomState), Refused))]
async fn room(InRoom(room): InRoom) -> Answer<RoomState> {
    let subject = room.clone();
    room.read(move |replica| replica.state(&subject)).await.map(Json)
}

/// Changes cells. It answers once the edit is stored.
#[utoipa::path(post, path = "/api/rooms/{room}/edits", params(RoomPath), request_body = Edit, security(("token" = [])), responses((status = 200, body = Stored), Refused))]
async fn edit(bearer: Bearer, InRoom(room): InRoom, Body(edit): Body<Edit>) -> Answer<Stored> {
    room.edit(&bearer, edit).await.map(Json)
}

/// Does what only a room's owner can. It answers once the action is stored.
#[utoipa::path(post, path = "/api/rooms/{room}/actions", params(RoomPath), request_body = Act, security(("token" = [])), responses((status = 200, body = Stored), Refused))]
async fn act(bearer: Bearer, InRoom(room): InRoom, Body(act): Body<Act>) -> Answer<Stored> {
    room.act(&bearer, act).await.map(Json)
}
