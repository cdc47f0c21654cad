//! `lifeloom.Census`, and the search that makes one.

use std::num::NonZeroUsize;

use lifeloom::census::{Search, Symmetry};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use crate::running::{interruptibly, invalid, law, settings};

/// What some soups leave. `+` merges two that have no soup in common.
///
/// From `to_json`, or from the command's `--json` or `--state`.
#[pyclass(frozen, eq, module = "lifeloom")]
#[derive(PartialEq)]
pub struct Census(lifeloom::census::Census);

#[pyfunction]
pub fn search(
    py: Python,
    soups: (u64, u64),
    seed: &str,
    symmetry: &str,
    rule: &str,
    threads: Option<NonZeroUsize>,
) -> PyResult<Census> {
    let search =
        Search::new(law(rule)?, symmetry.parse::<Symmetry>().map_err(invalid)?, seed).map_err(invalid)?;
    let (mut census, settings) = (search.empty_census(), settings(py, threads, None)?);
    interruptibly(py, |may_go_on| {
        search.run(&mut census, soups.0..soups.1, &settings, &mut |_| may_go_on())
    })?
    .map_err(invalid)?;
    Ok(Census(census))
}

#[pymethods]
impl Census {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        lifeloom::census::Census::from_json(json.as_bytes()).map(Self).map_err(invalid)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    #[getter]
    fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// By apgcode, the commonest first.
    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.objects().into_iter().map(|(apgcode, finds)| (apgcode, finds.count)).into_py_dict(py)
    }

    /// For each apgcode, the first soups that leave it. `Pattern` takes each.
    #[getter]
    fn samples<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let names = |samples: &[_]| Vec::from_iter(samples.iter().map(|sample| self.0.sample_name(sample)));
        self.0.objects().into_iter().map(|(apgcode, finds)| (apgcode, names(&finds.samples))).into_py_dict(py)
    }

    /// The soups that took longest, each with a generation by which it had settled.
    #[getter]
    fn long_lived<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.long_lived().map(|(lifespan, sample)| (self.0.sample_name(sample), lifespan)).into_py_dict(py)
    }

    fn __add__(&self, other: &Self) -> PyResult<Self> {
        let mut both = self.0.clone();
        both.merge(other.0.clone()).map_err(invalid)?;
        Ok(Self(both))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.to_json(),))
    }

    fn __repr__(&self) -> String {
        format!(
            "<Census of {} under {} with {}>",
            lifeloom::counted(self.soups(), "soup"),
            self.0.rule(),
            self.0.symmetry()
        )
    }
}
