//! Runs the real binary in a folder of its own.

#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const GUN: &str = include_str!("../../../../examples/gun.rle");
pub const BINARY: &str = env!("CARGO_BIN_EXE_lifeloom");

/// The binary, as if the disk were full once a file has this many blocks of 512 bytes.
pub fn with_files_of_up_to(blocks: u32) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!(r#"trap "" XFSZ; ulimit -S -f {blocks}; exec "$0" "$@""#), BINARY]);
    command
}

pub struct Folder(TempDir);

impl Folder {
    /// A folder with `gun.rle` in it.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("gun.rle", GUN);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// `lifeloom` with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// The standard output of a command that succeeds.
    pub fn output(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    /// The message of a command that is refused.
    pub fn refusal(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(matches!(status.code(), Some(1 | 2)), "{arguments}: {status}");
        assert_eq!(stdout, b"");
        String::from_utf8(stderr).unwrap()
    }
}
