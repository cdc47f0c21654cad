//! The API's routes that read files, and that look into a room's cells.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use lifeloom_analysis::catalogue;
use lifeloom_core::{Memory, Rect};
use lifeloom_formats::{Document, Notes, link};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Address;
use super::api::{Answer, Refused, RoomPath, Shared};
use super::extract::{Files, InRoom, Params};
use crate::cells::dots;
use crate::checks::check_size;
use crate::instance::{Instance, blocking};
use crate::limits::EDIT_CELLS;
use crate::protocol::{Area, Clip, Extract, Film, Finding, Forecast, Link, Paste, Stamp, Stored, Whole};
use crate::refusal::Refusal;
use crate::room::HARD_LIMIT;
use crate::store::Quota;
use crate::study::{Specimen, film};
use crate::tokens::Bearer;

/// A request counts as at least this much of its address's time, and an address can save up half a minute.
const LEAST_COST: Duration = Duration::from_millis(20);
const BURST: Duration = Duration::from_secs(30);
/// An address can look into two million cells a second.
const COST_PER_CELL: Duration = Duration::from_nanos(500);
/// What a request that runs the cells on counts as.
const RUNNING_COST: Duration = Duration::from_secs(2);
/// The most generations of a preview.
const PREVIEW_STEPS: u64 = 60;

pub(super) fn routes() -> OpenApiRouter<Arc<Instance>> {
    OpenApiRouter::new()
        .routes(routes!(stamps))
        .routes(routes!(preview))
        .routes(routes!(clip))
        .routes(routes!(paste))
        .routes(routes!(pattern))
        .routes(routes!(identity))
        .routes(routes!(trace))
        .routes(routes!(forecast))
        .routes(routes!(share))
}

/// The catalogue of classic patterns.
#[utoipa::path(get, path = "/api/patterns", responses((status = 200, body = [Stamp])))]
async fn stamps() -> Json<Vec<Stamp>> {
    let stamp = |entry: &catalogue::Entry| Stamp {
        name: entry.name.into(),
        description: entry.description(),
        credit: entry.credit(),
        cells: entry.shape().iter().map(|(x, y)| [x as u16, y as u16]).collect(),
    };
    static STAMPS: OnceLock<Vec<Stamp>> = OnceLock::new();
    Json(STAMPS.get_or_init(|| catalogue::entries().iter().map(stamp).collect()).clone())
}

/// The first generations of a pattern of the catalogue.
#[utoipa::path(get, path = "/api/patterns/{name}", params(("name" = String, Path)), responses((status = 200, body = Film), Refused))]
async fn preview(Path(name): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let entry = catalogue::find(&name)
        .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "the catalogue has no such pattern"))?;
    let laps = if entry.kind == "spaceship" { 4 } else { 1 };
    let steps = (laps * entry.generations).min(PREVIEW_STEPS) as u32;
    let film = blocking(move || film(&entry.document().universe, steps, &Default::default())).await?;
    Ok(([(header::CACHE_CONTROL, "public, max-age=86400")], Json(film)))
}

/// Reads a pattern file, and changes nothing.
#[utoipa::path(post, path = "/api/clips", request_body(content_type = "application/octet-stream"), responses((status = 200, body = Clip), Refused))]
async fn clip(State(instance): Shared, Extension(address): Extension<Address>, files: Files) -> Answer<Clip> {
    let Document { universe, notes } = read(&instance, address, files).await?;
    let pattern = universe.pattern();
    let bounds = pattern.bounds().ok_or_else(|| Refusal::invalid("that pattern has no live cells"))?;
    let size = u32::try_from(bounds.width()).ok().zip(u32::try_from(bounds.height()).ok());
    let size = size.filter(|_| check_size(pattern, "").is_ok()).map(<[u32; 2]>::from);
    let is_shown = size.is_some() && pattern.population() <= EDIT_CELLS.into();
    let cells =
        is_shown.then(|| dots(&pattern.shifted(&lifeloom_core::Point::new(-bounds.left, -bounds.top))));
    let cells = cells.into_iter().flatten().map(|(x, y, _)| [x as u32, y as u32]).collect();
    Ok(Json(Clip { name: notes.name, rule: universe.law().rule.to_string(), size, cells }))
}

/// Adds the live cells of a pattern file to a room. It answers once that is stored.
#[utoipa::path(post, path = "/api/rooms/{room}/pastes", params(RoomPath, Paste), request_body(content_type = "application/octet-stream"), security(("token" = [])), responses((status = 200, body = Stored), Refused))]
async fn paste(
    State(instance): Shared,
    bearer: Bearer,
    Extension(address): Extension<Address>,
    InRoom(room): InRoom,
    Params(place): Params<Paste>,
    files: Files,
) -> Answer<Stored> {
    room.paste(&bearer, place, read(&instance, address, files).await?.universe).await.map(Json)
}

/// A room's cells as a file or a picture. By default it is RLE, or past 10 million cells macrocell.
#[utoipa::path(get, path = "/api/rooms/{room}/pattern", params(RoomPath, Extract), responses((status = 200, body = String), Refused))]
async fn pattern(
    State(instance): Shared,
    Extension(address): Extension<Address>,
    room: InRoom,
    Params(wanted): Params<Extract>,
) -> Result<impl IntoResponse, Refusal> {
    let (format, steps) = (wanted.format.clone(), wanted.steps.unwrap_or(60));
    let cost = if format.as_deref() == Some("gif") { RUNNING_COST } else { LEAST_COST };
    let (media, file) =
        study(&instance, address, room, wanted, cost, move |it| it.file(format.as_deref(), steps)).await?;
    Ok(([(header::CONTENT_TYPE, media)], file))
}

