//! The options that say where a world is stored, and what signs its tokens.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use lifeloom_server::store::{Embedded, Redis, Store, StoreError};
use lifeloom_server::{Config, Secret, Tokens};

use crate::failure::Failure;

#[derive(Args)]
#[command(next_help_heading = "Store")]
pub struct RedisOptions {
    /// Keep the world in Redis, or in the cluster that this node is in: redis://:password@host:6379, or rediss://
    #[arg(long, env = "REDIS_URL", value_name = "URL", hide_env_values = true)]
    redis_url: Option<String>,
    /// Take any certificate from a rediss:// server, as Heroku's needs
    #[arg(long, env = "REDIS_SELF_SIGNED", value_parser = clap::builder::BoolishValueParser::new())]
    redis_self_signed: bool,
    // Build tools often set PREFIX, so that spelling is not read.
    /// The world's name in Redis's keys and channels, so that several can share one Redis
    #[arg(long, env = "Prefix", value_name = "NAME", default_value_t = Config::default().prefix)]
    pub prefix: String,
}

#[derive(Args)]
pub struct WorldOptions {
    #[command(flatten)]
    pub redis: RedisOptions,
    /// The folder that keeps the world when there is no Redis
    #[arg(long, value_name = "DIR", default_value = "lifeloom-data")]
    data: PathBuf,
    /// At least 32 characters to sign tokens with; SECRET is read too [default: a random one, kept in the store]
    #[arg(long, env = "secret", hide_env_values = true)]
    secret: Option<String>,
}

impl RedisOptions {
    pub async fn store(&self) -> Result<Option<Redis>, Failure> {
        let Some(url) = &self.redis_url else { return Ok(None) };
        let url = if self.redis_self_signed {
            format!("{}#insecure", url.trim_end_matches("#insecure"))
        } else {
            url.clone()
        };
        let opened = Redis::open(&url, &self.prefix).await;
        opened.map(Some).map_err(|error| match error {
            StoreError::Unavailable(cause) if cause.contains("certificate") => Failure::new(
                format!("cannot trust Redis: {cause}"),
                "if it signed its own certificate and the network to it is private, pass --redis-self-signed",
            ),
            StoreError::Unavailable(cause) => Failure::new(
                format!("cannot reach Redis: {cause}"),
                "check that Redis is running, that REDIS_URL has its password, and that it starts with rediss:// for TLS",
            ),
            other => other.into(),
        })
    }
}

impl WorldOptions {
    pub async fn store(&self) -> Result<Arc<dyn Store>, Failure> {
        if let Some(redis) = self.redis.store().await? {
            return Ok(Arc::new(redis));
        }
        Ok(Arc::new(Embedded::open(&self.data).map_err(|error| match error {
            StoreError::Unavailable(cause) => Failure::new(
                format!("cannot open the world in {}: {cause}", self.data.display()),
                "a folder needs room and the right to write, and one server at a time; choose another --data, or share a world with REDIS_URL",
            ),
            other => other.into(),
        })?))
    }

    /// Which store it is, without its password.
    pub fn description(&self) -> String {
        match self.redis.redis_url {
            Some(_) => format!("Redis, prefix {}", self.redis.prefix),
            None => format!("folder {}", self.data.display()),
        }
    }

    /// It is not parsed by clap, whose message would repeat it.
    pub fn secret(&self) -> Result<Option<Secret>, Failure> {
        let text = self.secret.clone().or_else(|| Some(std::env::var_os("SECRET")?.to_string_lossy().into()));
        let help = "make one with `openssl rand -hex 32`, or leave it out to have one made";
        text.map(|text| text.parse()).transpose().map_err(|problem| Failure::new(problem, help))
    }

    /// The tokens of a world that has been served before, and may be now.
    pub async fn tokens(&self) -> Result<Tokens, Failure> {
        let secret = match self.secret()? {
            Some(secret) => Some(secret.as_bytes().into()),
            None => match self.redis.store().await? {
                Some(redis) => redis.stored_secret().await?,
                None => Embedded::stored_secret(&self.data).ok(),
            },
        };
        secret.and_then(|secret| Tokens::new(&self.redis.prefix, &secret)).ok_or_else(|| {
            let problem = format!("no secret can be read from this store ({})", self.description());
            Failure::new(
                problem,
                "give the same --data, REDIS_URL, Prefix and secret as `lifeloom serve` has",
            )
        })
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Version(_) => Self::new(error, "use the release that wrote it; nothing was changed"),
            _ => Self::new(error, "check REDIS_URL, Prefix and --data"),
        }
    }
}
