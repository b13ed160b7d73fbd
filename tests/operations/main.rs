//! The operations' tests. They are one program so that the long ones overlap with the rest.

mod hardware;
mod modules;
mod setups;
mod sort;
mod sort_traffic;
mod standalone;
