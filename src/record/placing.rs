//! Picks the form of a kernel that its slices need, and tells it where each of them starts.

use std::sync::Arc;

use ash::vk::Handle;

use super::args::{ArgWriter, Resource};
use crate::device::{
    ADDRESS_ALIGNMENT, Binding, Bytes, Device, Error, Forms, MAX_SLICE_BYTES, Pipeline, PlaceWord,
    Places, Result,
};

const WORD_BYTES: u32 = 4;
/// As many parts of a view as a kernel can divide into runs.
const MOST_PARTS: u64 = 1 << 31;

/// One slice of a dispatch.
struct Given<'a> {
    kernel: &'static str,
    binding: &'a Binding,
    slice: Bytes,
}

/// Makes `args` ready to bind. The table is for a form that is not the plain one.
///
/// The slices' buffers must be alive.
pub(super) fn place<'a>(
    device: &Device,
    forms: &'a Forms,
    args: &mut ArgWriter,
) -> Result<(&'a Arc<Pipeline>, Option<Places>)> {
    let code = &forms.plain.code;
    let all_given = |args: &ArgWriter| {
        let resources = args.resources;
        code.bindings.iter().filter_map(move |binding| {
            match resources.get(binding.index as usize)? {
                &Resource::Buffer { slice, .. } => {
                    Some(Given { kernel: code.name, binding, slice })
                }
                _ => None,
            }
        })
    };
    let (mut has_views, mut needs_addresses) = (false, false);
    for given in all_given(args).filter(|given| !given.slice.is_untouched()) {
        has_views |= given.is_view(forms)?;
        needs_addresses |= given.needs_address(device, forms)?;
    }
    #[cfg(feature = "testing")]
    if device.hooks.always_edited {
        (has_views, needs_addresses) = (true, true);
    }
    let addressed = forms.addressed.as_ref().filter(|_| needs_addresses);
    let edited = addressed.or(forms.strided.as_ref().filter(|_| has_views));

    let mut places = Places::new();
    for given in all_given(args).filter(|given| !given.slice.is_untouched()) {
        let (slice, lead) = given.place(device, addressed.is_some(), &mut places)?;
        args.resources[given.binding.index as usize] = Resource::Buffer { slice, lead };
        if let Some((at, stride)) = given.binding.start {
            // A view's lead is in the table, since it is added after the gaps.
            let lead = if given.slice.stride.is_some() { 0 } else { lead };
            args.set_push_word(at, (lead / u64::from(stride)) as u32);
        }
    }
    for untouched in all_given(args).filter(|given| given.slice.is_untouched()) {
        // One that is used alike, so that it adds no hazard.
        let others = all_given(args).filter(|given| !given.slice.is_untouched());
        let alike = others.min_by_key(|given| given.binding.writes != untouched.binding.writes);
        let Some(Resource::Buffer { slice, lead }) =
            alike.map(|it| args.resource(it.binding.index))
        else {
            return Err(untouched.refused("has no buffer to stand in for it"));
        };
        untouched.set_address(device, (slice, lead), addressed.is_some(), &mut places);
        args.resources[untouched.binding.index as usize] = Resource::Buffer { slice, lead };
        if let Some((at, stride)) = untouched.binding.start {
            args.set_push_word(at, lead.div_ceil(stride.into()) as u32);
        }
    }
    #[cfg(feature = "testing")]
    for binding in code.bindings.iter().filter(|b| b.index == crate::device::COUNTER_BINDING) {
        let counters = Given { kernel: code.name, binding, slice: device.hooks.counters };
        counters.place(device, addressed.is_some(), &mut places)?;
    }
    Ok((edited.unwrap_or(&forms.plain), edited.map(|_| places)))
}

