//! Takes a stream apart into words, lines or runs of bytes, through one small buffer. PLY mixes all three.

use std::io::{ErrorKind, Read};

use super::Fault;
use super::text::{self, is_space};

/// Fits in the cache, beside what is made from it.
const BUFFER_BYTES: usize = 1 << 17;
/// No word or header line is longer. This keeps a file with no space in it from being read whole.
const LONGEST_RUN: usize = 1 << 20;

pub(crate) struct Scanner<'a> {
    stream: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[start..]` has not been taken yet.
    start: usize,
    line: u64,
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

impl<'a> Scanner<'a> {
    pub fn new(stream: impl Read + 'a) -> Self {
        Self { stream: Box::new(stream), buffer: Vec::new(), start: 0, line: 1 }
    }

    /// The line that the scanner is on, counting from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The bytes ahead, without taking them: at least `count`, unless the stream ends first.
    #[inline]
    pub fn peek(&mut self, count: usize) -> Result<&[u8], Fault> {
        if self.buffer.len() - self.start < count {
            self.refill(count)?;
        }
        Ok(&self.buffer[self.start..])
    }

    #[cold]
    fn refill(&mut self, count: usize) -> Result<(), Fault> {
        self.buffer.drain(..self.start);
        self.start = 0;
        let wanted = count.max(BUFFER_BYTES) - self.buffer.len();
        self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)?;
        Ok(())
    }

    /// The next `count` bytes, without taking them. It fails if the file is cut short.
    #[inline]
    pub fn peek_exactly(&mut self, count: usize) -> Result<&[u8], Fault> {
        self.peek(count)?.get(..count).ok_or_else(cut_short)
    }

    /// Takes the next `count` bytes. It fails if the file is cut short.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Result<&[u8], Fault> {
        self.peek_exactly(count)?;
        self.start += count;
        Ok(&self.buffer[self.start - count..self.start])
    }

    /// Takes the bytes before the first that `ends` accepts.
    #[inline(always)]
    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> Result<&[u8], Fault> {
        let length = match self.buffer[self.start..].iter().position(|&byte| ends(byte)) {
            Some(length) => length,
            None => {
                let ahead = self.peek(LONGEST_RUN)?;
                let length = ahead.iter().position(|&byte| ends(byte));
                length.or((ahead.len() < LONGEST_RUN).then_some(ahead.len())).ok_or_else(|| {
                    Fault::malformed("a word or line runs on for more than a mebibyte").at_line(self.line)
                })?
            }
        };
        self.take(length)
    }

    /// Moves to the next word on this line, and says whether there is one.
    #[inline]
    pub fn line_has_more(&mut self) -> Result<bool, Fault> {
        loop {
            let ahead = &self.buffer[self.start..];
            if let Some(gap) = ahead.iter().position(|&byte| !is_space(byte) || is_line_end(byte)) {
                self.start += gap;
                return Ok(!is_space(ahead[gap]));
            }
            self.start = self.buffer.len();
            if self.peek(1)?.is_empty() {
                return Ok(false);
            }
        }
    }

    /// Moves to the next word on any line, and says whether there is one.
    #[inline(always)]
    pub fn has_more(&mut self) -> Result<bool, Fault> {
        let mut line = self.line;
        for (gap, &byte) in self.buffer[self.start..].iter().enumerate().take_while(|&(_, &byte)| byte != b'\r') {
            if !is_space(byte) {
                (self.start, self.line) = (self.start + gap, line);
                return Ok(true);
            }
            line += u64::from(byte == b'\n');
        }
        self.has_more_after_lines()
    }

    /// The same, past any kind of line ending and past the end of the buffer.
    fn has_more_after_lines(&mut self) -> Result<bool, Fault> {
        while !self.line_has_more()? {
            self.start += match self.peek(2)? {
                [] => return Ok(false),
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            self.line += 1;
        }
        Ok(true)
    }

    /// Takes the next word on any line. It is empty at the end of the stream.
    #[inline(always)]
    pub fn word(&mut self) -> Result<&[u8], Fault> {
        self.has_more()?;
        self.take_until(is_space)
    }

    /// Takes what is left of this line, and stops before its ending.
    pub fn rest_of_line(&mut self) -> Result<&[u8], Fault> {
        Ok(self.take_until(is_line_end)?.trim_ascii())
    }

    /// Takes the next word on any line, which must be a number.
    #[inline(always)]
    pub fn number(&mut self) -> Result<f64, Fault> {
        if !self.has_more()? {
            return Err(cut_short().at_line(self.line));
        }
        let ahead = &self.buffer[self.start..];
        if let Ok((value, length)) = fast_float2::parse_partial(ahead)
            && ahead.get(length).is_some_and(|&byte| is_space(byte))
        {
            self.start += length;
            return Ok(value);
        }
        self.unusual_number()
    }

    /// A number in another spelling, or one that reaches the end of the buffer.
    #[cold]
    fn unusual_number(&mut self) -> Result<f64, Fault> {
        let line = self.line;
        text::number(self.word()?).map(|(value, _)| value).map_err(|fault| fault.at_line(line))
    }
}

/// The fault of a file that ends too soon.
pub(crate) fn cut_short() -> Fault {
    std::io::Error::from(ErrorKind::UnexpectedEof).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once() {
        let mut scanner = Scanner::new(&b"a\r\n\r\n b\rc\n\td e\0\x1a"[..]);
        for (word, line) in [("a", 1), ("b", 3), ("c", 4), ("d", 5), ("e", 5), ("", 5)] {
            assert_eq!(scanner.word().unwrap(), word.as_bytes());
            assert_eq!(scanner.line(), line);
        }
    }

    #[test]
    fn numbers_and_line_endings_may_straddle_the_buffer() {
        for padding in BUFFER_BYTES - 12..BUFFER_BYTES + 2 {
            let text = format!("{}\r\n-12.5e+2 7", " ".repeat(padding));
            let mut scanner = Scanner::new(text.as_bytes());
            assert_eq!((scanner.number().unwrap(), scanner.number().unwrap(), scanner.line()), (-1250.0, 7.0, 2));
            assert!(scanner.number().is_err());
        }
    }

    #[test]
    fn an_endless_word_is_refused() {
        assert!(Scanner::new(std::io::repeat(b'1')).word().is_err());
    }
}