/// What the cells are, as far as five seconds can tell.
#[utoipa::path(get, path = "/api/rooms/{room}/identity", params(RoomPath, Extract), responses((status = 200, body = Finding), Refused))]
async fn identity(
    State(instance): Shared,
    Extension(address): Extension<Address>,
    room: InRoom,
    Params(wanted): Params<Extract>,
) -> Answer<Finding> {
    study(&instance, address, room, wanted, RUNNING_COST, Specimen::identify).await.map(Json)
}

/// The next generations of the cells.
#[utoipa::path(get, path = "/api/rooms/{room}/trace", params(RoomPath, Extract), responses((status = 200, body = Film), Refused))]
async fn trace(
    State(instance): Shared,
    Extension(address): Extension<Address>,
    room: InRoom,
    Params(wanted): Params<Extract>,
) -> Answer<Film> {
    let steps = wanted.steps.unwrap_or(4);
    study(&instance, address, room, wanted, 10 * LEAST_COST, move |it| it.trace(steps)).await.map(Json)
}

/// The coming births and deaths in an area.
#[utoipa::path(get, path = "/api/rooms/{room}/forecast", params(RoomPath, Extract), responses((status = 200, body = Forecast), Refused))]
async fn forecast(
    State(instance): Shared,
    Extension(address): Extension<Address>,
    room: InRoom,
    Params(wanted): Params<Extract>,
) -> Answer<Forecast> {
    // A whole class may share one address, and each pupil asks once for each generation.
    study(&instance, address, room, wanted, LEAST_COST / 10, Specimen::forecast).await.map(Json)
}

/// The cells and their rule as text for a link.
#[utoipa::path(get, path = "/api/rooms/{room}/link", params(RoomPath, Extract), responses((status = 200, body = Link), Refused))]
async fn share(
    State(instance): Shared,
    Extension(address): Extension<Address>,
    room: InRoom,
    Params(wanted): Params<Extract>,
) -> Answer<Link> {
    let link =
        study(&instance, address, room, wanted, LEAST_COST, |it| Ok(link::encode(&it.cells()))).await?;
    let link = link.ok_or_else(|| {
        Refusal::invalid("the pattern is too large for a link; select a part, or download it")
    })?;
    Ok(Json(Link { link }))
}

async fn read(
    instance: &Arc<Instance>,
    address: Address,
    Files(upload, _turn): Files,
) -> Result<Document, Refusal> {
    let bytes: usize = upload.0.iter().map(|file| file.1.len()).sum();
    spend(instance, address, 5 * LEAST_COST + COST_PER_CELL * bytes as u32).await?;
    let config = instance.config.clone();
    blocking(move || upload.read(None, &config)).await
}

async fn spend(instance: &Instance, Address(address): Address, cost: Duration) -> Result<(), Refusal> {
    let quota = Quota { cost: cost.min(BURST / 6), burst: BURST };
    instance
        .store
        .spend(&format!("studies:{address}"), quota)
        .await
        .map_err(Refusal::counting("requests about patterns"))
}

/// Runs `job` on a copy of the room's cells, so that the room goes on meanwhile.
async fn study<T: Send + 'static>(
    instance: &Arc<Instance>,
    address: Address,
    InRoom(room): InRoom,
    wanted: Extract,
    cost: Duration,
    job: impl FnOnce(&Specimen) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let area = wanted.area.as_deref().map(parse_area).transpose()?;
    let cells = room.read(|replica| replica.population().try_into().unwrap_or(u32::MAX)).await?;
    spend(instance, address, cost + COST_PER_CELL * cells / if area.is_some() { 20 } else { 1 }).await?;
    let turn = instance.studies.clone().acquire_owned().await;
    let whole = room.read(move |replica| {
        let name = replica.timeline.settings.title.as_ref().map(|title| title.as_str().into());
        let universe = replica
            .look_at(wanted.generation.map(|it| it.0.max(0) as u64), |board| board.engine().snapshot());
        if let Some(Whole(asked)) = wanted.generation
            && i64::try_from(universe.generation()) != Ok(asked)
        {
            return Err(Refusal::invalid(format_args!(
                "the room does not have generation {asked}; the nearest that it has is {}",
                universe.generation()
            )));
        }
        Ok(Document { universe, notes: Notes { name, ..Notes::default() } })
    });
    let memory = Memory::new(instance.config.room_memory.saturating_mul(HARD_LIMIT));
    let specimen = Specimen { whole: whole.await??, area, memory };
    blocking(move || (job(&specimen), turn).0).await
}

fn parse_area(text: &str) -> Result<Rect, Refusal> {
    let edges: Option<Vec<_>> = text.split(',').map(|edge| edge.trim().parse().ok().map(Whole)).collect();
    match edges.as_deref() {
        Some(&[left, top, right, bottom]) => Area { left, top, right, bottom }.checked(),
        _ => Err(Refusal::invalid("an area is left,top,right,bottom")),
    }
}