impl Given<'_> {
    fn refused(&self, why: &str) -> Error {
        Error::InvalidArgument(format!("kernel {}: {} {why}", self.kernel, self.binding.name))
    }

    /// It is an error if it is one, and the kernel cannot take it.
    fn is_view(&self, forms: &Forms) -> Result<bool> {
        let Some(stride) = self.slice.stride else { return Ok(false) };
        if self.binding.start.is_none() {
            return Err(self.refused("cannot be a strided view"));
        }
        if forms.strided.is_none() {
            return Err(self.refused(
                "is a strided view; only an operation that was built for Device::strided() takes one",
            ));
        }
        let (part, whole) = (u64::from(self.binding.part_bytes), self.binding.whole_bytes());
        let is_aligned = [self.slice.offset, stride.step()].iter().all(|n| n.is_multiple_of(part));
        if !is_aligned || !stride.run().is_multiple_of(whole.into()) {
            return Err(self.refused(&format!(
                "is a view of {} in each {} bytes from byte {}; the first must be a multiple of \
                 {whole}, and the others of {part}",
                stride.run(),
                stride.step(),
                self.slice.offset
            )));
        }
        if self.slice.size / part > MOST_PARTS {
            return Err(
                self.refused("is a view of single bytes, and may hold 2^31 of them at most")
            );
        }
        Ok(true)
    }

    /// It is an error if it does, and the kernel has no such form.
    fn needs_address(&self, device: &Device, forms: &Forms) -> Result<bool> {
        let has_form = forms.addressed.is_some();
        if self.slice.buffer.is_null() {
            let why = "is a bare address; only an operation that was built for Device::addressed() takes one";
            return if has_form { Ok(true) } else { Err(self.refused(why)) };
        }
        let (bound, limits) = (self.bound().0, device.limits());
        let lead = self.lead(bound.offset, limits.offset_alignment)?;
        let fits = bound.size.saturating_add(lead) <= limits.max_binding_bytes;
        if !fits && !has_form {
            return Err(self.too_large(device, lead, limits.max_binding_bytes));
        }
        Ok(!fits)
    }

    fn too_large(&self, device: &Device, lead: u64, limit: u64) -> Error {
        let (Self { kernel, binding, .. }, size) = (self, self.bound().0.size);
        Error::LimitExceeded(format!(
            "kernel {kernel}: {} takes {size} bytes and {lead} more for alignment, {}",
            binding.name,
            device.over_the_limit(limit)
        ))
    }

    /// What the binding must cover; and for a view, the bytes of that which lie before it.
    fn bound(&self) -> (Bytes, u32) {
        if self.slice.stride.is_some() { self.slice.in_whole_words() } else { (self.slice, 0) }
    }

    /// Gives the slice to bind, and the bytes to bind before it.
    fn place(
        &self,
        device: &Device,
        by_address: bool,
        places: &mut Places,
    ) -> Result<(Bytes, u64)> {
        let (mut bound, before_view) = self.bound();
        let lead = match by_address {
            true => self.lead(device.core.address_of(bound), ADDRESS_ALIGNMENT)?,
            false => self.lead(bound.offset, device.limits().offset_alignment)?,
        };
        let unit = if self.binding.in_words { WORD_BYTES.into() } else { 1 };
        let end = bound.size.saturating_add(lead).checked_next_multiple_of(unit);
        let Some(end @ ..=MAX_SLICE_BYTES) = end else {
            return Err(self.too_large(device, lead, MAX_SLICE_BYTES));
        };
        bound.size = end - lead;
        self.set_address(device, (bound, lead), by_address, places);
        if let Some(stride) = self.slice.stride {
            let index = self.binding.index;
            let parts = |bytes: u64| (bytes / u64::from(self.binding.part_bytes)) as u32;
            places.set_run(index, parts(stride.run()));
            places.set(index, PlaceWord::Gap, parts(stride.step() - stride.run()));
            places.set(index, PlaceWord::Lead, parts(lead + u64::from(before_view)));
            places.set(index, PlaceWord::Last, parts(self.slice.size) - 1);
        }
        Ok((bound, lead))
    }

    fn set_address(
        &self,
        device: &Device,
        (bound, lead): (Bytes, u64),
        by_address: bool,
        places: &mut Places,
    ) {
        if by_address {
            let (index, address) = (self.binding.index, device.core.address_of(bound) - lead);
            places.set(index, PlaceWord::AddressLow, address as u32);
            places.set(index, PlaceWord::AddressHigh, (address >> 32) as u32);
            places.set(index, PlaceWord::Size, (lead + bound.size) as u32);
        }
    }

    /// The bytes to go back from `start`, to a multiple of `alignment` from which whole elements
    /// reach it.
    fn lead(&self, start: u64, alignment: u64) -> Result<u64> {
        let stride = match self.binding.start {
            Some(_) if self.slice.stride.is_some() => WORD_BYTES.into(),
            Some((_, stride)) => stride.into(),
            None => alignment,
        };
        // A stride such as 12 may have to go back several alignments to reach an element's start.
        let leads = (0..stride).map(|steps| start % alignment + steps * alignment);
        let lead = leads.take_while(|&lead| lead <= start).find(|lead| lead.is_multiple_of(stride));
        let name = self.binding.name;
        let cure = || match self.binding.start {
            Some(_) => "the size of its elements; start it on one".to_owned(),
            None => format!(
                "the device's offset alignment; to start at any element, make {name} an array, \
                 add `uint {name}_at` to the push constants, and add that to each index"
            ),
        };
        lead.ok_or_else(|| {
            self.refused(&format!(
                "starts at byte {start}, which is not a multiple of {stride}, {}",
                cure()
            ))
        })
    }
}
