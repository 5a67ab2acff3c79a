//! Tests of `census`.
