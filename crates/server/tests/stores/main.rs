//! One suite for every store, and then what each has to survive. The Redis servers are real ones on loopback.

mod servers;
mod suite;
mod survival;

use lifeloom_server::store::{Embedded, Redis};
use servers::{Cluster, Server};

#[tokio::test]
async fn the_suite_passes_on_redb() {
    let folder = tempfile::tempdir().unwrap();
    suite::run(&Embedded::open(folder.path()).unwrap()).await;
}

#[tokio::test]
#[ignore = "needs redis-server; scripts/test installs it and runs this"]
async fn the_suite_passes_on_redis() {
    let server = Server::start(&[]);
    suite::run(&Redis::open(&server.url(), "test").await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs redis-server; scripts/test installs it and runs this"]
async fn the_suite_passes_on_a_cluster_before_and_after_a_failover() {
    let mut cluster = Cluster::start();
    suite::run(&Redis::open(&cluster.url(), "before").await.unwrap()).await;

    let store = Redis::open(&cluster.url(), "during").await.unwrap();
    survival::edits_survive(&store, || cluster.kill_master_of("lifeloom:{during/main}:head")).await;
    suite::run(&Redis::open(&cluster.url(), "after").await.unwrap()).await;
}
