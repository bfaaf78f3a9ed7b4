//! Asks for the memory that a file calls for, so that a refusal is an error and does not end the process.

use std::io;

use super::Fault;

/// An empty vector with room for `count` items.
pub(crate) fn with_room<T>(count: u64) -> Result<Vec<T>, Fault> {
    let mut items = Vec::new();
    let reserved = items.try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX));
    reserved.map_err(|_| io::Error::from(io::ErrorKind::OutOfMemory))?;
    Ok(items)
}

/// The same items in groups, in the same memory. They must fill their groups.
pub(crate) fn regroup<T: bytemuck::Pod, Group: bytemuck::Pod>(items: Vec<T>) -> Vec<Group> {
    bytemuck::cast_slice_box(items.into_boxed_slice()).into_vec()
}
