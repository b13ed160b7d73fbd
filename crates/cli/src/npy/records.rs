//! Structured arrays: where a field lies in each record.

use anyhow::{Context, Result, bail, ensure};

use super::literal::{self, enclosed};

const DAMAGED: &str = "the header is damaged: 'descr' is invalid";
/// It bounds the stack that a damaged header can take.
const MAX_NESTING: usize = 32;

/// A structured array as it was stored, but in C order.
pub struct Records {
    /// The header's description of a record.
    pub(super) descr: String,
    pub(super) shape: Vec<usize>,
    pub(super) record_bytes: usize,
    pub(super) bytes: Vec<u8>,
}

impl Records {
    /// Puts the records at these indices in their place.
    pub fn reorder(&mut self, indices: impl IntoIterator<Item = usize>) {
        let record = |index| &self.bytes[index * self.record_bytes..][..self.record_bytes];
        self.bytes = indices.into_iter().flat_map(record).copied().collect();
    }
}

/// One number in each record.
pub(super) struct Field {
    /// As a plain array's header has it, such as `<f4`.
    pub descr: String,
    pub offset: usize,
    pub record_bytes: usize,
}

struct Member<'a> {
    name: &'a str,
    /// `None` for an array, and for a nested record.
    descr: Option<&'a str>,
    bytes: usize,
}

impl Field {
    pub fn find(descr: &str, name: &str) -> Result<Self> {
        let members = members(descr, 0)?;
        let record_bytes = total_bytes(&members)?;
        // Padding has no name.
        let Some(at) = members.iter().position(|member| member.name == name && !name.is_empty())
        else {
            let names = members.iter().map(|member| member.name).filter(|name| !name.is_empty());
            bail!("it has no field `{name}`; its fields are {}", Vec::from_iter(names).join(", "))
        };
        let descr =
            members[at].descr.with_context(|| format!("field `{name}` is not one number"))?;
        Ok(Self { descr: descr.into(), offset: total_bytes(&members[..at])?, record_bytes })
    }
}

fn members(descr: &str, nesting: usize) -> Result<Vec<Member<'_>>> {
    let list = enclosed(descr, '[', ']').filter(|_| nesting < MAX_NESTING).context(DAMAGED)?;
    literal::items(list)?.into_iter().map(|tuple| member(tuple, nesting)).collect()
}

/// From `(name, type)` or `(name, type, shape)`, where the name may be `(title, name)`.
fn member(tuple: &str, nesting: usize) -> Result<Member<'_>> {
    let parts = literal::items(enclosed(tuple, '(', ')').context(DAMAGED)?)?;
    let [name, of_type, ref shape @ ..] = parts[..] else { bail!(DAMAGED) };
    let titled = enclosed(name, '(', ')').map(literal::items).transpose()?.unwrap_or_default();
    let name = literal::string(titled.last().unwrap_or(&name)).context(DAMAGED)?;
    let descr = literal::string(of_type);
    let each = match descr {
        Some(descr) => bytes_of(descr)?,
        None => total_bytes(&members(of_type, nesting + 1)?)?,
    };
    let axes = shape.first().map_or(Some(Vec::new()), |shape| literal::integers(shape));
    let times = |bytes: usize, axis: &i128| bytes.checked_mul(usize::try_from(*axis).ok()?);
    let bytes = axes.and_then(|axes| axes.iter().try_fold(each, times)).context(DAMAGED)?;
    Ok(Member { name, descr: descr.filter(|_| shape.is_empty()), bytes })
}

/// Of a type such as `<f4`, `|S5`, `<U5` or `<M8[ns]`.
fn bytes_of(descr: &str) -> Result<usize> {
    let code = descr.trim_start_matches(['<', '>', '|', '=']);
    ensure!(!code.starts_with('O'), "its records hold Python objects; leave that field out");
    let count = code.split('[').next().and_then(|code| code.get(1..)?.parse::<usize>().ok());
    let each = if code.starts_with('U') { size_of::<char>() } else { 1 };
    count.and_then(|count| count.checked_mul(each)).context(DAMAGED)
}

fn total_bytes(members: &[Member]) -> Result<usize> {
    members.iter().try_fold(0usize, |sum, member| sum.checked_add(member.bytes)).context(DAMAGED)
}
