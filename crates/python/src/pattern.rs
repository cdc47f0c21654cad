//! `lifeloom.Pattern`, which is a [`Document`] that never changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use lifeloom::picture::{Layout, write_png};
use lifeloom::{
    BigInt, BigUint, Bounds, Document, Format, Law, Limit, Orientation, Point, ReadOptions, SaveError,
    Topology, Trace, Universe, WriteError,
};
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyType};

use crate::arrays;
use crate::running::{engine_error, interruptibly, invalid, law, load_error, settings};

type Cells = lifeloom::Pattern;

/// Cells with their rule and generation. It never changes. x grows to the right, and y downwards.
///
/// From a name of the catalogue, an apgcode, a census's sample soup, or the text of any format.
#[pyclass(frozen, module = "lifeloom")]
pub struct Pattern(Document);

impl Pattern {
    fn inner(&self) -> &Cells {
        self.0.universe.pattern()
    }

    fn of(cells: Cells, law: Law, generation: BigUint) -> PyResult<Self> {
        Ok(Self(Document {
            universe: Universe::new(cells, law, generation).map_err(invalid)?,
            ..Document::default()
        }))
    }

    fn with(&self, cells: Cells) -> PyResult<Self> {
        Self::of(cells, self.0.universe.law().clone(), self.0.universe.generation().clone())
    }

    fn combined(&self, py: Python, other: &Self, combine: fn(&Cells, &Cells) -> Cells) -> PyResult<Self> {
        self.with(py.detach(|| combine(self.inner(), other.inner())))
    }

    fn written(&self, py: Python, format: Format) -> PyResult<String> {
        let mut text = Vec::new();
        py.detach(|| lifeloom::write(&self.0, format, &mut text)).map_err(invalid)?;
        String::from_utf8(text).map_err(invalid)
    }
}

fn options(py: Python, rule: Option<&str>) -> PyResult<ReadOptions> {
    let rule = rule.map(|text| law(text).map(|law| law.in_full())).transpose()?;
    Ok(ReadOptions { rule, memory: settings(py, None, None)?.memory, ..ReadOptions::default() })
}

