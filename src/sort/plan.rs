//! A built sort or grade without its types: checks the arguments, and hands over to an algorithm.

use super::problem::{Data, Problem, Request};
use super::radix::Radix;
use crate::{Bytes, Cost, Device, Len, Recorder, Result, Scratch};

#[derive(Debug)]
pub(crate) struct Plan {
    problem: Problem,
    radix: Radix,
}

impl Plan {
    pub fn new(device: &Device, request: Request) -> Result<Self> {
        let problem = request.check(device)?;
        Ok(Self { radix: Radix::new(device, &problem)?, problem })
    }

    pub fn scratch(&self) -> Scratch {
        self.radix.scratch()
    }

    pub fn cost(&self, len: u64) -> Cost {
        match len.min(self.problem.max_len.into()) as u32 {
            len if self.has_work(len) => self.radix.cost(len),
            _ => Cost::default(),
        }
    }

    pub fn record(&self, rec: &mut Recorder, data: Data, len: Len, scratch: Bytes) -> Result<()> {
        let (name, label) = if self.problem.is_grade {
            ("grade", c"vkprim grade")
        } else {
            ("sort", c"vkprim sort")
        };
        let scratch = self.scratch().check(name, scratch)?;
        let (data, length) = self.problem.check_data(data, len, scratch)?;
        if !self.has_work(length.capacity) {
            return Ok(());
        }
        rec.chain(label, |rec| self.radix.record(rec, data, length, scratch))
    }

    fn has_work(&self, len: u32) -> bool {
        len > 0 && (self.problem.is_grade || !self.problem.order.bits.is_empty())
    }
}
