//! The sizes that a description must give.
//!
//! A C caller starts from zeros, so a size of zero was most likely forgotten. Left to stand, it
//! would clamp every device length to nothing, and the calls would succeed.

use vkprim::Result;

use crate::operations::{
    bincount, convolution, fft, fill, gather, indirect, merge, pyramid, reduce, runs, scan, search,
    select, sort, top_k,
};
use crate::result::require;

/// A description of an operation.
pub(crate) trait Info {
    /// Refuses it if a size that has no sound default is zero.
    fn check_sizes(&self) -> Result<()>;
}

macro_rules! required {
    ($($info:ty: $($member:ident $([$axis:literal])?),*;)*) => {$(
        impl Info for $info {
            fn check_sizes(&self) -> Result<()> {
                $(require(
                    self.$member$([$axis])? != 0,
                    concat!(
                        stringify!($member),
                        $("[", $axis, "]",)?
                        " is 0, and has no default; set it to at least 1"
                    ),
                )?;)*
                Ok(())
            }
        }
    )*};
}

required! {
    bincount::VkprimBincountInfo: bins, max_len;
    bincount::VkprimTextureHistogramInfo: bins, max_size[0], max_size[1];
    convolution::VkprimConvolutionInfo: rank;
    fft::VkprimFftInfo: rank;
    fill::VkprimFillInfo: element_size;
    gather::VkprimGatherInfo: element_size, max_len;
    indirect::VkprimIndirectInfo: factor, max_len;
    merge::VkprimMergeInfo: max_len;
    pyramid::VkprimPyramidInfo: max_size[0], max_size[1];
    reduce::VkprimReduceInfo: max_len;
    reduce::VkprimTextureReduceInfo: max_size[0], max_size[1];
    runs::VkprimRunsInfo: max_len;
    runs::VkprimUniqueInfo: max_len;
    scan::VkprimScanInfo: max_len;
    search::VkprimBoundsInfo: values;
    search::VkprimSearchInfo: max_len;
    select::VkprimSelectInfo: max_len;
    sort::VkprimSortInfo: max_len;
    top_k::VkprimTopKInfo: k, max_len;
}
