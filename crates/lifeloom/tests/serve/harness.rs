//! A process of the binary, and requests to it.

use std::fs::{self, File};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};

use lifeloom::{Point, ReadOptions};
use lifeloom_reference::Live;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{BINARY, with_files_of_up_to};
use crate::redis::{free_port, wait_until};

pub const SECRET: &str = "a secret for the tests, which is long enough";

pub struct Process {
    pub port: u16,
    arguments: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
    pub folder: TempDir,
    /// The blocks past which a write to a file fails.
    pub limit_files: Option<u32>,
    child: Option<Child>,
}

impl Process {
    /// One that has not been started. The arguments are split at spaces.
    pub fn new(arguments: &str, variables: &[(&'static str, &str)]) -> Self {
        let arguments = arguments.split_whitespace().map(String::from).collect();
        let variables = variables.iter().map(|&(name, value)| (name, value.into())).collect();
        Self {
            port: free_port(),
            arguments,
            variables,
            folder: TempDir::new().unwrap(),
            limit_files: None,
            child: None,
        }
    }

    pub fn start(arguments: &str, variables: &[(&'static str, &str)]) -> Self {
        let mut process = Self::new(arguments, variables);
        process.revive();
        process
    }

    pub fn command(&self) -> Command {
        let mut command = self.limit_files.map_or_else(|| Command::new(BINARY), with_files_of_up_to);
        command
            .current_dir(&self.folder)
            .env_clear()
            .env("PORT", self.port.to_string())
            .envs(self.variables.clone());
        command
    }

    pub fn revive(&mut self) {
        let log = File::create(self.folder.path().join("log")).unwrap();
        let mut command = self.command();
        command.args(&self.arguments).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        self.child = Some(command.spawn().unwrap());
        wait_until("it has started", || {
            assert!(self.child.as_mut().unwrap().try_wait().unwrap().is_none(), "{}", self.log());
            self.log().contains("\"listening\"") || self.log().contains("\"ticking\"")
        });
    }

    /// The message with which it refuses to start.
    pub fn refusal(&self) -> String {
        let output = self.command().args(&self.arguments).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)));
        String::from_utf8(output.stderr).unwrap()
    }

    /// All that it has written since it was last started.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub fn id(&self) -> u32 {
        self.child.as_ref().unwrap().id()
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }

    pub fn terminate(&mut self) -> ExitStatus {
        let mut child = self.child.take().unwrap();
        Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        child.wait().unwrap()
    }

    pub fn client(&self) -> Client {
        Client { port: self.port, headers: vec![] }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

#[derive(Clone)]
pub struct Client {
    pub port: u16,
    pub headers: Vec<(&'static str, String)>,
}

/// A status, which is 0 if there was no answer, and a body. One that is not JSON is given as a string.
pub type Answer = (u16, Value);

impl Client {
    pub fn send(&self, method: &str, path: &str, body: &str) -> Answer {
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().new_agent();
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("http://127.0.0.1:{}{path}", self.port));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let answer = agent.run(request.body(body).unwrap()).and_then(|mut response| {
            let text = response.body_mut().read_to_string()?;
            Ok((response.status().as_u16(), serde_json::from_str(&text).unwrap_or(text.into())))
        });
        answer.unwrap_or_else(|error| (0, error.to_string().into()))
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, &body.to_string())
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { port: self.port, headers: vec![("authorization", format!("Bearer {token}"))] }
    }

    /// A client that is a new guest.
    pub fn guest(&self) -> Self {
        self.with_token(ok(self.send("POST", "/api/players", ""))["token"].as_str().unwrap())
    }

    pub fn player(&self) -> Value {
        ok(self.post("/api/players/me", json!({})))["player"].clone()
    }

    pub fn make_room(&self, settings: Value) -> String {
        ok(self.post("/api/rooms", settings))["id"].as_str().unwrap().into()
    }

    pub fn room(&self, room: &str) -> Value {
        ok(self.get(&format!("/api/rooms/{room}")))
    }

    pub fn edit(&self, room: &str, edit: Value) -> Answer {
        self.post(&format!("/api/rooms/{room}/edits"), edit)
    }

    pub fn draw(&self, room: &str, cells: &[(i64, i64)]) -> Answer {
        self.edit(room, json!({ "id": new_id(), "alive": cells }))
    }

    pub fn act(&self, room: &str, action: &str, mut fields: Value) -> Answer {
        (fields["id"], fields["action"]) = (new_id().into(), action.into());
        self.post(&format!("/api/rooms/{room}/actions"), fields)
    }

    pub fn cells(&self, room: &str) -> Live {
        let rle = ok(self.get(&format!("/api/rooms/{room}/pattern")));
        let document = lifeloom::read(rle.as_str().unwrap().as_bytes(), &ReadOptions::default()).unwrap();
        document.universe.pattern().shape_from(&Point::default()).unwrap().iter().collect()
    }
}

#[track_caller]
pub fn ok((status, body): Answer) -> Value {
    assert!((200..300).contains(&status), "{status}: {body}");
    body
}

#[track_caller]
pub fn refused((status, body): Answer, expected: u16, words: &str) {
    assert!(
        status == expected && body["error"].as_str().is_some_and(|error| error.contains(words)),
        "{status}: {body}"
    );
}

/// A number that was sent as a string.
pub fn number(value: &Value) -> u64 {
    value.as_str().unwrap().parse().unwrap()
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
