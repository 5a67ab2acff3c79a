//! Tests of bundled.
