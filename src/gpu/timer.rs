//! GPU timestamps around parts of a command buffer.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::context::Context;
use crate::device::{Result, ensure, failed};

const QUERIES_PER_POOL: u32 = 128;

/// The GPU time of one part of a submission.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Span {
    /// The name given to [`Job::timed`](crate::Job::timed), or the kernel's.
    pub name: &'static str,
    /// The time between its timestamps.
    pub time: Duration,
}

pub(super) struct Timer {
    context: Arc<Context>,
    pools: Vec<vk::QueryPool>,
    written: u32,
    /// Names, and the stamps that they lie between.
    pub spans: Vec<(&'static str, u32, u32)>,
}

impl Timer {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, pools: Vec::new(), written: 0, spans: Vec::new() }
    }

    /// Records a timestamp that is taken once all earlier commands finish, and gives its number.
    ///
    /// # Safety
    /// `commands` is being recorded, and the timer outlives its execution.
    pub unsafe fn stamp(&mut self, commands: vk::CommandBuffer) -> Result<u32> {
        let (vk, adapter) = (&self.context.vk, &self.context.adapter);
        ensure!(
            adapter.timestamp_bits > 0,
            Unsupported,
            "{} has no timestamps that can time commands; on MoltenVK they need macOS 15",
            adapter.info.name
        );
        let (pool, query) =
            ((self.written / QUERIES_PER_POOL) as usize, self.written % QUERIES_PER_POOL);
        unsafe {
            if pool == self.pools.len() {
                let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
                let new = vk.create_query_pool(&info.query_count(QUERIES_PER_POOL), None);
                self.pools.push(new.map_err(failed("vkCreateQueryPool"))?);
                vk.cmd_reset_query_pool(commands, self.pools[pool], 0, QUERIES_PER_POOL);
            }
            let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
            vk.cmd_write_timestamp(commands, stage, self.pools[pool], query);
        }
        self.written += 1;
        Ok(self.written - 1)
    }

    /// The spans of a submission that has finished.
    pub fn read(&self) -> Result<Vec<Span>> {
        let mut ticks = vec![0u64; self.written as usize];
        for (&pool, ticks) in self.pools.iter().zip(ticks.chunks_mut(QUERIES_PER_POOL as usize)) {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: each of these queries was written.
            let read = unsafe { self.context.vk.get_query_pool_results(pool, 0, ticks, flags) };
            read.map_err(failed("vkGetQueryPoolResults"))?;
        }
        let adapter = &self.context.adapter;
        let mask = u64::MAX >> (64 - adapter.timestamp_bits.clamp(1, 64));
        let span = |&(name, from, to): &(&'static str, u32, u32)| {
            let ticks = ticks[to as usize].wrapping_sub(ticks[from as usize]) & mask;
            let nanos = ticks as f64 * f64::from(adapter.properties.limits.timestamp_period);
            Span { name, time: Duration::from_nanos(nanos as u64) }
        };
        Ok(self.spans.iter().map(span).collect())
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        for &pool in &self.pools {
            // SAFETY: submissions are waited for.
            unsafe { self.context.vk.destroy_query_pool(pool, None) };
        }
    }
}
