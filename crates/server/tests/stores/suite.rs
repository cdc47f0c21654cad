//! What every store promises.

use std::time::Duration;

use lifeloom_server::store::{
    Append, MAX_LEAD, NewRoom, News, Position, Quota, READ_LIMIT, RoomId, Schedule, Store, StoreError, Tick,
};

use crate::servers::PATIENCE;

const HOUR: Duration = Duration::from_secs(3600);
const ALWAYS_DUE: Schedule = Schedule::Every(Duration::ZERO);
pub const ROOM: NewRoom = NewRoom {
    is_temporary: false,
    snapshot: b"start",
    schedule: Schedule::Paused,
    always_runs: true,
    lifetime: None,
    room_limit: 100,
};

/// An edit whose id is also its body.
pub fn edit(id: &str, basis: Position) -> Append<'_> {
    Append { player: "ada", id, body: id.as_bytes(), basis, quota: Quota::FREE, schedule: None }
}

pub async fn make(store: &dyn Store, name: &str, new: NewRoom<'_>) -> (RoomId, Position) {
    let room = name.parse().unwrap();
    store.create(&room, new).await.unwrap();
    let (start, snapshot) = store.load(&room).await.unwrap();
    assert!(start.sequence == 0 && snapshot == new.snapshot);
    (room, start)
}

/// The bodies of all entries that follow a position.
pub async fn bodies(
    store: &dyn Store,
    room: &RoomId,
    mut after: Position,
) -> Result<Vec<String>, StoreError> {
    let mut bodies = Vec::new();
    loop {
        let entries = store.read(room, after).await?;
        assert!(entries.len() <= READ_LIMIT);
        let Some(last) = entries.last() else { return Ok(bodies) };
        after = last.position;
        bodies.extend(entries.into_iter().map(|entry| String::from_utf8(entry.body).unwrap()));
    }
}

pub async fn run(store: &dyn Store) {
    store.ping().await.unwrap();
    the_first_secret_stays(store).await;
    rooms_are_made_once_and_up_to_a_limit(store).await;
    the_log_keeps_its_order_and_each_edit_once(store).await;
    a_quota_refuses_new_edits_but_not_retries(store).await;
    compaction_drops_entries_but_not_their_ids(store).await;
    an_installed_snapshot_makes_every_reader_load(store).await;
    three_clocks_tick_once(store).await;
    clocks_wait_for_readers_watchers_and_the_end_of_a_pause(store).await;
    a_named_allowance_runs_out(store).await;
    changes_visits_and_gossip_are_news(store).await;
}

async fn the_first_secret_stays(store: &dyn Store) {
    assert_eq!(store.secret(b"\xff\0first").await.unwrap(), b"\xff\0first");
    assert_eq!(store.secret(b"second").await.unwrap(), b"\xff\0first");
}

async fn rooms_are_made_once_and_up_to_a_limit(store: &dyn Store) {
    let limited = NewRoom { room_limit: 2, ..ROOM };
    let ((first, start), _) =
        (make(store, "a", limited).await, make(store, "b", NewRoom { snapshot: b"", ..limited }).await);
    let third = "c".parse().unwrap();
    assert_eq!(
        store.create(&first, NewRoom { snapshot: b"other", ..limited }).await,
        Err(StoreError::Exists)
    );
    assert_eq!(store.load(&first).await.unwrap(), (start, b"start".into()));
    assert_eq!(store.create(&third, limited).await, Err(StoreError::TooManyRooms));

    assert_eq!(store.load(&third).await, Err(StoreError::NoSuchRoom));
    assert_eq!(store.read(&third, start).await, Err(StoreError::NoSuchRoom));
    assert_eq!(store.append(&third, edit("1", start)).await, Err(StoreError::NoSuchRoom));
    assert_eq!(store.visit(&third).await, Err(StoreError::NoSuchRoom));
}

async fn the_log_keeps_its_order_and_each_edit_once(store: &dyn Store) {
    let (room, start) = make(store, "log", ROOM).await;
    let ids: Vec<_> = (0..READ_LIMIT + 5).map(|number| number.to_string()).collect();
    let mut positions = Vec::new();
    for id in &ids {
        positions.push(store.append(&room, edit(id, start)).await.unwrap());
    }
    assert_eq!(
        store.append(&room, Append { body: b"changed", ..edit("7", start) }).await.unwrap(),
        positions[7]
    );
    assert_eq!(bodies(store, &room, start).await.unwrap(), ids);
    assert_eq!(store.read(&room, positions[2]).await.unwrap()[0].position, positions[3]);
    for wrong in [
        Position { token: !start.token, ..start },
        Position { sequence: 4, ..positions[2] },
        Position { sequence: 9999, ..start },
    ] {
        assert_eq!(store.read(&room, wrong).await, Err(StoreError::Stale));
    }

    // An id is the player's own, however the two are spelt.
    for (player, id) in [("bob", "7"), ("a:b", "c"), ("a", "b:c"), ("{x}", "\0")] {
        let position = store.append(&room, Append { player, ..edit(id, start) }).await.unwrap();
        assert_eq!(position.sequence, positions.len() as u64 + 1);
        positions.push(position);
    }
}

