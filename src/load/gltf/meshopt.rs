//! Decompresses a buffer view of `EXT_meshopt_compression` or `KHR_meshopt_compression`.
//!
//! The library's decoders are safe on any bytes, but only assert what they need of strides and counts, so those are
//! checked here.

use bytemuck::cast_slice_mut;

use super::budget::Budget;
use super::schema::{Meshopt, MeshoptFilter as Filter, MeshoptMode as Mode};
use crate::load::Fault;

const MAX_STRIDE: usize = 256;

/// The view's bytes. They are held as words, which the filters need for alignment.
pub fn decode(view: &Meshopt, encoded: &[u8], budget: &Budget) -> Result<Vec<u32>, Fault> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    let allowed = match (view.mode, view.filter) {
        (Mode::Attributes, Filter::None | Filter::Exponential) => {
            stride.is_multiple_of(4) && (4..=MAX_STRIDE).contains(&stride)
        }
        (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
        (Mode::Attributes, Filter::Quaternion) => stride == 8,
        (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count.is_multiple_of(3),
        (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
        (Mode::Triangles | Mode::Indices, _) => false,
    };
    if !allowed {
        let (mode, filter) = (view.mode, view.filter);
        return Err(malformed!(
            "meshopt's mode {mode:?} with filter {filter:?} cannot hold {count} items of {stride} bytes"
        ));
    }
    // No mode packs tighter than a byte for each word of a block of 256 vertices.
    if count.saturating_mul(stride) / 1024 > encoded.len() {
        return Err(malformed!("{} bytes of meshopt data cannot hold {count} items", encoded.len()));
    }

    let length = (count * stride).div_ceil(4);
    let mut words = budget.reserve(length)?;
    words.resize(length, 0_u32);
    let decoder = match view.mode {
        Mode::Attributes => meshopt::ffi::meshopt_decodeVertexBuffer,
        Mode::Triangles => meshopt::ffi::meshopt_decodeIndexBuffer,
        Mode::Indices => meshopt::ffi::meshopt_decodeIndexSequence,
    };
    // The crate's safe wrappers fix the stride at compile time.
    // SAFETY: each decoder writes `count * stride` bytes, which `words` holds, and reads only within `encoded`. Its
    // conditions on `stride` and `count` are those checked above.
    let status = unsafe { decoder(words.as_mut_ptr().cast(), count, stride, encoded.as_ptr(), encoded.len()) };
    if status != 0 {
        return Err(malformed!("its meshopt data is damaged"));
    }

    match (view.filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        (Filter::Octahedral, _) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        (Filter::Quaternion, _) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        (Filter::Color, _) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
    }
    Ok(words)
}
