//! Tests of `outputs`.
