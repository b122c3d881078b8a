//! new.
