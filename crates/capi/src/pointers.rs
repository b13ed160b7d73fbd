//! Reads and writes through the caller's pointers.

use vkprim::{Error, Result};

use crate::result::{VkprimResult, guard, invalid};

/// No struct will come near this, so a larger `struct_size` is garbage.
const LARGEST_STRUCT: usize = 4096;

/// A struct that later versions may add members to.
///
/// # Safety
/// It is `repr(C)`, starts with `struct_size: usize`, and all zeros are a valid value. It ends
/// without padding, where an older caller's garbage would pass for a new member.
pub(crate) unsafe trait Growing: Sized {
    /// Its size when it first came out, which the oldest callers pass. It never changes, so it is
    /// [`size_through`] the member that was then the last.
    const FIRST_SIZE: usize;
}

/// The size of `Self` if `$member` were its last.
macro_rules! size_through {
    ($member:ident) => {{
        let member = $crate::pointers::size_of_member(|whole: &Self| &whole.$member);
        (::std::mem::offset_of!(Self, $member) + member).next_multiple_of(align_of::<Self>())
    }};
}
pub(crate) use size_through;

pub(crate) const fn size_of_member<Whole, Member>(_: fn(&Whole) -> &Member) -> usize {
    size_of::<Member>()
}

/// A copy of the caller's struct. Members that an older header lacks are zero, and those that a
/// newer one adds must be.
///
/// # Safety
/// `pointer` is null, or holds as many bytes as its `struct_size` says.
pub(crate) unsafe fn read<T: Growing>(name: &str, pointer: *const T) -> Result<T> {
    let size = *unsafe { borrow(name, pointer.cast::<usize>()) }?;
    if !(T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size) {
        return Err(invalid(format!("{name}->struct_size is {size}; set it to sizeof(*{name})")));
    }
    let (bytes, known) = (pointer.cast::<u8>(), size.min(size_of::<T>()));
    if (known..size).any(|at| unsafe { bytes.add(at).read() } != 0) {
        let why = format!("{name} sets members that this version of vkprim lacks; update it");
        return Err(Error::Unsupported(why));
    }
    let mut value = std::mem::MaybeUninit::<T>::zeroed();
    unsafe {
        bytes.copy_to_nonoverlapping(value.as_mut_ptr().cast(), known);
        Ok(value.assume_init())
    }
}

/// # Safety
/// `pointer` is null, or valid for `'a`.
pub(crate) unsafe fn borrow<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// # Safety
/// `pointer` is null, or valid and not otherwise used for `'a`.
pub(crate) unsafe fn borrow_mut<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// The caller's array, or `None` for null.
///
/// # Safety
/// `pointer` is null, or holds `len` elements for `'a`.
pub(crate) unsafe fn array<'a, T>(pointer: *const T, len: u32) -> Option<&'a [T]> {
    (!pointer.is_null()).then(|| unsafe { std::slice::from_raw_parts(pointer, len as usize) })
}

/// Stores the object that `make` returns in `out`, or else null.
///
/// # Safety
/// `out` is null or writable.
pub(crate) unsafe fn give<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> VkprimResult {
    guard(|| {
        unsafe { store(out, std::ptr::null_mut()) }?;
        unsafe { store(out, Box::into_raw(Box::new(make()?))) }
    })
}

/// # Safety
/// `out` is null or writable.
pub(crate) unsafe fn store<T>(out: *mut T, value: T) -> Result<()> {
    if out.is_null() {
        return Err(null("out"));
    }
    unsafe { out.write(value) };
    Ok(())
}

/// # Safety
/// `object` is null, or came from [`give`] and is not used again.
pub(crate) unsafe fn destroy<T>(object: *mut T) {
    guard(|| {
        drop((!object.is_null()).then(|| unsafe { Box::from_raw(object) }));
        Ok(())
    });
}

pub(crate) fn null(name: &str) -> Error {
    invalid(format!("{name} must not be NULL"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[repr(C)]
    struct SecondVersion([usize; 3]);

    unsafe impl Growing for SecondVersion {
        const FIRST_SIZE: usize = 2 * WORD;
    }

    const WORD: usize = size_of::<usize>();

    fn members(words: [usize; 4]) -> Result<[usize; 2]> {
        let SecondVersion([_, first, second]) = unsafe { read("info", words.as_ptr().cast()) }?;
        Ok([first, second])
    }

    #[test]
    fn an_older_callers_struct_gets_zeros_for_new_members() {
        assert_eq!(members([2 * WORD, 5, 6, 7]), Ok([5, 0]));
    }

    #[test]
    fn a_newer_callers_struct_passes_only_if_it_sets_nothing_new() {
        assert_eq!(members([4 * WORD, 5, 6, 0]), Ok([5, 6]));
        assert!(matches!(members([4 * WORD, 5, 6, 7]), Err(Error::Unsupported(_))));
    }

    #[test]
    fn a_size_that_no_version_has_is_refused() {
        for size in [0, WORD, usize::MAX] {
            assert!(matches!(members([size, 5, 6, 7]), Err(Error::InvalidArgument(_))));
        }
    }
}
