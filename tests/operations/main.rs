//! The operations' tests. They are one program so that the long ones overlap with the rest.

mod bincount;
mod compare;
mod fft;
mod fft_bloom;
mod hardware;
mod modules;
mod record;
mod reduce;
mod scan;
mod segmented;
mod select;
mod sort;
mod sort_traffic;
