//! Tests of the library through its public interface.

mod analysis;
mod bundled;
mod common;
mod engine;
mod formats;
mod render;
mod rules;
mod tree;
