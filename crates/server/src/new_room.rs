//! Making a room: empty, with a soup, from a file or a link, or as a fork of another.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use lifeloom_core::{BigUint, Colour, Law, Memory, Pattern, Soup, Topology, Universe};
use lifeloom_formats::{RuleFolders, link};
use lifeloom_world::{Colours, Painting};

use crate::Config;
use crate::checks::is_small;
use crate::instance::{Instance, blocking};
use crate::limits::{BOARD_SIDE, ROOM_LIFETIME, TEMPORARY_LIFETIME};
use crate::protocol::{NewRoom, Player};
use crate::refusal::Refusal;
use crate::room::{Pace, Settings, Snapshot};
use crate::store::{self, Quota, RoomId};
use crate::tokens::random_id;
use crate::upload::Upload;

const ROOMS_PER_ADDRESS_AND_HOUR: u32 = 60;
const DEFAULT_SPEED: f64 = 10.0;
/// The side of the soup on a board that is too large to fill.
const SOUP_SIDE: i64 = 128;

/// Makes a room that `owner` owns, under a name that no one can guess.
pub(crate) async fn create(
    instance: &Arc<Instance>,
    owner: Player,
    address: IpAddr,
    request: NewRoom,
    file: Option<Upload>,
) -> Result<RoomId, Refusal> {
    let _in_flight = instance.begin_write()?;
    let pace = Pace::new(request.speed.unwrap_or(DEFAULT_SPEED), request.paused.unwrap_or_default())?;
    if [file.is_some(), request.link.is_some(), request.fork.is_some(), request.soup.is_some()]
        .iter()
        .filter(|&&is| is)
        .count()
        > 1
    {
        return Err(Refusal::invalid(
            "a room starts from a file, a link, a fork or a soup, and only one of those",
        ));
    }
    if request.soup.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
        return Err(Refusal::invalid("a soup's share is from 0 to 1"));
    }
    let linked = request.link.as_deref().map(link::decode).transpose().map_err(Refusal::invalid)?;
    let (is_temporary, file) =
        (linked.is_some(), file.or(linked.map(|rle| Upload(vec![("the link".into(), rle.into())]))));
    let quota = Quota::per(ROOMS_PER_ADDRESS_AND_HOUR, Duration::from_secs(3600));
    instance.store.spend(&format!("rooms:{address}"), quota).await.map_err(Refusal::counting("new rooms"))?;

    // Finding a rule may mean compiling its table.
    let (rule, folders) = (request.rule, instance.config.rule_folders.clone());
    let (painting, pace) = match &request.fork {
        Some(source) => {
            let source = instance.room(source).await?.read(|replica| replica.timeline.snapshot()).await?;
            let speed = request.speed.unwrap_or(source.settings.pace.speed);
            (blocking(move || under_rule(source.painting, rule, &folders)).await?, Pace { speed, ..pace })
        }
        None if let Some(file) = file => {
            let config = instance.config.clone();
            (
                blocking(move || from_file(file.read(rule, &config)?.universe, &config, owner.colour.0))
                    .await?,
                pace,
            )
        }
        None => {
            let law = blocking(move || check_board(folders.law(rule.as_deref().unwrap_or("Life"))?)).await?;
            (blocking(move || fresh(law, request.soup, owner.colour.0)).await, pace)
        }
    };
    let settings = Settings::new(request.title, pace, vec![owner.id]);
    store_room(instance, Snapshot { painting, settings }, is_temporary).await
}

/// Makes a paused room that has no owner yet.
pub(crate) async fn for_operator(
    instance: &Instance,
    universe: Universe,
    title: &str,
) -> Result<RoomId, Refusal> {
    let title = title.chars().take(crate::limits::NAME_CHARACTERS).collect::<String>().try_into().ok();
    let painting = from_file(universe, &instance.config, crate::players::PALETTE[7])?;
    let settings = Settings::new(title, Pace::new(DEFAULT_SPEED, true)?, Vec::new());
    store_room(instance, Snapshot { painting, settings }, false).await
}

async fn store_room(instance: &Instance, snapshot: Snapshot, is_temporary: bool) -> Result<RoomId, Refusal> {
    let (id, schedule) = (random_id::<12>().parse().expect("it is plain"), snapshot.settings.pace.schedule());
    let snapshot = &blocking(move || snapshot.encode()).await;
    let (lifetime, room_limit) =
        (Some(if is_temporary { TEMPORARY_LIFETIME } else { ROOM_LIFETIME }), instance.config.max_rooms);
    let new = store::NewRoom { snapshot, schedule, always_runs: false, lifetime, is_temporary, room_limit };
    instance.store.create(&id, new).await?;
    tracing::info!(room = id.for_log(), "made a room");
    Ok(id)
}

fn from_file(universe: Universe, config: &Config, colour: Colour) -> Result<Painting, Refusal> {
    check_board(universe.law().clone())?;
    // A few bytes of macrocell can fill a large board, which only the grids run.
    let settings = lifeloom_engines::Settings {
        memory: Memory::new(config.room_memory.saturating_mul(4)),
        ..Default::default()
    };
    settings.start(&universe).map_err(Refusal::invalid)?;
    Ok(Painting::plain(universe, colour))
}

fn check_board(law: Law) -> Result<Law, Refusal> {
    match law.topology.width().max(law.topology.height()) > Some(BOARD_SIDE.into()) {
        true => {
            Err(Refusal::invalid(format_args!("a board has up to {BOARD_SIDE} cells a side, or is infinite")))
        }
        false => Ok(law),
    }
}

fn under_rule(painting: Painting, rule: Option<String>, folders: &RuleFolders) -> Result<Painting, Refusal> {
    let (old, Some(text)) = (&painting.universe, rule) else { return Ok(painting) };
    let law = check_board(folders.law_after(&text, &old.law().rule)?)?;
    let colours = painting.colours.filter(|_| Colours::suit(&law.rule));
    let universe =
        old.forced_under(law).map_err(|error| Refusal::invalid(format!("{error}; choose a larger board")))?;
    Ok(Painting { universe, colours })
}

fn fresh(law: Law, soup: Option<f64>, colour: Colour) -> Painting {
    let pattern = soup.map_or_else(Pattern::default, |density| soup_on(law.topology, density));
    Painting::plain(Universe::new(pattern, law, BigUint::ZERO).expect("the soup is on the board"), colour)
}

fn soup_on(board: Topology, density: f64) -> Pattern {
    let most = if is_small(board) { i64::MAX } else { SOUP_SIDE };
    let [width, height] = [board.area().width(), board.area().height()].map(|side| side.min(most));
    let soup = Soup { width: width as u32, height: height as u32, density, seed: fastrand::u64(..) };
    let corner = lifeloom_core::Point::new(-(width / 2), -(height / 2));
    soup.pattern(Memory::UNLIMITED).expect("there is no limit").shifted(&corner)
}
