//! Restarts, failovers, other worlds, other versions, passwords and TLS.

use std::time::{Duration, Instant};

use lifeloom_server::store::{Embedded, NewRoom, Redis, Store, StoreError};

use crate::servers::{PATIENCE, Server, free_port};
use crate::suite::{ROOM, bodies, edit, make};

/// Repeats a request for as long as the store is away, as a client does.
async fn retried<T>(request: impl AsyncFn() -> Result<T, StoreError>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match request().await {
            Err(StoreError::Unavailable(_)) if Instant::now() < deadline => {
                tokio::time::sleep(Duration::from_millis(50)).await
            }
            result => return result.unwrap(),
        }
    }
}

/// Every edit that was acknowledged before or after `disaster` is there once, and news comes again.
pub async fn edits_survive(store: &dyn Store, disaster: impl FnOnce()) {
    let (room, start) = make(store, "main", ROOM).await;
    let ids: Vec<_> = (0..60).map(|number| number.to_string()).collect();
    for id in &ids[..30] {
        retried(async || store.append(&room, edit(id, start)).await).await;
    }
    disaster();
    // The client never heard of its last few, and sends them again.
    for id in &ids[25..] {
        retried(async || store.append(&room, edit(id, start)).await).await;
    }
    assert_eq!(retried(async || bodies(store, &room, start).await).await, ids);
    retried(async || store.ping().await).await;

    let (mut news, deadline) = (store.news(), Instant::now() + PATIENCE);
    for number in 100.. {
        retried(async || store.append(&room, edit(&number.to_string(), start)).await).await;
        if tokio::time::timeout(Duration::from_millis(200), news.recv()).await.is_ok() {
            break;
        }
        assert!(Instant::now() < deadline, "the subscription was not renewed");
    }
}

#[tokio::test]
async fn redb_keeps_a_world_for_the_next_process_and_from_a_second_one() {
    let folder = tempfile::tempdir().unwrap();
    let store = Embedded::open(folder.path()).unwrap();
    let (room, start) = make(&store, "main", ROOM).await;
    let first = store.append(&room, edit("1", start)).await.unwrap();
    assert!(matches!(Embedded::open(folder.path()), Err(StoreError::Unavailable(_))));
    drop(store);

    let store = Embedded::open(folder.path()).unwrap();
    assert_eq!(store.append(&room, edit("1", start)).await.unwrap(), first);
    assert_eq!(bodies(&store, &room, start).await.unwrap(), ["1"]);
}

#[test]
fn redb_of_a_later_version_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let database = redb::Database::create(folder.path().join("world.redb")).unwrap();
    let (transaction, world) =
        (database.begin_write().unwrap(), redb::TableDefinition::<&str, &[u8]>::new("world"));
    transaction.open_table(world).unwrap().insert("version", [2, 0, 0, 0].as_slice()).unwrap();
    transaction.commit().unwrap();
    drop(database);
    let before = std::fs::read(folder.path().join("world.redb")).unwrap();
    assert_eq!(Embedded::open(folder.path()).err(), Some(StoreError::Version(2)));
    assert!(std::fs::read(folder.path().join("world.redb")).unwrap() == before);
}

#[tokio::test]
#[ignore = "needs redis-server; scripts/test installs it and runs this"]
async fn redis_is_an_error_while_it_is_away_and_resumes_by_itself() {
    let mut server = Server::start(&["--appendonly", "yes", "--appendfsync", "always"]);
    let store = Redis::open(&server.url(), "test").await.unwrap();
    edits_survive(&store, || {
        server.kill();
        server.revive();
    })
    .await;
    server.kill();
    assert!(matches!(store.ping().await, Err(StoreError::Unavailable(_))));
    assert!(matches!(Redis::open(&server.url(), "test").await, Err(StoreError::Unavailable(_))));
    server.revive();
    retried(async || store.ping().await).await;
}

#[tokio::test]
#[ignore = "needs redis-server; scripts/test installs it and runs this"]
async fn prefixes_stay_apart_and_have_their_own_versions() {
    let server = Server::start(&[]);
    let (one, other) =
        (Redis::open(&server.url(), "a").await.unwrap(), Redis::open(&server.url(), "a/main").await.unwrap());
    let ((room, start), (_, other_start)) =
        (make(&one, "main", ROOM).await, make(&other, "main", ROOM).await);
    one.append(&room, edit("1", start)).await.unwrap();
    assert_eq!(other.read(&room, other_start).await.unwrap(), []);
    assert_ne!(one.secret(b"one").await.unwrap(), other.secret(b"other").await.unwrap());

    server.ask(&["hset", "lifeloom:{a}:world", "version", "2"]);
    assert_eq!(Redis::open(&server.url(), "a").await.err(), Some(StoreError::Version(2)));
    assert!(matches!(Redis::open(&server.url(), "a}").await, Err(StoreError::Setting(_))));
}

#[tokio::test]
#[ignore = "needs redis-server; scripts/test installs it and runs this"]
async fn a_room_and_all_its_keys_expire_unless_it_is_visited() {
    let (server, day) = (Server::start(&[]), Duration::from_secs(86_400));
    let store = Redis::open(&server.url(), "test").await.unwrap();
    let (room, start) = make(&store, "kept", NewRoom { lifetime: Some(day), ..ROOM }).await;
    store.append(&room, edit("1", start)).await.unwrap();
    let keys = server.ask(&["keys", "lifeloom:{test/kept}:*"]);
    assert!(keys.lines().count() >= 4 && keys.lines().all(|key| server.ask(&["ttl", key]) != "-1"), "{keys}");
    server.ask(&["expire", "lifeloom:{test/kept}:head", "1000"]);
    assert_eq!(store.visit(&room).await.unwrap(), Some(day));
    assert!(server.ask(&["ttl", "lifeloom:{test/kept}:head"]).parse::<u64>().unwrap() > 80_000);

    let brief = "brief".parse().unwrap();
    store.create(&brief, NewRoom { lifetime: Some(Duration::from_millis(1)), ..ROOM }).await.unwrap();
    tokio::time::sleep(Duration::from_millis(20)).await;
    assert_eq!(store.load(&brief).await, Err(StoreError::NoSuchRoom));
    make(&store, "in-its-place", NewRoom { room_limit: 2, ..ROOM }).await;
}

#[tokio::test]
#[ignore = "needs redis-server; scripts/test installs it and runs this"]
async fn passwords_and_certificates_are_checked() {
    let (folder, signed) =
        (tempfile::tempdir().unwrap(), rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
    let [certificate, key] =
        [("cert.pem", signed.cert.pem()), ("key.pem", signed.signing_key.serialize_pem())].map(
            |(name, pem)| {
                std::fs::write(folder.path().join(name), pem).unwrap();
                folder.path().join(name).display().to_string()
            },
        );
    let port = free_port().to_string();
    let options = ["--requirepass", "sesame", "--tls-auth-clients", "no", "--tls-port", &port];
    let _server =
        Server::start(&[&options[..], &["--tls-cert-file", &certificate, "--tls-key-file", &key]].concat());

    let accepted = format!("rediss://:sesame@127.0.0.1:{port}/#insecure");
    retried(async || Redis::open(&accepted, "test").await).await.ping().await.unwrap();
    for url in [
        accepted.replace("#insecure", ""),
        accepted.replace("sesame", "sesamo"),
        accepted.replace("rediss", "redos"),
    ] {
        let refusal = Redis::open(&url, "test").await.err().unwrap().to_string();
        assert!(!refusal.contains("sesam"), "{refusal}");
    }
}