fn from_json<'py>(py: Python<'py>, text: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (text,))
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (text = "b!", rule = None))]
    fn new(py: Python, text: &str, rule: Option<&str>) -> PyResult<Self> {
        let options = options(py, rule)?;
        py.detach(|| lifeloom::parse_with(text, &options)).map(Self).map_err(load_error)
    }

    /// From a file. `rules` are folders of rule files.
    #[staticmethod]
    #[pyo3(signature = (path, rule = None, rules = Vec::new()))]
    fn load(py: Python, path: PathBuf, rule: Option<&str>, rules: Vec<PathBuf>) -> PyResult<Self> {
        let mut options = options(py, rule)?;
        options.folders.shared = rules;
        py.detach(|| lifeloom::load_with(&path, options)).map(Self).map_err(load_error)
    }

    /// From states indexed by [y, x]. It starts at (0, 0), or is centred on the rule's board.
    #[staticmethod]
    #[pyo3(signature = (board, rule = "B3/S23"))]
    fn from_array(board: &Bound<PyAny>, rule: &str) -> PyResult<Self> {
        let law = law(rule)?;
        let (cells, (width, height)) =
            arrays::from_board(board, law.rule.states(), settings(board.py(), None, None)?.memory)?;
        Self::of(cells.shifted(&law.topology.home(width, height)), law, BigUint::ZERO)
    }

    /// From the x and y of each live cell.
    #[staticmethod]
    #[pyo3(signature = (cells, rule = "B3/S23"))]
    fn from_cells(cells: &Bound<PyAny>, rule: &str) -> PyResult<Self> {
        Self::of(arrays::from_coordinates(cells)?, law(rule)?, BigUint::ZERO)
    }

    /// Replaces a file in one step. Its ending picks the format.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| lifeloom::save(&path, &self.0)).map_err(|error| match error {
            SaveError::Write(WriteError::Io(cause)) => cause.into(),
            _ => invalid(format!("cannot write {}: {error}", path.display())),
        })
    }

    /// The text of an RLE file.
    fn rle(&self, py: Python) -> PyResult<String> {
        self.written(py, Format::Rle)
    }

    /// The states by [y, x], of the whole board or else of the box around the cells.
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let area = self.0.universe.law().topology.bounds().or_else(|| self.inner().bounds());
        arrays::to_board(py, self.inner(), area, settings(py, None, None)?.memory)
    }

    /// A row of x and y for each live cell, in no promised order.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::to_coordinates(py, self.inner(), settings(py, None, None)?.memory)
    }

    #[getter]
    fn population(&self) -> BigUint {
        self.inner().population()
    }

    #[getter]
    fn generation(&self) -> BigUint {
        self.0.universe.generation().clone()
    }

    #[getter]
    fn rule(&self) -> String {
        self.0.universe.law().to_string()
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.notes.name.as_deref()
    }

    /// The left, top, right and bottom cells, edges included.
    #[getter]
    fn bounds(&self) -> Option<(BigInt, BigInt, BigInt, BigInt)> {
        self.inner().bounds().map(|Bounds { left, top, right, bottom }| (left, top, right, bottom))
    }

    /// This many generations later, by default one. `memory` is in bytes.
    #[pyo3(signature = (generations = BigInt::from(1), *, threads = None, memory = None))]
    fn advance(
        &self,
        py: Python,
        generations: BigInt,
        threads: Option<NonZeroUsize>,
        memory: Option<u64>,
    ) -> PyResult<Self> {
        let generations = lifeloom::parse_generations(&generations.to_string()).map_err(invalid)?;
        let settings = settings(py, threads, memory)?;
        let advanced = interruptibly(py, |may_go_on| {
            let mut engine = settings.start(&self.0.universe)?;
            engine.advance_watched(&generations, &mut |_| may_go_on()).map(|()| engine.snapshot())
        });
        Ok(Self(Document { universe: advanced?.map_err(engine_error)?, notes: self.0.notes.clone() }))
    }

    /// Moved right and down.
    fn shift(&self, dx: BigInt, dy: BigInt) -> PyResult<Self> {
        self.with(self.inner().shifted(&Point::new(dx, dy)))
    }

    /// Clockwise quarter turns about the cell (0, 0).
    #[pyo3(signature = (turns = 1))]
    fn rotate(&self, turns: i64) -> PyResult<Self> {
        self.with(self.inner().oriented(Orientation { mirrored: false, turns: turns.rem_euclid(4) as u8 }))
    }

    /// With each x as -x.
    fn mirror(&self) -> PyResult<Self> {
        self.with(self.inner().oriented(Orientation { mirrored: true, turns: 0 }))
    }

    /// The same cells under another rule and board.
    fn with_rule(&self, rule: &str) -> PyResult<Self> {
        Ok(Self(Document {
            universe: self.0.universe.under(law(rule)?).map_err(invalid)?,
            notes: self.0.notes.clone(),
        }))
    }

    /// What `lifeloom identify --json` gives.
    #[pyo3(signature = (limit = None))]
    fn identify<'py>(&self, py: Python<'py>, limit: Option<u64>) -> PyResult<Bound<'py, PyAny>> {
        let (universe, settings) = (&self.0.universe, settings(py, None, None)?);
        let limit = limit.map(Limit::generations).unwrap_or_default();
        let identity = interruptibly(py, |may_go_on| {
            lifeloom::identify(universe, limit, &settings, &mut |_| may_go_on())
        })?;
        from_json(py, identity.map_err(engine_error)?.to_json(universe).to_string().as_bytes())
    }

    /// What `lifeloom trace --json` gives.
    #[pyo3(signature = (generations = 4))]
    fn trace<'py>(&self, py: Python<'py>, generations: u64) -> PyResult<Bound<'py, PyAny>> {
        let (settings, mut record) = (settings(py, None, None)?, Vec::new());
        py.detach(|| Trace::new(&self.0.universe, generations, &settings))
            .map_err(invalid)?
            .write_record(&mut record)?;
        from_json(py, &record)
    }

    fn __or__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Cells::union)
    }

    fn __and__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Cells::intersection)
    }

    fn __sub__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Cells::difference)
    }

    fn __xor__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Cells::symmetric_difference)
    }

    fn __getitem__<'py>(
        &self,
        py: Python<'py>,
        place: (Bound<'py, PyAny>, Bound<'py, PyAny>),
    ) -> PyResult<Bound<'py, PyAny>> {
        let all = self.inner().bounds().unwrap_or_default();
        let span = |index: &Bound<PyAny>, first: BigInt, last: BigInt| -> PyResult<(BigInt, BigInt)> {
            if !index.is_instance_of::<PySlice>() {
                return Ok((index.extract()?, index.extract()?));
            }
            let [start, stop, step] =
                ["start", "stop", "step"].map(|part| index.getattr(part)?.extract::<Option<BigInt>>());
            step?.map_or(Ok(()), |_| Err(invalid("a slice of a pattern has no step")))?;
            Ok((start?.unwrap_or(first), stop?.map_or(last, |stop| stop - 1)))
        };
        let ((left, right), (top, bottom)) =
            (span(&place.0, all.left, all.right)?, span(&place.1, all.top, all.bottom)?);
        let area = (left <= right && top <= bottom).then_some(Bounds { left, top, right, bottom });
        let part = py.detach(|| area.map(|area| self.inner().within(&area)).unwrap_or_default());
        match place.0.is_instance_of::<PySlice>() || place.1.is_instance_of::<PySlice>() {
            true => Ok(Bound::new(py, self.with(part)?)?.into_any()),
            false => Ok(part.highest_state().into_pyobject(py)?.into_any()),
        }
    }

    fn __eq__(&self, py: Python, other: &Self) -> bool {
        py.detach(|| self.0.universe.law() == other.0.universe.law() && self.inner() == other.inner())
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.inner().population(), self.inner().bounds()).hash(&mut hasher);
        hasher.finish()
    }

    fn __bool__(&self) -> bool {
        !self.inner().is_empty()
    }

    /// Macrocell holds a pattern of any size. The rule goes along in full, since its file may not be there.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String, String))> {
        Ok((py.get_type::<Self>(), (self.written(py, Format::Macrocell)?, self.0.universe.law().in_full())))
    }

    fn __repr__(&self) -> String {
        format!(
            "<Pattern of {} under {} at generation {}>",
            lifeloom::counted(self.population(), "cell"),
            self.rule(),
            self.generation()
        )
    }

    fn _repr_png_(&self, py: Python) -> PyResult<Vec<u8>> {
        let (universe, mut file) = (&self.0.universe, Vec::new());
        let layout = Layout::fitting(self.inner().bounds(), universe.law(), true);
        let on_plane = universe
            .under(Law { topology: Topology::INFINITE, ..universe.law().clone() })
            .map_err(invalid)?;
        write_png(
            &layout,
            &settings(py, None, None)?.start(&on_plane).map_err(engine_error)?.render(&layout.viewport),
            &mut file,
        )?;
        Ok(file)
    }
}
