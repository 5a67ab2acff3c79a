//! Tests of `manual`.
