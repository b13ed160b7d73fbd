//! What an export's description builds and records with.

use bytemuck::Pod;
use vkprim::capture::{Captured, capture, stand_in};
use vkprim::{Bytes, Device, Error, Len, Recorder, Result, Scratch, Slice};

use crate::names::check_identifier;
use crate::params::Probe;
use crate::plan::{Buffer, Interface, MAIN, Routine, SCRATCH};

/// The handle of the first stand-in for a buffer. No driver's is likely to be near it.
const FIRST_HANDLE: u64 = u64::from_be_bytes(*b"vkpr\0\0\0\0");
/// The most that an operation reads at once. Some choose their path by a slice's alignment as they
/// are recorded, so an array's offset must not change that.
const ARRAY_ALIGNMENT: u64 = 16;
const PARAMS_BUFFER: &str = "params";
/// A header keeps a bit for each.
const MOST_ROUTINES: usize = 32;

/// What a stand-in stands for: its place in the interface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Named {
    Buffer(usize),
    Memory(usize),
}

/// One class's turn in [`Exporter::capture`](crate::Exporter::capture): a device to build for,
/// stand-ins for the buffers that the host will give, and a recorder.
#[derive(Debug)]
pub struct Capture {
    device: Device,
    probe: Probe,
    pub(crate) interface: Interface,
    /// By handle.
    named: Vec<Named>,
    /// For each routine.
    pub(crate) commands: Vec<Vec<Captured>>,
}

impl Capture {
    pub(crate) fn new(device: Device, probe: Probe) -> Self {
        let memories = vec![SCRATCH.to_owned()];
        let interface =
            Interface { buffers: Vec::new(), memories, routines: Vec::new(), params_size: 0 };
        Self { device, probe, interface, named: Vec::new(), commands: Vec::new() }
    }

    /// The device to build operations and kernels for. It has the class's limits, and runs nothing.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// A buffer of `len` elements, which the host gives under this name.
    pub fn buffer<T: Pod>(&mut self, name: &str, len: u64) -> Result<Slice<T>> {
        Ok(self.bytes(name, len, size_of::<T>() as u64)?.cast())
    }

    /// The same for elements whose size is known only at run time.
    pub fn bytes(&mut self, name: &str, len: u64, element_size: u64) -> Result<Bytes> {
        self.declare(name, len, element_size, ARRAY_ALIGNMENT)
    }

    /// A buffer of a few counts, or of an indirect command. It may start at any word.
    pub fn counts(&mut self, name: &str, len: u64) -> Result<Slice<u32>> {
        Ok(self.declare(name, len, 4, 4)?.cast())
    }

    /// A length that the device reads from the buffer of this name, each time that the plan runs.
    pub fn length(&mut self, name: &str) -> Result<Len> {
        self.counts(name, 1).map(Len::Device)
    }

    /// The plan's scratch. For several operations, give it [`Scratch::shared_by`] them.
    pub fn scratch(&mut self, needed: Scratch) -> Result<Bytes> {
        if self.named.contains(&Named::Memory(0)) {
            let why = "a plan has one scratch; size it with Scratch::shared_by";
            return Err(Error::InvalidArgument(why.into()));
        }
        Ok(self.stand_in(Named::Memory(0), needed.size))
    }

    /// Memory that only the plan uses, and that keeps its contents from run to run, as the tables of
    /// an FFT do. Its size may depend on the class.
    pub fn memory(&mut self, name: &str, needed: Scratch) -> Result<Bytes> {
        self.check_new(name)?;
        self.interface.memories.push(name.to_owned());
        Ok(self.stand_in(Named::Memory(self.interface.memories.len() - 1), needed.size))
    }

    /// A stand-in for parameters that the host gives each time that it records: an operator's
    /// `Params`, the value of a fill, or push constants. Pass it on, whole or word by word, and do not
    /// compute with it or test it.
    ///
    /// Where an operator's are too large for push constants, the plan gets a uniform buffer called
    /// `params`, which the host fills with them.
    pub fn params<P: Pod>(&mut self) -> Result<P> {
        Ok(bytemuck::pod_read_unaligned(&self.params_bytes(size_of::<P>())?))
    }

