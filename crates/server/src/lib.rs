//! The shared world. So far this crate has its [`store`]s; the binary does not use it.

pub mod store;
