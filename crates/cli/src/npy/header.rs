//! The header: a magic string, a version, a length, then a Python dictionary as text.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::records::{Field, Records};
use super::{Array, literal};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy pads the header so that the data starts at a multiple of this.
const ALIGNMENT: usize = 64;
/// NumPy's own limit.
const MAX_AXES: usize = 64;
/// Far more than any array of numbers needs; it bounds what a damaged length can cost.
const MAX_TEXT_BYTES: u32 = 1 << 20;

pub(super) struct Header {
    /// The element type without its byte order, such as `f4`.
    pub type_code: String,
    pub big_endian: bool,
    pub fortran_order: bool,
    pub shape: Vec<usize>,
    /// For a structured array, its description of a record, and the field that has this type.
    pub records: Option<Box<(String, Field)>>,
}

impl Header {
    pub fn describing(array: &Array) -> Self {
        Self {
            type_code: array.data.type_code().to_owned(),
            big_endian: cfg!(target_endian = "big"),
            fortran_order: false,
            shape: array.shape.clone(),
            records: None,
        }
    }

    /// The number of elements. As in NumPy, an empty axis does not excuse the others overflowing,
    /// so callers may multiply any of the axes together.
    pub fn len(&self) -> Result<usize> {
        let axes = self.shape.len();
        ensure!(axes <= MAX_AXES, "the shape has {axes} axes, and the limit is {MAX_AXES}");
        let product = (self.shape.iter())
            .try_fold(1_usize, |product, &axis| product.checked_mul(axis.max(1)))
            .with_context(|| format!("the shape {:?} is too large to exist", self.shape))?;
        Ok(if self.shape.contains(&0) { 0 } else { product })
    }

    /// Reads the header, and leaves `input` at the first element. With a `field`, the array must be
    /// structured, and the header is about that field.
    pub fn read(input: &mut impl Read, field: Option<&str>) -> Result<Self> {
        let start = read_up_to(input, MAGIC.len() as u32)?;
        ensure!(!start.is_empty(), "the file is empty");
        ensure!(
            !start.starts_with(b"PK\x03\x04") && !start.starts_with(b"PK\x05\x06"),
            "it is a zip archive, such as an .npz; unzip it and name one of the .npy files inside"
        );
        ensure!(
            MAGIC.starts_with(&start),
            "it is not an .npy file (it does not start with \\x93NUMPY); write one with numpy.save"
        );
        let version = read_part(input, 2)?;
        let length_bytes = match version[..] {
            [1, 0] => 2,
            [2 | 3, 0] => 4,
            _ => bail!(
                "it has .npy format version {}.{}, and only 1.0, 2.0 and 3.0 are known",
                version[0],
                version[1]
            ),
        };
        let length = (read_part(input, length_bytes)?.iter().rev())
            .fold(0, |length, &byte| length << 8 | u32::from(byte));
        ensure!(
            length <= MAX_TEXT_BYTES,
            "the header claims to be {length} bytes long, and the limit is {MAX_TEXT_BYTES}"
        );
        let text = read_part(input, length)?;
        // Before version 3 the text is Latin-1.
        match version[0] {
            3 => Self::parse(&String::from_utf8_lossy(&text), field),
            _ => Self::parse(&String::from_iter(text.into_iter().map(char::from)), field),
        }
    }

    fn parse(text: &str, field: Option<&str>) -> Result<Self> {
        let entries = literal::dictionary(text)?;
        let entry = |name| entries.iter().rfind(|entry| entry.0 == name).map(|entry| entry.1);
        let damaged = |name| anyhow!("the header is damaged: '{name}' is missing or invalid");

        let described = entry("descr").ok_or_else(|| damaged("descr"))?;
        let records = match (described.starts_with('['), field) {
            (true, Some(name)) => {
                Some(Box::new((described.to_owned(), Field::find(described, name)?)))
            }
            (true, None) => bail!(
                "it holds a structured array; save one numeric field, as in array['name'], or \
                 name it with --field to sort, grade or top-k"
            ),
            (false, Some(name)) => {
                bail!("it is not a structured array, so it has no field `{name}`")
            }
            (false, None) => None,
        };
        let descr =
            records.as_deref().map(|(_, field)| &*field.descr).or(literal::string(described));
        let descr = descr.ok_or_else(|| damaged("descr"))?;
        let fortran_order = entry("fortran_order").and_then(literal::boolean);
        let shape = entry("shape").and_then(literal::integers).ok_or_else(|| damaged("shape"))?;
        let axis = |&length: &i128| {
            usize::try_from(length).map_err(|_| anyhow!("the shape has an axis of length {length}"))
        };
        Ok(Self {
            type_code: descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr).to_owned(),
            big_endian: descr.starts_with('>')
                || (cfg!(target_endian = "big") && !descr.starts_with('<')),
            fortran_order: fortran_order.ok_or_else(|| damaged("fortran_order"))?,
            shape: shape.iter().map(axis).collect::<Result<_>>()?,
            records,
        })
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let byte_order = match (self.type_code.as_str(), self.big_endian) {
            ("b1" | "u1" | "i1", _) => '|',
            (_, true) => '>',
            (_, false) => '<',
        };
        encode(&format!("'{byte_order}{}'", self.type_code), &self.shape)
    }
}

impl Records {
    pub(super) fn header(&self) -> Result<Vec<u8>> {
        encode(&self.descr, &self.shape)
    }
}

/// In format 1.0, unless the names of fields need the room or the UTF-8 of 3.0.
fn encode(descr: &str, shape: &[usize]) -> Result<Vec<u8>> {
    let axes: Vec<_> = shape.iter().map(usize::to_string).collect();
    let mut text = format!(
        "{{'descr': {descr}, 'fortran_order': False, 'shape': ({}{}), }}",
        axes.join(", "),
        if axes.len() == 1 { "," } else { "" },
    );
    let fits_first = text.is_ascii() && text.len() + ALIGNMENT < usize::from(u16::MAX);
    let (version, length_bytes) = if fits_first { ([1, 0], 2) } else { ([3, 0], 4) };
    // Beside the text there is a final newline.
    let unpadded = MAGIC.len() + version.len() + length_bytes + text.len() + 1;
    text += &" ".repeat(unpadded.next_multiple_of(ALIGNMENT) - unpadded);
    text.push('\n');
    let length = u32::try_from(text.len())?.to_le_bytes();
    Ok([MAGIC, &version, &length[..length_bytes], text.as_bytes()].concat())
}

fn read_up_to(input: &mut impl Read, bytes: u32) -> Result<Vec<u8>> {
    let mut part = Vec::new();
    input.take(bytes.into()).read_to_end(&mut part)?;
    Ok(part)
}

fn read_part(input: &mut impl Read, bytes: u32) -> Result<Vec<u8>> {
    let part = read_up_to(input, bytes)?;
    ensure!(part.len() == bytes as usize, "the file is truncated: it ends inside the header");
    Ok(part)
}
