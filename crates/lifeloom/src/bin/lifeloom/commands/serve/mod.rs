//! `lifeloom serve`, `clock` and `owner-link`: the shared board.

mod process;
mod world;

use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use clap::{Args, value_parser};
use lifeloom::{Document, Memory};
use lifeloom_server::limits::BOARD_SIDE;
use lifeloom_server::store::RoomId;
use lifeloom_server::{Config, Server, StartError, Tokens, clock};
use tokio::net::TcpListener;

use self::world::{RedisOptions, WorldOptions};
use crate::failure::Failure;
use crate::input::Input;
use crate::rule_options::Folders;
use crate::values;

const LOCAL_HOST: &str = "127.0.0.1";

#[derive(Args)]
pub struct Serve {
    /// A pattern to open in a new room: a file, a name from the catalogue, an apgcode, or RLE text
    input: Option<String>,
    /// Open it in the browser, as its owner
    #[arg(long)]
    open: bool,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = LOCAL_HOST)]
    host: String,
    /// The port to listen on
    #[arg(long, env = "PORT", default_value_t = 5000)]
    port: u16,
    /// The width of the room `main` [default: as it is stored, or 40]
    #[arg(long, env = "WIDTH", value_parser = value_parser!(u32).range(1..=BOARD_SIDE.into()))]
    width: Option<u32>,
    /// The height of the room `main` [default: as it is stored, or 20]
    #[arg(long, env = "HEIGHT", value_parser = value_parser!(u32).range(1..=BOARD_SIDE.into()))]
    height: Option<u32>,
    /// Leave the ticking to `lifeloom clock`
    #[arg(long)]
    no_clock: bool,
    /// How many proxies stand before this server and add to X-Forwarded-For
    #[arg(long, env = "PROXIES", value_name = "N", default_value_t = 0)]
    proxies: usize,

    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
struct Limits {
    /// New guests from one address in ten minutes
    #[arg(long, env = "MAX_GUESTS", value_name = "N", default_value_t = Config::default().max_guests, value_parser = value_parser!(u32).range(1..))]
    max_guests: u32,
    /// Open sockets from one address
    #[arg(long, env = "MAX_SOCKETS", value_name = "N", default_value_t = Config::default().max_sockets)]
    max_sockets: usize,
    /// Rooms in the world
    #[arg(long, env = "MAX_ROOMS", value_name = "N", default_value_t = Config::default().max_rooms)]
    max_rooms: u32,
    /// Memory for the present generation of one room [default: 32M]
    #[arg(long, env = "ROOM_MEMORY", value_name = "SIZE", value_parser = values::memory)]
    room_memory: Option<Memory>,
    /// The same for all rooms together [default: 256M]
    #[arg(long, env = "ALL_ROOMS_MEMORY", value_name = "SIZE", value_parser = values::memory)]
    all_rooms_memory: Option<Memory>,
    /// The percentage of a core that one room can take [default: 40]
    #[arg(long, env = "ROOM_CPU", value_name = "PERCENT", value_parser = value_parser!(u32).range(1..=100))]
    room_cpu: Option<u32>,
}

impl Serve {
    pub fn execute(self) -> Result<(), Failure> {
        let config = self.config()?;
        let load =
            |input: &String| Input::named(input, self.folders.clone()).load(Memory::new(config.room_memory));
        let document = self.input.as_ref().map(load).transpose()?;
        process::run(async |stop| {
            let listener = TcpListener::bind((self.host.as_str(), self.port)).await.map_err(|error| {
                let problem = format!("cannot listen on {}:{}: {error}", self.host, self.port);
                Failure::new(problem, "choose another --port or --host")
            })?;
            let server = Server::new(config, self.world.store().await?).await?;
            let room = match document.zip(self.input.as_deref()) {
                Some(((Document { universe, notes }, _), input)) => {
                    let file = Path::new(input).file_name().unwrap_or_default().to_string_lossy();
                    Some(server.open(universe, notes.name.as_deref().unwrap_or(&file)).await?)
                }
                None => None,
            };
            self.announce(listener.local_addr()?, server.tokens(), room)?;
            server.serve(listener, stop).await;
            Ok(())
        })
    }

