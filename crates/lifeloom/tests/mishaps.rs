//! A full disk, a folder that cannot be written to, and a pipe that has closed.

#![cfg(target_os = "linux")]

mod common;

use std::fs::File;
use std::process::Output;

use common::{Folder, with_files_of_up_to};

/// Each writes more than a kilobyte to the file whose name ends it.
const WRITERS: [&str; 12] = [
    "run --soup 99 -o a.rle",
    "run --soup 99 -o a.mc.gz",
    "run --soup 99 -o a.cells",
    "run --soup 99 -o a.lif",
    "run --soup 99 -o a.png",
    "run --soup 99 -o a.svg",
    "run --soup 99 -g 9 -o a.gif",
    "run gun -g 999 --plot a.csv",
    "trace gun -g 30 -o a.json",
    "census -n 50 -o a.html",
    "census -n 50 --state b.json",
    "run --soup 99 -g 1 --checkpoint b.mc",
];
const PRINTERS: [&str; 10] = [
    "run gun",
    "run gun --json",
    "run gun -o -",
    "trace glider",
    "identify glider",
    "census -n 5",
    "rule Life",
    "patterns",
    "completions bash",
    "--plain",
];

fn outcome(Output { status, stderr, .. }: Output) -> (Option<i32>, String) {
    (status.code(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_full_disk_leaves_the_old_file_and_no_other() {
    for writer in WRITERS {
        let (folder, name) = (Folder::new(), writer.rsplit(' ').next().unwrap());
        // A state or a checkpoint would be read first.
        let has_old = name.starts_with('a');
        if has_old {
            folder.write(name, "old");
        }
        let mut command = with_files_of_up_to(1);
        let (status, message) =
            outcome(command.current_dir(folder.path("")).args(writer.split(' ')).output().unwrap());
        assert!(
            status == Some(1) && message.contains(&format!("cannot write {name}: File too large")),
            "{message}"
        );
        assert_eq!(folder.file_count(), 1 + usize::from(has_old));
        assert!(!has_old || folder.read(name) == "old");
    }
}

/// Not even root can write there.
#[test]
fn a_read_only_folder_is_named() {
    for writer in WRITERS {
        let (command, name) = writer.rsplit_once(' ').unwrap();
        assert!(
            Folder::new()
                .refusal(&format!("{command} /proc/{name}"))
                .contains(&format!("cannot write /proc/{name}"))
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_full_one_does_not() {
    let folder = Folder::new();
    for printer in PRINTERS {
        let (_, closed) = std::io::pipe().unwrap();
        let quiet = outcome(folder.command(printer).stdout(closed).output().unwrap());
        assert_eq!(quiet, (Some(0), String::new()), "{printer}");
        let full = File::create("/dev/full").unwrap();
        let (status, message) = outcome(folder.command(printer).stdout(full).output().unwrap());
        assert!(status == Some(1) && message.contains("No space left"), "{printer}: {message}");
    }
}
