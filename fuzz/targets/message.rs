//! Any message or query gets an answer from a real server on loopback, and leaves the room readable.
//!
//! Random bytes are hardly ever JSON, so an input picks a form, and the values for its holes.

#![no_main]

use std::net::TcpStream;
use std::sync::{Arc, LazyLock, Mutex};

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use lifeloom::server::store::Embedded;
use lifeloom::server::{Config, Server};
use serde_json::{Value, json};
use tungstenite::WebSocket;

/// `#` is a number, `@` any text or number, and `%` a fresh id.
const FORMS: [&str; 19] = [
    r#""edit",{"id":%,"alive":[[#,#],[#,#],[#,#]],"dead":[[#,#]],"state":#}"#,
    r#""edit",{"id":@,"undo":#}"#,
    r#""edit",{"id":%,"selection":{"area":{"left":#,"top":#,"right":#,"bottom":#},"deed":"move","to":[#,#],"turns":#}}"#,
    r#""edit",{"id":%,"selection":{"area":{"left":#,"top":#,"right":#,"bottom":#},"deed":"fill","share":@}}"#,
    r#""edit",{"id":%,"selection":{"area":{"left":#,"top":#,"right":#,"bottom":#},"deed":@}}"#,
    r#""act",{"id":%,"action":@,"generation":@,"speed":@,"player":@,"key":@}"#,
    r#""act",{"id":%,"action":"rule","rule":@}"#,
    r#""act",{"id":%,"action":"step"}"#,
    r#""act",{"id":%,"action":"rewind","generation":#}"#,
    r#""act",{"id":%,"action":"shut_out","player":{"id":@,"name":@,"colour":@}}"#,
    r#""view",{"left":#,"top":#,"width":#,"height":#,"shrink":#,"generation":#}"#,
    r#""view",{"left":#,"top":#,"width":64,"height":64,"shrink":#}"#,
    r#""cursor",{"at":[@,@],"from":[#,#]}"#,
    r#""edit",@"#,
    "forecast?area=#,#,#,#&generation=#",
    "trace?area=#,#,#,#&steps=#",
    "pattern?area=#,#,#,#&format=svg",
    "pattern?generation=#&format=cells",
    "link?area=#,#,#,#",
];
const NUMBERS: [i64; 12] =
    [0, 1, 32, 48, 256, 2048, 4096, 1 << 31, 1 << 32, 10i64.pow(17), 10i64.pow(18), i64::MAX];
const RULES: [&str; 8] = [
    "Life",
    "Life:K9*,8",
    "B01/S2:S7",
    "345/2/4:P0,5",
    "LifeHistory:T9+1,4",
    "WireWorld",
    "B2/S34H:C6,6",
    "R2,C3,M0,S2..5,B3..4,NN",
];
const WORDS: [&str; 11] =
    ["pause", "clear", "clear_outside", "speed", "let_in", "claim", "rewind", "#00ff00", "2^9", "1e400", "a"];
/// Fewer than a player's or an address's quota allows at once.
const MESSAGES_IN_A_SESSION: u32 = 90;

static PORT: LazyLock<u16> = LazyLock::new(|| {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    listener.set_nonblocking(true).unwrap();
    std::thread::spawn(|| {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let folder = tempfile::tempdir().unwrap();
            let config = Config { proxies: 1, clock: false, room_memory: 1 << 20, ..Config::default() };
            let server = Server::new(config, Arc::new(Embedded::open(folder.path()).unwrap())).await.unwrap();
            server
                .serve(tokio::net::TcpListener::from_std(listener).unwrap(), std::future::pending::<()>())
                .await
        })
    });
    port
});

/// A guest from an address of its own, in a room that it owns.
struct Session {
    socket: WebSocket<TcpStream>,
    room: String,
    number: u32,
    sent: u32,
}