    fn config(&self) -> Result<Config, Failure> {
        let (Limits { max_guests, max_sockets, max_rooms, room_cpu, .. }, usual) =
            (self.limits, Config::default());
        // Whoever opens a file for this machine alone shares it with no stranger.
        let is_private = self.input.is_some() && self.host == LOCAL_HOST && self.proxies == 0;
        let own_memory = crate::engine_options::free_memory() / 16;
        let usual = match is_private {
            true => Config {
                room_memory: own_memory.max(usual.room_memory),
                memory: (4 * own_memory).max(usual.memory),
                room_cpu: 100,
                ..usual
            },
            false => usual,
        };
        Ok(Config {
            rule_folders: self.folders.beside(None),
            prefix: self.world.redis.prefix.clone(),
            secret: self.world.secret()?,
            width: self.width,
            height: self.height,
            clock: !self.no_clock,
            proxies: self.proxies,
            max_guests,
            max_sockets,
            max_rooms,
            room_memory: self.limits.room_memory.map_or(usual.room_memory, Memory::bytes),
            memory: self.limits.all_rooms_memory.map_or(usual.memory, Memory::bytes),
            room_cpu: room_cpu.unwrap_or(usual.room_cpu),
        })
    }

    /// The owner's link is a key, so it goes only to a person at a terminal, or to the browser that was asked for.
    fn announce(&self, address: SocketAddr, tokens: &Tokens, opened: Option<RoomId>) -> io::Result<()> {
        tracing::info!(%address, store = self.world.description(), clock = !self.no_clock, "listening");
        let host = if address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address.ip() };
        let (origin, mut output) =
            (format!("http://{}", SocketAddr::new(host, address.port())), io::stdout());
        let link = tokens.owner_link(&origin, opened.as_ref().unwrap_or(&RoomId::main()));
        if output.is_terminal() {
            writeln!(
                output,
                "\nPlay at {} and stop with Ctrl-C.",
                link.split('#').next().unwrap_or(&origin)
            )?;
            writeln!(
                output,
                "To pause, rewind or clear the board, open this link within a day, and keep it to yourself:"
            )?;
            writeln!(output, "{link}\n")?;
        } else if let Some(room) = opened {
            tracing::info!("to own the new room, use --open, or `lifeloom owner-link --room ID`");
            writeln!(output, "{origin}/rooms/{room}")?;
        }
        if self.open
            && let Err(cause) = open::that_detached(&link)
        {
            // The whole error would repeat the link.
            tracing::warn!(cause = %cause.kind(), "cannot start a browser; open the link yourself");
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Clock {
    #[command(flatten)]
    redis: RedisOptions,
}

impl Clock {
    pub fn execute(self) -> Result<(), Failure> {
        process::run(async |stop| {
            let store = self.redis.store().await?.ok_or_else(|| {
                Failure::new(
                    "a clock on its own needs Redis",
                    "set REDIS_URL, or let `lifeloom serve` run its own clock",
                )
            })?;
            tracing::info!(prefix = self.redis.prefix, "ticking");
            tokio::select! {
                () = stop => tracing::info!("stopped"),
                never = clock::run(Arc::new(store)) => never,
            }
            Ok(())
        })
    }
}

#[derive(Args)]
pub struct OwnerLink {
    /// Where players reach the server
    #[arg(default_value = "http://127.0.0.1:5000")]
    url: String,
    /// The room to own
    #[arg(long, value_name = "ID", default_value = "main")]
    room: RoomId,
    #[command(flatten)]
    world: WorldOptions,
}

impl OwnerLink {
    pub fn execute(self) -> Result<(), Failure> {
        process::run(async |_| {
            Ok(writeln!(io::stdout(), "{}", self.world.tokens().await?.owner_link(&self.url, &self.room))?)
        })
    }
}

impl From<StartError> for Failure {
    fn from(error: StartError) -> Self {
        match error {
            StartError::Store(error) => error.into(),
            StartError::WouldLoseCells { stored: (width, height), .. } => Self::new(
                error,
                format!("start with WIDTH={width} HEIGHT={height}, erase those cells, and then resize"),
            ),
            StartError::Unreadable(_) => {
                Self::new(error, "nothing was changed; check the release and the store")
            }
        }
    }
}
