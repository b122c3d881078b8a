//! bisect.
