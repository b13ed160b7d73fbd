//! The operations' tests, besides the suite's cases. They are one program so that they overlap.

mod hardware;
mod modules;
mod sort;
mod sort_traffic;
mod standalone;
