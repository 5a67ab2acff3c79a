//! Tests of `animate`.
