//! Tests of `golly`.
