//! Socket.IO. A socket is one player in one room, which it names when it connects.

use std::future::ready;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use socketioxide::extract::{AckSender, Extension, HttpExtension, SocketRef, TryData};
use socketioxide::handler::ConnectHandler;
use socketioxide::layer::SocketIoLayer;
use socketioxide::{ParserConfig, SocketIo};

use crate::http::Address;
use crate::instance::Instance;
use crate::limits::MESSAGE_BYTES;
use crate::protocol::{Join, Pointer};
use crate::refusal::Refusal;
use crate::room::{Room, dismiss};
use crate::store::{Allowance, Quota, RoomId};
use crate::tokens::Bearer;

/// A socket that sends more than 200 messages a second, for longer than it has saved up, is closed.
const MESSAGES: Quota = Quota { cost: Duration::from_millis(5), burst: Duration::from_secs(5) };
/// How long a connection may stay without joining a room.
const JOIN_TIMEOUT: Duration = Duration::from_secs(20);
const RECEIPT_TIMEOUT: Duration = Duration::from_secs(60);

struct Session {
    instance: Arc<Instance>,
    room: Arc<Room>,
    bearer: Bearer,
    address: IpAddr,
    messages: Mutex<Allowance>,
}

pub(crate) fn layer(instance: Arc<Instance>) -> (SocketIoLayer, SocketIo) {
    let (layer, io) = SocketIo::builder()
        .max_payload(MESSAGE_BYTES as u64)
        .ws_max_message_size(MESSAGE_BYTES)
        .ws_max_frame_size(MESSAGE_BYTES)
        // No message to the server is binary.
        .with_parser(ParserConfig::common().max_incoming_binaries(0))
        .connect_timeout(JOIN_TIMEOUT)
        .ack_timeout(RECEIPT_TIMEOUT)
        .build_layer();
    let admit = move |socket: SocketRef,
                      HttpExtension(Address(address)): HttpExtension<Address>,
                      TryData(join): TryData<Join>| {
        let instance = instance.clone();
        async move {
            let join =
                join.map_err(|_| Refusal::new(StatusCode::UNAUTHORIZED, "connect with auth: {token, room}"));
            let session = async { Session::open(&instance, join?, address).await };
            listen(&socket, session.await.inspect_err(|refusal| instance.metrics.count(refusal))?);
            Ok::<(), Refusal>(())
        }
    };
    let seat = async |socket: SocketRef, Extension(session): Extension<Arc<Session>>| {
        session.room.seat(&socket, &session.bearer);
    };
    io.ns("/", seat.with(admit));
    (layer, io)
}

/// This is done before the client hears that it is connected, so that its first messages are not lost.
fn listen(socket: &SocketRef, session: Session) {
    socket.extensions.insert(Arc::new(session));
    on(socket, "edit", |session, _, edit| async move { session.room.edit(&session.bearer, edit).await });
    on(socket, "act", |session, _, act| async move { session.room.act(&session.bearer, act).await });
    on(socket, "view", |session, socket, view| ready(session.room.set_view(&socket, &session.bearer, &view)));
    on(socket, "cursor", |session, socket, pointer: Pointer| {
        session.room.point(socket.id, &pointer);
        ready(Ok(()))
    });
    socket.on_disconnect(async |socket: SocketRef, Extension(session): Extension<Arc<Session>>| {
        session.room.unseat(socket.id);
        socket.extensions.remove::<Arc<Session>>();
    });
}

/// Handles an event. If the client asks for an answer, it gets the result or a `Problem`.
fn on<T, R, F>(socket: &SocketRef, event: &'static str, handle: fn(Arc<Session>, SocketRef, T) -> F)
where
    T: DeserializeOwned + Send + Sync + 'static,
    R: Serialize + Send + 'static,
    F: Future<Output = Result<R, Refusal>> + Send + 'static,
{
    let handler = move |socket: SocketRef,
                        Extension(session): Extension<Arc<Session>>,
                        TryData(data): TryData<T>,
                        ack: AckSender| async move {
        let spent = session.messages.lock().expect("nothing panics with it").spend(MESSAGES);
        if let Err(wait) = spent {
            return dismiss(socket, &Refusal::too_many("messages", wait));
        }
        let result = match data {
            Ok(data) => handle(session.clone(), socket, data).await,
            Err(error) => Err(Refusal::invalid(error)),
        };
        // A client that misses its answer sends the same request again.
        let _ = match result {
            Ok(answer) => ack.send(&answer),
            Err(refusal) => {
                session.instance.metrics.count(&refusal);
                ack.send(&refusal.problem())
            }
        };
    };
    socket.on(event, handler);
}

impl Session {
    async fn open(instance: &Arc<Instance>, join: Join, address: IpAddr) -> Result<Self, Refusal> {
        let bearer = instance.tokens.bearer(&join.token)?;
        let room = instance.room(join.room.as_deref().unwrap_or(RoomId::main().as_str())).await?;
        room.admit(bearer.player.clone()).await?;

        let mut sockets = instance.sockets.lock().expect("nothing panics with it");
        let open = sockets.entry(address).or_default();
        if *open >= instance.config.max_sockets {
            return Err(Refusal::too_many("sockets from your address", JOIN_TIMEOUT));
        }
        *open += 1;
        instance.metrics.sockets.inc();
        Ok(Self { instance: instance.clone(), room, bearer, address, messages: Mutex::default() })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let mut sockets = self.instance.sockets.lock().expect("nothing panics with it");
        if let Some(open @ 2..) = sockets.remove(&self.address) {
            sockets.insert(self.address, open - 1);
        }
        self.instance.metrics.sockets.dec();
    }
}
