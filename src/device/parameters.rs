//! Reads a profile entry's parameters, each with its default and legal range.

use super::adopted::Device;
use super::error::{Result, ensure};
use super::limits::Limits;
use super::profile::ProfileEntry;

pub(crate) struct Parameters<'a> {
    pub limits: &'a Limits,
    entry: Option<&'a ProfileEntry>,
}

impl<'a> Parameters<'a> {
    pub fn new(
        device: &'a Device,
        entry: Option<&'a ProfileEntry>,
        known: &[&str],
    ) -> Result<Self> {
        entry.map_or(Ok(()), |entry| entry.allow_only(known))?;
        Ok(Self { limits: device.limits(), entry })
    }

    /// The default is brought into the range; an entry's value outside it is an error.
    pub fn get(&self, name: &str, default: u32, least: u32, most: u32) -> Result<u32> {
        let value = self.given(name)?.unwrap_or(default.min(most).max(least));
        self.require(name, (least..=most).contains(&value), &format!("{least} to {most} here"))?;
        Ok(value)
    }

    /// `name`, or the `old` name of the same parameter if the entry sets that.
    pub fn name_in_use(&self, name: &'static str, old: &'static str) -> Result<&'static str> {
        let uses_old = self.given(old)?.is_some();
        self.require(
            old,
            self.given(name)?.is_none(),
            &format!("left out, since {name} is the same"),
        )?;
        Ok(if uses_old { old } else { name })
    }

    pub fn power_of_two(&self, name: &str, default: u32, least: u32, most: u32) -> Result<u32> {
        let value = self.get(name, default, least, most)?;
        self.require(name, value.is_power_of_two(), "a power of two")?;
        Ok(value)
    }

    /// A power of two from 16 that holds whole subgroups, and whose invocations can each have
    /// `shared_bytes` of shared memory.
    pub fn workgroup(&self, default: u32, shared_bytes: u32) -> Result<u32> {
        let limits = self.limits;
        let (least_bytes, room) = (16 * u64::from(shared_bytes), limits.shared_bytes);
        ensure!(
            least_bytes <= room.into(),
            LimitExceeded,
            "the smallest workgroup needs {least_bytes} bytes of shared memory for its results, \
             and the device has {room}: use a smaller result type"
        );
        let most = limits.max_invocations.min(room / shared_bytes.max(1));
        let most = 1 << most.clamp(1, 1024).ilog2();
        self.power_of_two("workgroup", default, limits.max_lanes.max(32).min(most), most)
    }

    /// The workgroup that the entry names, for a kernel that takes any number of whole subgroups.
    pub fn given_workgroup(&self) -> Result<Option<u32>> {
        let given = self.given("workgroup")?;
        let (lanes, most) = (self.limits.max_lanes, self.limits.max_invocations);
        let legal = given.is_none_or(|workgroup| self.limits.holds_workgroup(workgroup));
        self.require("workgroup", legal, &format!("a multiple of {lanes} from 16 to {most}"))?;
        Ok(given)
    }

    /// The value beside the word that the entry names.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let given = self.entry.map(|entry| entry.get::<String>(name)).transpose()?.flatten();
        let chosen = choices.iter().find(|choice| Some(choice.0) == given.as_deref());
        let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        self.require(name, chosen.is_some(), &format!("one of {}", words.join(", ")))?;
        Ok(chosen.map(|choice| choice.1))
    }

    pub fn given(&self, name: &str) -> Result<Option<u32>> {
        Ok(self.entry.map(|entry| entry.get(name)).transpose()?.flatten())
    }

    /// Blames the entry if it sets `name`, and that is not `what` it must be.
    pub fn require(&self, name: &str, holds: bool, what: &str) -> Result<()> {
        match self.entry {
            Some(entry) if !holds && entry.get::<String>(name)?.is_some() => {
                Err(entry.illegal(format_args!("{name} must be {what}")))
            }
            _ => Ok(()),
        }
    }
}
