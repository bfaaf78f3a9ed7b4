//! Splits text into lines, a block at a time.

use std::io::Read;

use crate::load::{Fault, text};

pub const BLOCK_BYTES: u64 = 1 << 16;

/// Calls `visit` with the number and the text of each line in the blocks that are `wanted`.
/// Lines end in LF, CR LF or CR.
pub fn for_each_line(
    reader: impl Read,
    wanted: impl Fn(&[u8]) -> Result<bool, Fault>,
    mut visit: impl FnMut(u64, &[u8]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut reader = text::decode(reader);
    let (mut buffer, mut line, mut after_cr) = (Vec::with_capacity(2 * BLOCK_BYTES as usize), 1, false);
    loop {
        let mut searched = buffer.len();
        if reader.by_ref().take(BLOCK_BYTES).read_to_end(&mut buffer)? == 0 {
            return visit(line, &buffer);
        }
        let mut start = 0;
        if let Some(last) = memchr::memrchr2(b'\n', b'\r', &buffer[searched..]).map(|at| searched + at)
            && !wanted(&buffer[..last])?
        {
            (start, searched, after_cr) = (last, last, false);
        }
        for end in memchr::memchr2_iter(b'\n', b'\r', &buffer[searched..]).map(|at| searched + at) {
            if !(after_cr && start == end && buffer[end] == b'\n') {
                visit(line, &buffer[start..end])?;
                line += 1;
            }
            (start, after_cr) = (end + 1, buffer[end] == b'\r');
        }
        buffer.drain(..start);
    }
}
