//! The sizes that a description must give.
//!
//! A C caller starts from zeros, so a size of zero was most likely forgotten. Left to stand, it
//! would clamp every device length to nothing, and the calls would succeed.

use vkprim::Result;

use crate::data::with_type;
use crate::operations::{
    bincount, convolution, fft, fill, gather, indirect, merge, pyramid, reduce, runs, scan,
    scatter, search, select, sort, top_k,
};
use crate::result::require;

/// A description of an operation.
pub(crate) trait Info {
    /// Refuses it if a size that has no sound default is zero.
    fn check_sizes(&self) -> Result<()>;
}

macro_rules! required {
    ($($info:ty $(where $type:ident $(or $custom:ident)?)?: $($member:ident $([$axis:literal])?),*;)*) => {$(
        impl Info for $info {
            fn check_sizes(&self) -> Result<()> {
                // A wrong type comes first, as its member does.
                $(if [$(self.$custom.is_null())?].into_iter().all(|is_null: bool| is_null) {
                    with_type!(self.$type, stored, _Any => Ok(()))?;
                })?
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
    merge::VkprimMergeInfo where key_type or custom: max_len;
    pyramid::VkprimPyramidInfo: max_size[0], max_size[1];
    reduce::VkprimReduceInfo where element_type or custom: max_len;
    reduce::VkprimTextureReduceInfo: max_size[0], max_size[1];
    runs::VkprimRunsInfo where key_type: max_len;
    runs::VkprimUniqueInfo where key_type: max_len;
    scan::VkprimScanInfo where element_type or custom: max_len;
    scatter::VkprimScatterInfo: element_size, max_len;
    search::VkprimBoundsInfo: values;
    search::VkprimSearchInfo where key_type: max_len;
    select::VkprimSelectInfo: max_len;
    sort::VkprimSortInfo where key_type or custom: max_len;
    top_k::VkprimTopKInfo where key_type or custom: k, max_len;
}
