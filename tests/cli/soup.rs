//! Tests of `soup`.
