//! Reading the elements that follow a header.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::Pod;

use super::array::{Array, Data, Source};
use super::header::Header;

/// Memory grows by this much at a time, so a pipe's header cannot claim what never arrives.
const CHUNK_BYTES: usize = 1 << 20;

/// Reads the array in the file or pipe at `path`. As in NumPy, bytes after it are ignored.
pub fn read(path: impl AsRef<Path>) -> Result<Array> {
    let path = path.as_ref();
    read_file(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_file(path: &Path) -> Result<Array> {
    ensure!(!path.is_dir(), "it is a directory, not an .npy file");
    let mut file = File::open(path)?;
    let header = Header::read(&mut file)?;
    let metadata = file.metadata()?;
    let available = if metadata.is_file() {
        Some(metadata.len().saturating_sub(file.stream_position()?))
    } else {
        None
    };

    let body = Body { file, available, header: &header };
    let mut data =
        Data::take(&header.type_code, body).ok_or_else(|| unsupported(&header.type_code))??;
    if let Data::Bool(flags) = &mut data {
        // A view of other bytes as bool is saved as it is, and NumPy takes all but 0 as true.
        flags.iter_mut().for_each(|flag| *flag = u8::from(*flag != 0));
    }
    Ok(Array { shape: header.shape, data })
}

fn unsupported(code: &str) -> anyhow::Error {
    let (what, instead) = match (code, code.chars().next()) {
        ("f12" | "f16", _) => ("long doubles", "float64"),
        ("c24" | "c32", _) => ("complex long doubles", "complex128"),
        (_, Some('O')) => ("Python objects", "a numeric type"),
        (_, Some('S' | 'U')) => ("strings", "a numeric type"),
        (_, Some('M' | 'm')) => ("dates or durations", "int64"),
        _ => ("elements of an unknown type", "a numeric type"),
    };
    anyhow!("it holds {what} (dtype {code:.32}); convert them to {instead} with astype")
}

/// The part of a file after its header.
struct Body<'a> {
    file: File,
    /// The bytes left in the file; unknown for a pipe.
    available: Option<u64>,
    header: &'a Header,
}

impl Source for Body<'_> {
    fn elements<T: Pod>(mut self) -> Result<Vec<T>> {
        let mut elements = self.read_stored::<T>()?;
        let header = self.header;
        if header.big_endian != cfg!(target_endian = "big") {
            let parts = if header.type_code.starts_with('c') { 2 } else { 1 };
            bytemuck::cast_slice_mut::<T, u8>(&mut elements)
                .chunks_exact_mut(size_of::<T>() / parts)
                .for_each(<[u8]>::reverse);
        }
        if header.fortran_order {
            elements = fortran_to_c_order(&elements, &header.shape)?;
        }
        Ok(elements)
    }
}

impl Body<'_> {
    fn read_stored<T: Pod>(&mut self) -> Result<Vec<T>> {
        let len = self.header.len()?;
        let needed = len as u128 * size_of::<T>() as u128;
        let truncated = |held: u64| {
            format!(
                "the file is truncated: shape {:?} needs {needed} bytes of data, but it holds {held}",
                self.header.shape
            )
        };

        let mut elements = Vec::new();
        if let Some(available) = self.available {
            ensure!(u128::from(available) >= needed, truncated(available));
            reserve(&mut elements, len)?;
        }
        while elements.len() < len {
            let start = elements.len();
            let step = (len - start).min(CHUNK_BYTES / size_of::<T>());
            reserve(&mut elements, step)?;
            elements.resize(start + step, T::zeroed());
            let mut chunk: &mut [u8] = bytemuck::cast_slice_mut(&mut elements[start..]);
            let wanted = chunk.len() as u64;
            let got = io::copy(&mut (&mut self.file).take(wanted), &mut chunk)?;
            ensure!(got == wanted, truncated((start * size_of::<T>()) as u64 + got));
        }
        Ok(elements)
    }
}

fn reserve<T>(elements: &mut Vec<T>, more: usize) -> Result<()> {
    let total = elements.len().saturating_add(more);
    (elements.try_reserve(more))
        .map_err(|_| anyhow!("there is not enough memory for {total} elements"))
}

fn fortran_to_c_order<T: Copy>(stored: &[T], shape: &[usize]) -> Result<Vec<T>> {
    let strides: Vec<usize> = (0..shape.len()).map(|axis| shape[..axis].iter().product()).collect();
    let mut elements = Vec::new();
    reserve(&mut elements, stored.len())?;
    let mut index = vec![0; shape.len()];
    let mut offset = 0;
    for _ in 0..stored.len() {
        elements.push(stored[offset]);
        // Step `index` like an odometer, keeping `offset` at its place in `stored`.
        for axis in (0..shape.len()).rev() {
            index[axis] += 1;
            offset += strides[axis];
            if index[axis] < shape[axis] {
                break;
            }
            index[axis] = 0;
            offset -= strides[axis] * shape[axis];
        }
    }
    Ok(elements)
}
