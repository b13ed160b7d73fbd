//! The public fill.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::kernels::constants::fill::{MOST_WORDS, ROWS};
use super::kernels::fill;
use crate::device::{Bytes, Device, Operand, Result, Slice, check_disjoint, ensure};
use crate::record::{Cost, Grid, Kernel, Len, Recorder, check_binding, check_loops};
use crate::tile::{CheckedExtent, SMALL_WORKGROUP, Shape};

const WORKGROUP: u32 = SMALL_WORKGROUP;
/// A device length gets at most this many workgroups, which take its tiles in turn. So it needs no
/// grid from the device, and with that no scratch and no indirect barrier.
const MOST_WORKGROUPS: u32 = 2048;

/// Sets elements to one value. It is a single dispatch with no scratch, so
/// [`Recorder::compute_barrier`] orders it like any other operation.
///
/// ```
/// use vkprim::{Fill, Gpu, Len};
///
/// let gpu = Gpu::new()?;
/// let fill = Fill::values::<u32>().build(gpu.device())?;
/// let counters = gpu.upload(&[7, 8, 9])?;
/// gpu.run(|rec| fill.record(rec, counters.slice(), 0, Len::Host(2)))?;
/// assert_eq!(gpu.read(counters.slice())?, [0, 0, 9]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fill<T> {
    device: Device,
    kernel: Kernel<fill::Args>,
    element: PhantomData<fn(T)>,
}

/// The description of a [`Fill`].
#[derive(Clone, Debug)]
#[must_use]
pub struct FillBuilder<T>(PhantomData<fn(T)>);

impl Fill<()> {
    /// Fills elements of up to 16 bytes, or of a multiple of 4 up to 64. Multiples of 4 must start
    /// on a word.
    pub fn values<T: Pod>() -> FillBuilder<T> {
        FillBuilder(PhantomData)
    }
}

impl<T: Pod> FillBuilder<T> {
    /// Compiles the pipeline.
    pub fn build(self, device: &Device) -> Result<Fill<T>> {
        let bytes = size_of::<T>();
        let period = bytes >> bytes.trailing_zeros().min(2);
        ensure!(
            (1..=MOST_WORDS as usize).contains(&period),
            InvalidArgument,
            "cannot fill elements of {bytes} bytes; use 1 to 16, or a multiple of 4 up to 64"
        );
        let (element_bytes, period) = (bytes as u32, period as u32);
        let spec = fill::Spec { workgroup: WORKGROUP, element_bytes, period };
        let device = device.for_any_array();
        let shader = fill::shader(&device, fill::Variant {}, spec)?.copying(element_bytes);
        Ok(Fill { kernel: Kernel::build(&device, shader)?, device, element: PhantomData })
    }
}

impl<T: Pod> Fill<T> {
    /// The cost for `len` elements.
    pub fn cost(&self, len: u64) -> Cost {
        let data_bytes = len.saturating_mul(size_of::<T>() as u64);
        Cost { dispatches: (len > 0).into(), data_bytes, status_bytes: 0 }
    }

    /// Sets the first `len` elements of `target` to `value`.
    pub fn record(&self, rec: &mut Recorder, target: Slice<T>, value: T, len: Len) -> Result<()> {
        let target = if let Len::Host(len) = len { target.truncate(len) } else { target };
        check_binding(&self.device, "the elements to fill", target.size)?;
        let inputs = [("target", target.len())];
        let extent = CheckedExtent::new(len.into(), Shape::Whole, u32::MAX, &inputs)?;
        let target = target.bytes();
        check_disjoint(&[
            Operand::Read("the device length", extent.device_len),
            Operand::Written("target", target),
        ])?;
        if extent.capacity == 0 {
            return Ok(());
        }
        let (target, lead) = target.for_copying(size_of::<T>() as u64);
        let tiles = target.size.div_ceil((4 * ROWS * WORKGROUP).into()) as u32;
        let most = if extent.on_device { MOST_WORKGROUPS } else { u32::MAX };
        let workgroups = tiles.min(most).min(self.device.limits().max_workgroups.saturating_pow(2));
        // A row has a round for each word of the pattern, where a driver does not unroll them.
        let rounds = ROWS * (2 + size_of::<T>().min(MOST_WORDS as usize) as u32);
        check_loops(&self.device, u64::from(tiles.div_ceil(workgroups)) * u64::from(rounds))?;
        let extent = extent.with_placeholder(Bytes::untouched());
        let pattern = pattern(bytemuck::bytes_of(&value), lead as usize);
        let args = &fill::Args { extent, target, lead, workgroups, pattern };
        rec.chain(c"vkprim fill", |rec| rec.dispatch(&self.kernel, args, Grid::Linear(workgroups)))
    }
}

/// The words of `element` repeated, where one copy starts at byte `lead`.
fn pattern(element: &[u8], lead: usize) -> [u32; MOST_WORDS as usize] {
    let mut words = [0; MOST_WORDS as usize];
    let repeated = element.iter().cycle().skip(4 * element.len() - lead);
    bytemuck::bytes_of_mut(&mut words).iter_mut().zip(repeated).for_each(|(to, from)| *to = *from);
    words
}
