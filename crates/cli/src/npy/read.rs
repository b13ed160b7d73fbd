//! Reading the elements that follow a header.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::Pod;

use super::array::{Array, Data, Source};
use super::header::Header;
use super::records::Records;
use crate::input::{self, cannot_read};

/// Memory grows by this much at a time, so a pipe's header cannot claim what never arrives.
const CHUNK_BYTES: usize = 1 << 20;

/// An array of which only the header was read, so that its size can be checked first.
pub struct Stored {
    /// No elements, of the array's type.
    pub kind: Data,
    path: PathBuf,
    body: Body,
}

/// Reads the header of the array in the file or pipe at `path`.
pub fn open(path: &Path) -> Result<Stored> {
    open_field(path, None)
}

/// With a `field`, the array is structured, and is taken as an array of that field.
pub fn open_field(path: &Path, field: Option<&str>) -> Result<Stored> {
    let stored = input::open(path).and_then(|file| Stored::of_field(path, file, field));
    stored.with_context(|| cannot_read(path))
}

impl Stored {
    /// Reads the header from `file`, which was opened at `path`.
    pub fn new(path: &Path, file: BufReader<File>) -> Result<Self> {
        Self::of_field(path, file, None)
    }

    fn of_field(path: &Path, mut file: BufReader<File>, field: Option<&str>) -> Result<Self> {
        let header = Header::read(&mut file, field)?;
        let kind = Data::empty(&header.type_code).ok_or_else(|| unsupported(&header.type_code))?;
        let metadata = file.get_ref().metadata()?;
        let records = header.records.as_deref();
        let element_bytes = records.map_or(kind.element_bytes(), |(_, field)| field.record_bytes);
        let mut body =
            Body { len: header.len()?, element_bytes, file, is_whole: metadata.is_file(), header };
        if body.is_whole {
            let held = metadata.len().saturating_sub(body.file.stream_position()?);
            let needed = body.len as u128 * element_bytes as u128;
            ensure!(u128::from(held) >= needed, body.truncated(held));
        }
        Ok(Self { kind, path: path.to_owned(), body })
    }

    pub fn shape(&self) -> &[usize] {
        &self.body.header.shape
    }

    /// The number of elements.
    pub fn len(&self) -> u64 {
        self.body.len as u64
    }

    /// As in NumPy, bytes after the array are ignored.
    pub fn read(self) -> Result<Array> {
        Ok(self.read_with_records()?.0)
    }

    /// The array, and the whole records if it is a field of them.
    pub fn read_with_records(self) -> Result<(Array, Option<Records>)> {
        let shape = self.shape().to_vec();
        let read = match self.body.header.records {
            Some(_) => self.body.field_and_records(&self.kind),
            None => self.kind.take_like(self.body).map(|data| (data, None)),
        };
        let (mut data, records) = read.with_context(|| cannot_read(&self.path))?;
        if let Data::Bool(flags) = &mut data {
            // A view of other bytes as bool is saved as it is, and NumPy takes all but 0 as true.
            flags.iter_mut().for_each(|flag| *flag = u8::from(*flag != 0));
        }
        Ok((Array { shape, data }, records))
    }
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
struct Body {
    file: BufReader<File>,
    header: Header,
    len: usize,
    /// Of a number, or of a whole record.
    element_bytes: usize,
    /// Whether the file is known to hold all `len` elements. A pipe is not.
    is_whole: bool,
}

impl Source for Body {
    fn elements<T: Pod>(mut self) -> Result<Vec<T>> {
        let mut elements = self.read_stored::<T>(self.len)?;
        let header = self.header;
        to_native_order(bytemuck::cast_slice_mut(&mut elements), size_of::<T>(), &header);
        if header.fortran_order {
            elements = fortran_to_c_order(&elements, &header.shape)?;
        }
        Ok(elements)
    }
}

fn to_native_order(bytes: &mut [u8], element_bytes: usize, header: &Header) {
    if header.big_endian != cfg!(target_endian = "big") {
        let parts = if header.type_code.starts_with('c') { 2 } else { 1 };
        bytes.chunks_exact_mut(element_bytes / parts).for_each(<[u8]>::reverse);
    }
}

impl Body {
    fn field_and_records(mut self, kind: &Data) -> Result<(Data, Option<Records>)> {
        let (descr, field) = *self.header.records.take().context("it has no records")?;
        let (record_bytes, shape) = (field.record_bytes, self.header.shape.clone());
        let bytes = self.read_stored(self.len.saturating_mul(record_bytes))?;
        let mut records = Records { descr, shape, record_bytes, bytes };
        if self.header.fortran_order {
            records.reorder(fortran_to_c_order(&Vec::from_iter(0..self.len), &self.header.shape)?);
        }
        let (each, all) = (kind.element_bytes(), records.bytes.chunks(record_bytes));
        let mut numbers =
            Vec::from_iter(all.flat_map(|record| &record[field.offset..][..each]).copied());
        to_native_order(&mut numbers, each, &self.header);
        Ok((kind.with_bytes(&numbers), Some(records)))
    }

    fn truncated(&self, held: u64) -> String {
        let (shape, needed) = (&self.header.shape, self.len as u128 * self.element_bytes as u128);
        format!(
            "the file is truncated: shape {shape:?} needs {needed} bytes of data, but it holds {held}"
        )
    }

    fn read_stored<T: Pod>(&mut self, len: usize) -> Result<Vec<T>> {
        let mut elements = Vec::new();
        if self.is_whole {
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
            let held = (start * size_of::<T>()) as u64 + got;
            ensure!(got == wanted, self.truncated(held));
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
