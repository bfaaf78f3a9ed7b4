//! Tells the ordinary lines that can go to tobj as they are, without parsing a number.

pub fn count_plain_numbers(text: &[u8]) -> Option<usize> {
    count_words(text, |byte| {
        byte.is_ascii_digit() | (byte == b'.') | (byte == b'-') | (byte == b'+') | (byte | 32 == b'e')
    })
}

/// tobj's arithmetic overflows on a negative index that is out of range, and on one of more than 18 digits.
pub fn count_plain_corners(text: &[u8]) -> Option<usize> {
    // Any run of 19 digits covers one of these blocks.
    let is_long = text.as_chunks::<10>().0.iter().any(|block| block.iter().all(u8::is_ascii_digit));
    count_words(text, |byte| byte.is_ascii_digit() | (byte == b'/')).filter(|_| !is_long)
}

/// How many words trimmed text has, if all their bytes are plain. It has no branches, so that it is vectorized.
fn count_words(text: &[u8], is_plain: impl Fn(u8) -> bool) -> Option<usize> {
    let is_gap = |byte| (byte == b' ') | (byte == b'\t');
    let all_plain = text.iter().fold(true, |all, &byte| all & (is_plain(byte) | is_gap(byte)));
    let gaps: u32 = text.iter().zip(text.get(1..)?).map(|(&byte, &next)| u32::from(is_gap(byte) & !is_gap(next))).sum();
    all_plain.then_some(gaps as usize + 1)
}