fn request(session: u32, method: &str, path: &str, token: &str, body: Value) -> (u16, Value) {
    static AGENT: LazyLock<ureq::Agent> = LazyLock::new(|| {
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
    });
    let request = ureq::http::Request::builder()
        .method(method)
        .uri(format!("http://127.0.0.1:{}/api/{path}", *PORT))
        .header("x-forwarded-for", std::net::Ipv4Addr::from(session).to_string())
        .header("authorization", format!("Bearer {token}"));
    let mut answer = AGENT
        .run(request.body(body.as_object().map_or(String::new(), |_| body.to_string())).unwrap())
        .unwrap();
    let body = answer.body_mut().with_config().limit(u64::MAX).read_to_vec().unwrap();
    (answer.status().as_u16(), serde_json::from_slice(&body).unwrap_or_default())
}

impl Session {
    fn open(number: u32) -> Self {
        let token = request(number, "POST", "players", "", json!({})).1["token"].as_str().unwrap().to_owned();
        let settings = json!({ "rule": RULES[number as usize % RULES.len()], "paused": true });
        let room = request(number, "POST", "rooms", &token, settings).1["id"].as_str().unwrap().to_owned();
        let stream = TcpStream::connect(("127.0.0.1", *PORT)).unwrap();
        stream.set_nodelay(true).unwrap();
        let socket =
            tungstenite::client("ws://127.0.0.1/socket.io/?EIO=4&transport=websocket", stream).unwrap().0;
        let mut session = Self { socket, room, number, sent: 0 };
        session.ask(&format!("40{}", json!({ "token": token, "room": session.room })), "40");
        session
    }

    fn ask(&mut self, message: &str, answer: &str) {
        self.socket.send(message.into()).unwrap();
        while !self.socket.read().unwrap().into_data().starts_with(answer.as_bytes()) {}
    }

    fn try_out(&mut self, text: &str) {
        let get =
            |path: &str| request(self.number, "GET", &format!("rooms/{}{path}", self.room), "", Value::Null);
        if text.starts_with('"') {
            assert_eq!(get("").0, 200);
            self.ask(&format!("42{}[{text}]", self.sent), &format!("43{}[", self.sent));
        } else {
            let (status, body) = get(&format!("/{text}"));
            assert!(status < 500, "{text}: {body}");
        }
        self.sent += 1;
    }
}

fn number(input: &mut Unstructured) -> Result<i64> {
    let near = i64::from(input.arbitrary::<i8>()? / 16);
    Ok(match input.int_in_range(0..=5)? {
        0 => input.choose(&NUMBERS)?.wrapping_add(near),
        1 => (-input.choose(&NUMBERS)?).wrapping_add(near),
        _ => near,
    })
}

fn message(input: &mut Unstructured, id: u32) -> Result<String> {
    let form = input.choose(&FORMS)?;
    let filled = form.chars().map(|mark| {
        Ok(match (mark, if mark == '@' { input.int_in_range(0..=4)? } else { 0 }) {
            ('#' | '@', 0) => number(input)?.to_string(),
            ('@', 1) => json!(input.arbitrary::<f64>()?).to_string(),
            ('@', 2) => json!(input.choose(&WORDS)?).to_string(),
            ('@', 3) => json!(input.choose(&RULES)?.split(':').next()).to_string(),
            ('@', _) => json!(input.arbitrary::<&str>()?).to_string(),
            ('%', _) => id.to_string(),
            _ => mark.into(),
        })
    });
    filled.collect()
}

static SESSION: LazyLock<Mutex<Session>> = LazyLock::new(|| Session::open(0).into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let send = || {
        let mut session = SESSION.lock().unwrap();
        if session.sent == MESSAGES_IN_A_SESSION {
            *session = Session::open(session.number + 1);
        }
        if let Ok(text) = message(&mut Unstructured::new(bytes), session.sent) {
            session.try_out(&text);
        }
    };
    // On its own thread, the fuzzer's alarm would interrupt a read.
    std::thread::scope(|scope| drop(scope.spawn(send)));
});
