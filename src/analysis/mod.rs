//! Answers about patterns.