async fn a_quota_refuses_new_edits_but_not_retries(store: &dyn Store) {
    let (room, start) = make(store, "quota", ROOM).await;
    let costly = |id| Append { quota: Quota { cost: HOUR, burst: 2 * HOUR }, ..edit(id, start) };
    for id in ["1", "2", "1"] {
        store.append(&room, costly(id)).await.unwrap();
    }
    let refusal = store.append(&room, costly("3")).await;
    assert!(
        matches!(refusal, Err(StoreError::OverQuota(wait)) if wait > HOUR / 2 && wait <= HOUR),
        "{refusal:?}"
    );
    store.append(&room, Append { player: "bob", ..costly("4") }).await.unwrap();
    assert_eq!(bodies(store, &room, start).await.unwrap(), ["1", "2", "4"]);
}

async fn compaction_drops_entries_but_not_their_ids(store: &dyn Store) {
    let (room, start) = make(store, "compaction", ROOM).await;
    let (first, second) = (
        store.append(&room, edit("1", start)).await.unwrap(),
        store.append(&room, edit("2", start)).await.unwrap(),
    );
    store.append(&room, edit("3", start)).await.unwrap();
    let large: Vec<u8> = (0..1_000_003u32).map(|index| (index % 251) as u8).collect();
    for _ in 0..2 {
        store.compact(&room, second, &large).await.unwrap();
    }
    assert_eq!(store.compact(&room, first, b"older").await, Err(StoreError::Stale));
    assert!(store.load(&room).await.unwrap() == (second, large));
    assert_eq!(
        (store.read(&room, start).await, store.read(&room, first).await),
        (Err(StoreError::Stale), Err(StoreError::Stale))
    );
    assert_eq!(store.append(&room, edit("1", start)).await.unwrap(), first);
    assert_eq!(bodies(store, &room, second).await.unwrap(), ["3"]);
}

async fn an_installed_snapshot_makes_every_reader_load(store: &dyn Store) {
    let (room, start) = make(store, "install", ROOM).await;
    let head = store.append(&room, edit("1", start)).await.unwrap();
    assert_eq!(store.install(&room, start, b"would lose an edit").await, Err(StoreError::Stale));
    let installed = store.install(&room, head, b"rewound").await.unwrap();
    assert_eq!(store.read(&room, head).await, Err(StoreError::Stale));
    assert_eq!(store.load(&room).await.unwrap(), (installed, b"rewound".into()));
    assert_eq!(store.append(&room, edit("2", head)).await, Err(StoreError::Stale));
    store.append(&room, edit("2", installed)).await.unwrap();
    assert_eq!(bodies(store, &room, installed).await.unwrap(), ["2"]);
}

async fn three_clocks_tick_once(store: &dyn Store) {
    let (room, start) = make(store, "clocks", NewRoom { schedule: Schedule::Every(HOUR), ..ROOM }).await;
    let ticks: [_; 3] =
        tokio::join!(store.tick(&room, b"tick"), store.tick(&room, b"tick"), store.tick(&room, b"tick"))
            .into();
    let count = |kind: fn(&Tick) -> bool| ticks.iter().flatten().filter(|tick| kind(tick)).count();
    assert_eq!(count(|tick| matches!(tick, Tick::Added(wait) if *wait > HOUR / 2)), 1);
    assert_eq!(count(|tick| matches!(tick, Tick::NotDue(wait) if *wait > HOUR / 2)), 2);
    assert_eq!(bodies(store, &room, start).await.unwrap(), ["tick"]);
}

async fn clocks_wait_for_readers_watchers_and_the_end_of_a_pause(store: &dyn Store) {
    let (room, start) =
        make(store, "idle", NewRoom { schedule: ALWAYS_DUE, always_runs: false, ..ROOM }).await;
    let ticks_until_idle = async || {
        let mut added = 0;
        while added <= MAX_LEAD {
            store.visit(&room).await.unwrap();
            match store.tick(&room, b"tick").await.unwrap() {
                Tick::Added(_) => added += 1,
                Tick::NotDue(_) => {}
                Tick::Idle => break,
            }
        }
        added
    };
    assert_eq!(store.tick(&room, b"tick").await, Ok(Tick::Idle));
    assert_eq!(ticks_until_idle().await, MAX_LEAD);
    store.append(&room, Append { schedule: Some(Schedule::Paused), ..edit("pause", start) }).await.unwrap();
    bodies(store, &room, start).await.unwrap();
    assert_eq!(ticks_until_idle().await, 0);
    store.append(&room, Append { schedule: Some(ALWAYS_DUE), ..edit("go", start) }).await.unwrap();
    assert_eq!(ticks_until_idle().await, MAX_LEAD - 1);
}

async fn a_named_allowance_runs_out(store: &dyn Store) {
    let quota = Quota { cost: HOUR, burst: 2 * HOUR };
    for name in ["::1", "::1", "other"] {
        store.spend(name, quota).await.unwrap();
    }
    assert!(matches!(store.spend("::1", quota).await, Err(StoreError::OverQuota(_))));
}

async fn changes_visits_and_gossip_are_news(store: &dyn Store) {
    let ((room, start), mut news) = (make(store, "news", ROOM).await, store.news());
    let mut hear = async |gossip: Option<&'static [u8]>| {
        let expected = Some(News { room: room.clone(), gossip: gossip.map(Into::into) });
        tokio::time::timeout(PATIENCE, async { while news.recv().await.ok() != expected {} }).await.unwrap();
    };
    store.append(&room, edit("1", start)).await.unwrap();
    hear(None).await;
    store.visit(&room).await.unwrap();
    hear(None).await;
    store.gossip(&room, b"a \xff").await.unwrap();
    hear(Some(b"a \xff")).await;
}
