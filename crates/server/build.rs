//! Bundles the web client, in a copy of its source, so that a build writes nothing outside `OUT_DIR`.
//!
//! A released crate has the finished bundle, which `scripts/release` puts there, and so needs no Node.js.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: [&str; 5] = ["index.html", "package.json", "package-lock.json", "vite.config.ts", "src"];
const RELEASED_BUNDLE: &str = "bundle";

fn main() {
    let copy = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("web");
    let made = match Path::new(RELEASED_BUNDLE).is_dir() {
        true => replace_folder(Path::new(RELEASED_BUNDLE), &copy.join("dist")),
        false => bundle(&copy),
    };
    if let Err(error) = made {
        println!("cargo::error=cannot build the web client: {error}");
        println!("cargo::error=it needs Node.js 20.19 or later with npm; or build without the server, with");
        println!("cargo::error=--no-default-features --features cli");
    }
}

fn bundle(copy: &Path) -> io::Result<()> {
    let installed = fs::read(copy.join("installed-lock.json")).ok();
    fs::create_dir_all(copy)?;
    for name in SOURCES {
        let (from, to) = (Path::new("web").join(name), copy.join(name));
        if from.is_dir() {
            replace_folder(&from, &to)?;
        } else {
            println!("cargo::rerun-if-changed={}", from.display());
            fs::copy(from, to)?;
        }
    }
    let lock = fs::read(copy.join("package-lock.json"))?;
    if installed.as_ref() != Some(&lock) {
        npm(copy, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(copy.join("installed-lock.json"), lock)?;
    }
    npm(copy, &["run", "build"])
}

fn replace_folder(from: &Path, to: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", from.display());
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    dircpy::copy_dir(from, to)
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir(folder).stdout(io::stderr()).status();
    let status = status.map_err(|error| io::Error::new(error.kind(), format!("cannot run npm: {error}")))?;
    status.success().then_some(()).ok_or_else(|| io::Error::other(format!("npm {} failed", arguments[0])))
}