    /// The same for a size that is known only at run time.
    pub fn params_bytes(&mut self, size: usize) -> Result<Vec<u8>> {
        if self.interface.params_size > 0 {
            let why = "a plan has one set of parameters; put them all in one struct";
            return Err(Error::InvalidArgument(why.into()));
        }
        let bytes = self.probe.bytes(size)?;
        self.interface.params_size = size as u32;
        Ok(bytes)
    }

    /// Records the plan's main routine, and gives back what `steps` return.
    pub fn record<T>(&mut self, steps: impl FnOnce(&mut Recorder) -> Result<T>) -> Result<T> {
        self.routine(MAIN, steps)
    }

    /// Records another routine, which the host may run on the same buffers.
    pub fn routine<T>(
        &mut self,
        name: &str,
        steps: impl FnOnce(&mut Recorder) -> Result<T>,
    ) -> Result<T> {
        let (commands, returned) = capture(&self.device, steps)?;
        self.add(Routine { name: name.to_owned(), is_setup: false }, commands).map(|()| returned)
    }

    /// Records a routine that the host must have run before any that is recorded here after it.
    pub fn setup<T>(
        &mut self,
        name: &str,
        steps: impl FnOnce(&mut Recorder) -> Result<T>,
    ) -> Result<T> {
        let (commands, returned) = capture(&self.device, steps)?;
        self.add(Routine { name: name.to_owned(), is_setup: true }, commands).map(|()| returned)
    }

    /// Adds the buffer in which the host keeps parameters that kernels read as a uniform block.
    pub(crate) fn add_params_buffer(&mut self, size: u64) -> Result<()> {
        self.check_new(PARAMS_BUFFER)?;
        self.interface.buffers.push(Buffer {
            name: PARAMS_BUFFER.into(),
            len: 1,
            element_size: size,
            least_alignment: ARRAY_ALIGNMENT,
            is_uniform: true,
        });
        Ok(())
    }

    pub(crate) fn named(&self, handle: u64) -> Result<Named> {
        let index = handle.checked_sub(FIRST_HANDLE).and_then(|index| usize::try_from(index).ok());
        index.and_then(|index| self.named.get(index).copied()).ok_or_else(|| {
            Error::InvalidArgument("a dispatch binds a slice that its Capture did not give".into())
        })
    }

    fn add(&mut self, routine: Routine, commands: Vec<Captured>) -> Result<()> {
        let (routines, name) = (&mut self.interface.routines, &routine.name);
        check_identifier("a routine", name)?;
        if routines.iter().any(|other| other.name == *name) {
            return Err(Error::InvalidArgument(format!("the routine {name} is recorded twice")));
        }
        if routines.len() == MOST_ROUTINES {
            return Err(Error::InvalidArgument(format!("{MOST_ROUTINES} routines are the most")));
        }
        routines.push(routine);
        self.commands.push(commands);
        Ok(())
    }

    fn declare(
        &mut self,
        name: &str,
        len: u64,
        element_size: u64,
        alignment: u64,
    ) -> Result<Bytes> {
        self.check_new(name)?;
        let size = len.saturating_mul(element_size);
        if !(1..=u64::from(u32::MAX - 3)).contains(&size) {
            return Err(Error::InvalidArgument(format!(
                "{name} would have {len} elements of {element_size} bytes; a buffer of a plan \
                 holds at least one byte, and less than 4 GiB"
            )));
        }
        let buffers = &mut self.interface.buffers;
        buffers.push(Buffer {
            name: name.to_owned(),
            len,
            element_size,
            least_alignment: alignment,
            is_uniform: false,
        });
        let named = Named::Buffer(buffers.len() - 1);
        Ok(self.stand_in(named, size))
    }

    fn check_new(&self, name: &str) -> Result<()> {
        check_identifier("a buffer", name)?;
        let buffers = self.interface.buffers.iter().map(|buffer| &buffer.name);
        match buffers.chain(&self.interface.memories).any(|other| other == name) {
            true => Err(Error::InvalidArgument(format!("two buffers are called {name}"))),
            false => Ok(()),
        }
    }

    fn stand_in(&mut self, named: Named, size: u64) -> Bytes {
        self.named.push(named);
        stand_in(FIRST_HANDLE + self.named.len() as u64 - 1, size)
    }
}
