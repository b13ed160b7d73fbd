//! What a bincount is to do, in the kernels' terms, and the arguments of one run.

use super::bins::Bins;
use super::kernels::Binning;
use crate::device::{Bytes, Device, Result, Shader, Slice, ensure};
use crate::record::{CarvedScratch, Recorder, check_binding, check_workgroups};
use crate::tile::{Call, CheckedExtent, Shape, check_max_len};
use crate::types::{Format, Storage};

/// Of the kernels that have an invocation for each bin.
pub(super) const PER_BIN_WORKGROUP: u32 = 128;

/// Rows of fewer terms would leave most of a workgroup idle.
const SHORT_ROW_TERMS: u32 = 512;

/// Builds kernel `$name` in a variant, and with a `Spec`.
macro_rules! kernel {
    ($device:expr, $problem:expr, $name:ident { $($variant:tt)* }, { $($spec:tt)* }) => {{
        let (variant, spec) = ($name::Variant { $($variant)* }, $name::Spec { $($spec)* });
        $crate::record::Kernel::build($device, $problem.fit($name::shader($device, variant, spec)?))?
    }};
}
pub(super) use kernel;

/// How float weights are added. Both ways give the same bits on every run and every device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Summation {
    /// Each bin equals the plain CPU loop, bit for bit.
    #[default]
    InputOrder,
    /// Each bin has the same bits for any permutation of the input. It needs no sort, and is closer
    /// to the exact sum.
    OrderFree,
}

/// A builder's settings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub bins: Bins,
    pub accumulate: bool,
    pub shape: Shape,
    /// The weights of each value.
    pub width: u64,
    pub weights: Option<Format>,
    pub summation: Summation,
    pub max_len: Option<u64>,
}

/// A checked description. One binding holds all bins, and all elements.
///
/// A value may have several weights. Sums in input order keep them together, as the `columns` of
/// one *term*. The other methods take each weight as a term of its own, with a bin of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem {
    /// The terms and the bins of one row.
    pub max_len: u32,
    pub bins: u32,
    pub rows: u32,
    /// Where short rows are taken as one: the values and the bins of each. Otherwise zero.
    pub short_row_len: u32,
    pub short_row_bins: u32,
    /// The most values of all rows.
    pub capacity: u32,
    pub range: [f32; 3],
    pub values: u32,
    pub value_bytes: u64,
    pub kind: u32,
    pub wide: bool,
    /// As the caller stores one; 0 without weights.
    pub weight_bytes: u64,
    pub storage: Storage,
    /// Of one value. At least one of these two is 1.
    pub terms_each: u32,
    pub columns: u32,
    pub accumulate: bool,
}

impl Options {
    pub fn check(self, device: &Device) -> Result<Problem> {
        let Self { bins, accumulate, shape, width, .. } = self;
        shape.check(device, "value")?;
        let range = bins.check()?;
        ensure!(width > 0, InvalidArgument, "a value must have at least one weight");
        let format = self.weights.unwrap_or(Format::UNUSED);
        let bytes_each = u64::from(format.sum_bytes()).saturating_mul(width);
        let capacity =
            check_max_len(device, "bincount", self.max_len, bytes_each.max(bins.value_bytes))?;
        let (row_len, rows) = (shape.row_len(capacity), shape.most_parts(capacity).max(1));
        // Scratch has a full row for the last one too.
        check_max_len(device, "bincount", Some(u64::from(row_len) * u64::from(rows)), bytes_each)?;

        let all_bins = bins.count.saturating_mul(rows.into());
        check_binding(device, &self.name_of_bins(rows), all_bins.saturating_mul(bytes_each))?;
        if format.is_float() {
            check_workgroups(
                device.limits(),
                (all_bins * width).div_ceil(PER_BIN_WORKGROUP.into()),
            )?;
        }
        let in_order = format.is_float() && self.summation == Summation::InputOrder;
        let (terms_each, columns) = if in_order { (1, width as u32) } else { (width as u32, 1) };
        // A sum in input order packs all rows into one list anyway.
        let are_short = rows > 1 && !in_order && row_len * terms_each < SHORT_ROW_TERMS;
        let (short_row_len, short_row_bins) =
            if are_short { (row_len, bins.count as u32) } else { (0, 0) };
        let (row_len, row_bins, rows) =
            if are_short { (capacity, all_bins, 1) } else { (row_len, bins.count, rows) };
        Ok(Problem {
            max_len: row_len * terms_each,
            bins: row_bins as u32 * terms_each,
            rows,
            short_row_len,
            short_row_bins,
            capacity,
            range,
            values: bins.values(),
            value_bytes: bins.value_bytes,
            kind: format.kind as u32,
            wide: format.wide,
            weight_bytes: self.weights.map_or(0, |format| format.stored_bytes().into()),
            storage: format.storage,
            terms_each,
            columns,
            accumulate,
        })
    }

