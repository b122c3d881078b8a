//! `tfconform sweep`.
