//! Long calls, and our errors as Python's.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lifeloom::{EngineError, Law, LoadError, Memory, RuleFolders, Settings, Threads};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

const SIGNAL_GAP: Duration = Duration::from_millis(50);

/// Each call has threads of its own, since a process that forks would lose those that were kept.
pub fn settings(py: Python, threads: Option<NonZeroUsize>, memory: Option<u64>) -> PyResult<Settings> {
    static USUAL: PyOnceLock<u64> = PyOnceLock::new();
    let usual = USUAL
        .get_or_try_init(py, || py.import("lifeloom._limits")?.call_method0("usual_memory")?.extract())?;
    let threads = threads.map(Threads::at_most).unwrap_or_default();
    Ok(Settings { threads, memory: Memory::new(memory.unwrap_or(*usual)), ..Settings::default() })
}

/// Runs `work` without the GIL. It is given a function that says to stop once Ctrl-C has been pressed.
pub fn interruptibly<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> ControlFlow<()>) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (mut checked, mut signals) = (Instant::now(), Ok(()));
        let result = work(&mut || {
            if signals.is_ok() && checked.elapsed() > SIGNAL_GAP {
                (signals, checked) = (Python::attach(|py| py.check_signals()), Instant::now());
            }
            if signals.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        signals.map(|()| result)
    })
}

pub fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn engine_error(error: EngineError) -> PyErr {
    match error {
        EngineError::OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
        _ => invalid(error),
    }
}

pub fn load_error(error: LoadError) -> PyErr {
    match error {
        LoadError::Open(_, ref cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
        _ => invalid(error),
    }
}

/// A rule with its board, or the path of a rule file.
pub fn law(text: &str) -> PyResult<Law> {
    RuleFolders::law_at_path(text)
        .unwrap_or_else(|| text.parse())
        .map_err(|error| invalid(format!("{error}; {}", error.help)))
}