    /// As errors call them.
    fn name_of_bins(self, rows: u32) -> String {
        let mut name = format!("{} bins", self.bins.count);
        if self.width > 1 {
            name += &format!(" of width {}", self.width);
        }
        if rows > 1 {
            name += &format!(" in each of {rows} rows");
        }
        name
    }
}

impl Problem {
    /// As the kernels see it.
    pub fn shape(&self) -> Shape {
        Shape::Rows { len: (self.max_len / self.terms_each).max(1).into() }
    }

    /// The terms of the longest row, and of all rows together, where there are `len` values.
    pub fn lens(&self, len: u32) -> (u32, u32) {
        let terms = len * self.terms_each;
        (terms.min(self.max_len), terms)
    }

    pub fn all_bins(&self) -> u32 {
        self.bins * self.rows
    }

    pub fn outputs(&self) -> u32 {
        self.all_bins() * self.columns
    }

    /// The kernel, with halves in its binding of the weights if they are stored so.
    pub fn fit<A>(&self, shader: Shader<A>) -> Shader<A> {
        shader.in_halves(self.storage != Storage::Whole, "weights")
    }

    /// Of a weight in scratch, and of a bin of the output.
    pub fn sum_bytes(&self) -> u64 {
        if self.wide { 8 } else { 4 }
    }

    /// The traffic to a bin of the output when a float sum is written or added to it.
    pub fn output_bytes(&self) -> u64 {
        self.sum_bytes() * (1 + u64::from(self.accumulate))
    }
}

/// The checked arguments of one run.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub binning: Binning,
    pub extent: CheckedExtent,
    pub output: Bytes,
    pub clears_ignored: bool,
    /// The most terms of one row, and of all rows.
    pub longest_row: u32,
    pub elements: u32,
    pub scratch: CarvedScratch,
}

impl Run {
    /// The one barrier after all the clearing, and the grids for a device length.
    pub fn setup_barrier(&self, rec: &mut Recorder) {
        if self.extent.on_device { rec.indirect_barrier() } else { rec.compute_barrier() }
    }
}

pub(super) fn check_output(
    call: &mut Call,
    output: Bytes,
    bin_bytes: u64,
    bins: u32,
) -> Result<Bytes> {
    let holds = output.len() / bin_bytes;
    ensure!(
        holds >= bins.into(),
        InvalidArgument,
        "the output holds {holds} elements but there are {bins} bins in all"
    );
    call.writes("the output", output, u64::from(bins) * bin_bytes)
}

pub(super) fn check_ignored(call: &mut Call, ignored: Option<Slice<u32>>) -> Result<Option<Bytes>> {
    ensure!(
        ignored.is_none_or(|slice| !slice.is_empty()),
        InvalidArgument,
        "ignored is empty; give it one element, or pass None"
    );
    ignored.map(|slice| call.writes("ignored", slice, 1u32)).transpose()
}
