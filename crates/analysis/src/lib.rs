//! What a pattern does: [`Trace`] follows a small one step by step, [`identify`] says what kind of thing it
//! is, [`census`] counts what soups leave, and the [`catalogue`] has the classics by name.

pub mod catalogue;
pub mod census;
mod evolution;
mod identify;
mod record;
mod trace;

pub use identify::{
    Growth, Identity, Limit, Motion, Object, Settled, Tally, Unknown, identify, is_taken_apart,
};
pub use record::RecordError;
pub use trace::{Step, Trace, TraceError};
