//! Tests of `batches`.
