//! A connection to one Redis server or to a cluster, which mends itself.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use redis::aio::{AsyncPushSender, ConnectionManager, ConnectionManagerConfig};
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::{
    Client, Cmd, ConnectionInfo, FromRedisValue, IntoConnectionInfo, Pipeline, ProtocolVersion, RedisResult,
    Value,
};

use crate::store::StoreError;

/// Past this, a request counts as failed, whatever is being retried underneath.
const TIMEOUT: Duration = Duration::from_secs(3);
/// How long a replica may take to confirm a write.
const REPLICA_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
enum Connection {
    Single(ConnectionManager),
    Cluster(ClusterConnection),
}

pub(super) struct Link {
    connection: Connection,
    /// Whether the last server that was written to had replicas.
    expects_replicas: AtomicBool,
}

impl Link {
    /// Connects, and finds out from the server whether it is part of a cluster.
    pub async fn open(url: &str, pushes: impl AsyncPushSender) -> Result<Self, StoreError> {
        // The parser's own message could repeat the password.
        let wrong_url =
            StoreError::Setting("a Redis URL looks like redis://:password@host:6379, or rediss:// for TLS");
        let info: ConnectionInfo = url.into_connection_info().map_err(|_| wrong_url)?;
        // With RESP3, one connection carries both commands and subscriptions.
        let settings = info.redis_settings().clone().set_protocol(ProtocolVersion::RESP3);
        let info = info.set_redis_settings(settings);
        let connection = within_time(async {
            let client = Client::open(info.clone())?;
            let mode: String = redis::cmd("INFO")
                .arg("cluster")
                .query_async(&mut client.get_multiplexed_async_connection().await?)
                .await?;
            if mode.contains("cluster_enabled:1") {
                let cluster = ClusterClient::builder([info])
                    .push_sender(pushes)
                    .response_timeout(TIMEOUT)
                    .retries(3)
                    .max_retry_wait(200)
                    .min_retry_wait(50);
                return Ok(Connection::Cluster(cluster.build()?.get_async_connection().await?));
            }
            let config =
                ConnectionManagerConfig::new().set_push_sender(pushes).set_response_timeout(Some(TIMEOUT));
            Ok(Connection::Single(
                ConnectionManager::new_with_config(client, config.set_number_of_retries(1)).await?,
            ))
        });
        Ok(Self { connection: connection.await?, expects_replicas: AtomicBool::new(false) })
    }

    pub async fn ask<T: FromRedisValue>(&self, command: Cmd) -> Result<T, StoreError> {
        let (reply,) = self.ask_all(redis::pipe().add_command(command)).await?;
        Ok(reply)
    }

    /// Like [`Self::ask`] for a write that is safe to repeat. If the server has replicas, it returns only once
    /// one of them has the write too.
    pub async fn write<T: FromRedisValue>(&self, command: Cmd) -> Result<T, StoreError> {
        let mut waits = self.expects_replicas.load(Ordering::Relaxed);
        loop {
            // In one pipeline, so that all three speak of the same server even across a failover.
            let mut pipeline = redis::pipe();
            pipeline
                .add_command(command.clone())
                .cmd("ROLE")
                .cmd("WAIT")
                .arg(u8::from(waits))
                .arg(REPLICA_TIMEOUT.as_millis() as u64);
            let (reply, role, confirmed): (T, Vec<Value>, u32) = self.ask_all(&pipeline).await?;
            let has_replicas = matches!(role.get(2), Some(Value::Array(replicas)) if !replicas.is_empty());
            self.expects_replicas.store(has_replicas, Ordering::Relaxed);
            match (has_replicas && confirmed == 0, waits) {
                (false, _) => return Ok(reply),
                (true, true) => return Err(StoreError::unavailable("no replica confirmed the write")),
                (true, false) => waits = true,
            }
        }
    }

    /// Subscribing again does no harm, and mends a subscription that a lost connection took with it.
    pub async fn subscribe(&self, channel: &str) -> Result<(), StoreError> {
        match self.connection.clone() {
            Connection::Single(mut server) => within_time(server.subscribe(channel)).await,
            Connection::Cluster(mut cluster) => within_time(cluster.subscribe(channel)).await,
        }
    }

    /// In a cluster, the commands' keys have to share a slot.
    pub async fn ask_all<T: FromRedisValue>(&self, pipeline: &Pipeline) -> Result<T, StoreError> {
        match self.connection.clone() {
            Connection::Single(mut server) => within_time(pipeline.query_async(&mut server)).await,
            Connection::Cluster(mut cluster) => within_time(pipeline.query_async(&mut cluster)).await,
        }
    }
}

async fn within_time<T>(request: impl Future<Output = RedisResult<T>>) -> Result<T, StoreError> {
    let reply = tokio::time::timeout(TIMEOUT, request)
        .await
        .map_err(|_| StoreError::unavailable("Redis did not answer"))?;
    reply.map_err(StoreError::unavailable)
}
