//! The native part of the Python package. It only translates; `_native.pyi` has its types and documentation.

mod arrays;
mod census;
mod pattern;
mod running;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::census::{Census, search};
    #[pymodule_export]
    use crate::pattern::Pattern;
}
