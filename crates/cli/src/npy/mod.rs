//! NumPy's `.npy` files.
//!
//! Reading takes every numeric array that NumPy writes, short of long doubles. The `npyz` crate
//! cannot stand in: it rejects Python 2 headers and trusts the sizes that a header claims.

mod array;
mod header;
mod literal;
mod read;
mod records;
#[cfg(test)]
mod tests;

use std::io::Write;

use anyhow::{Result, ensure};

pub use array::{Array, Data};
use header::Header;
pub use header::MAGIC;
pub use read::{Stored, open, open_field};
pub use records::Records;

/// Writes `array` in C order and this machine's byte order.
pub fn write(out: &mut (impl Write + ?Sized), array: &Array) -> Result<()> {
    let header = Header::describing(array);
    ensure!(
        header.len()? == array.data.len(),
        "{} elements do not make an array of shape {:?}",
        array.data.len(),
        array.shape
    );
    out.write_all(&header.encode()?)?;
    out.write_all(array.data.as_bytes())?;
    Ok(())
}

/// Writes `records` in C order, each as it was read.
pub fn write_records(out: &mut (impl Write + ?Sized), records: &Records) -> Result<()> {
    out.write_all(&records.header()?)?;
    Ok(out.write_all(&records.bytes)?)
}
