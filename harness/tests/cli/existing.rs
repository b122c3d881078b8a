//! existing.
