//! The body: hands out an element's values as `f64`, whatever their type and encoding.
//!
//! Records come in batches, a column for each property. A binary column is then decoded by one tight loop, and what
//! uses the values is written once for all encodings.

use super::header::{Element, Encoding, Property, Scalar};
use crate::load::scanner::Scanner;
use crate::load::{Cause, Context, Fault, text};

/// A batch holds about this many values, which fit in the cache.
const BATCH_VALUES: usize = 1 << 13;

/// One property's values in a batch of records.
#[derive(Clone, Default)]
pub(super) struct Column {
    /// One for each record, or the items of each list in turn.
    pub values: Vec<f64>,
    /// The length of each list.
    pub lengths: Vec<u32>,
}

impl Column {
    /// Each record's list.
    pub fn lists(&self) -> impl Iterator<Item = &[f64]> {
        self.lengths.iter().scan(self.values.as_slice(), |rest, &length| rest.split_off(..length as usize))
    }
}

/// Consecutive records of one element.
pub(super) struct Batch<'a> {
    element: &'a Element,
    /// A column for each property. Those that were not asked for may be empty.
    pub columns: Vec<Column>,
    pub count: usize,
    /// How many records came before.
    first: u64,
    /// In a text file, the line of each record.
    lines: Vec<u64>,
    /// Whether a line of the element so far has had more values than its record.
    has_extra_values: bool,
}

impl Batch<'_> {
    /// The values of several properties, a record at a time.
    pub fn rows<const N: usize>(&self, places: [usize; N]) -> impl Iterator<Item = [f64; N]> {
        let columns = places.map(|place| &self.columns[place].values[..self.count]);
        (0..self.count).map(move |record| columns.map(|values| values[record]))
    }

    /// Says which record of the batch has a fault.
    pub fn locate(&self, record: usize, fault: Fault) -> Fault {
        let Element { name, count, .. } = self.element;
        let place = format!("in {} {} of {count}", text::quote(name), self.first + record as u64 + 1);
        let cause = match fault.cause {
            Cause::Malformed(message) => Cause::Malformed(format!("{message}, {place}")),
            Cause::Limit(message) => Cause::Limit(format!("{message}, {place}")),
            other => other,
        };
        Fault { line: fault.line.or(self.lines.get(record).copied()), cause }
    }
}

/// What follows the header.
pub(super) struct Body<'a> {
    pub context: &'a Context<'a>,
    pub scanner: Scanner<'a>,
    pub encoding: Encoding,
}

impl Body<'_> {
    /// Reads all of an element, and calls `visit` with batches that hold at least the `wanted` properties.
    pub fn read(
        &mut self,
        element: &Element,
        wanted: &[usize],
        mut visit: impl FnMut(&Batch) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let columns = vec![Column::default(); element.properties.len()];
        let mut batch = Batch { element, columns, count: 0, first: 0, lines: Vec::new(), has_extra_values: false };
        while batch.first < element.count && !element.properties.is_empty() {
            let most = (element.count - batch.first).min(BATCH_VALUES.div_ceil(element.properties.len() + 2) as u64);
            while batch.count < most as usize {
                let read = match self.encoding {
                    Encoding::Text => self.read_line(&mut batch),
                    _ => self.read_run(&mut batch, wanted, most as usize),
                };
                read.map_err(|fault| batch.locate(batch.count, fault))?;
            }
            visit(&batch)?;
            batch.first += std::mem::take(&mut batch.count) as u64;
            batch.lines.clear();
            for Column { values, lengths } in &mut batch.columns {
                values.clear();
                lengths.clear();
            }
        }
        if batch.has_extra_values {
            let name = text::quote(&element.name);
            self.context.warn(format!("values that the header does not declare are ignored in element {name}"));
        }
        Ok(())
    }

    /// Adds one text record. It starts a line, and may run over several.
    fn read_line(&mut self, batch: &mut Batch) -> Result<(), Fault> {
        let scanner = &mut self.scanner;
        while scanner.has_more()? && scanner.peek(1)?[0] == b'#' {
            scanner.rest_of_line()?;
        }
        let line = scanner.line();
        batch.lines.push(line);
        for (property, column) in batch.element.properties.iter().zip(&mut batch.columns) {
            let value = scanner.number()?;
            if property.length.is_some() {
                let length = property.list_length(value)?;
                column.lengths.push(length);
                (0..length).try_for_each(|_| scanner.number().map(|item| column.values.push(item)))?;
            } else {
                column.values.push(value);
            }
        }
        if scanner.line_has_more()? && !scanner.rest_of_line()?.starts_with(b"#") {
            if scanner.line() != line {
                return Err(Fault::malformed("the line has fewer values than the header declares"));
            }
            batch.has_extra_values = true;
        }
        batch.count += 1;
        Ok(())
    }

    /// Adds the next binary record, and those after it that have the same layout, until the batch has `most`.
    fn read_run(&mut self, batch: &mut Batch, wanted: &[usize], most: usize) -> Result<(), Fault> {
        let (properties, encoding) = (&batch.element.properties, self.encoding);
        // Where each property starts, and how many values it has.
        let (mut layout, mut stride) = (Vec::with_capacity(properties.len()), 0);
        for property @ &Property { value, length, .. } in properties {
            let mut items = 1;
            if let Some(length) = length {
                let bytes = self.scanner.peek_exactly(stride + length.bytes())?;
                let mut read = Ok(0);
                decode(std::iter::once(&bytes[stride..]), length, encoding, |value| read = property.list_length(value));
                items = read?;
            }
            layout.push((stride, items));
            stride += length.map_or(0, Scalar::bytes) + items as usize * value.bytes();
        }

        let bytes = self.scanner.peek(stride)?;
        let mut count = (most - batch.count).min(bytes.len() / stride).max(1);
        let lengths = Vec::from_iter(
            properties
                .iter()
                .zip(&layout)
                .filter_map(|(property, &(start, _))| property.length.map(|length| start..start + length.bytes())),
        );
        if count > 1 && !lengths.is_empty() {
            let same = |record: &&[u8]| lengths.iter().all(|at| at.clone().all(|at| record[at] == bytes[at]));
            count = bytes.chunks_exact(stride).take(count).take_while(same).count();
        }

        let records = self.scanner.take(count * stride)?.chunks_exact(stride);
        for &place in wanted {
            let (Property { value, length, .. }, (start, items)) = (&properties[place], layout[place]);
            let (column, start) = (&mut batch.columns[place], start + length.map_or(0, Scalar::bytes));
            column.lengths.extend(std::iter::repeat_n(items, if length.is_some() { count } else { 0 }));
            let (first, items) = (column.values.len(), items as usize);
            column.values.resize(first + count * items, 0.0);
            for item in 0..items {
                let mut slots = column.values[first + item..].iter_mut().step_by(items);
                let fields = records.clone().map(|record| &record[start + item * value.bytes()..]);
                decode(fields, *value, encoding, |value| slots.next().into_iter().for_each(|slot| *slot = value));
            }
        }
        batch.count += count;
        Ok(())
    }
}

/// Decodes the value at the start of each field. The choice of type is made once, outside the loop.
#[inline]
fn decode<'a>(fields: impl Iterator<Item = &'a [u8]>, scalar: Scalar, encoding: Encoding, put: impl FnMut(f64)) {
    #[inline]
    fn each<'a, const N: usize>(
        fields: impl Iterator<Item = &'a [u8]>,
        encoding: Encoding,
        mut put: impl FnMut(f64),
        from_little_endian: impl Fn([u8; N]) -> f64,
    ) {
        for field in fields {
            let mut bytes = field.first_chunk().copied().unwrap_or([0; N]);
            if encoding == Encoding::BigEndian {
                bytes.reverse();
            }
            put(from_little_endian(bytes));
        }
    }
    match scalar {
        Scalar::I8 => each(fields, encoding, put, |bytes| i8::from_le_bytes(bytes).into()),
        Scalar::U8 => each(fields, encoding, put, |bytes| u8::from_le_bytes(bytes).into()),
        Scalar::I16 => each(fields, encoding, put, |bytes| i16::from_le_bytes(bytes).into()),
        Scalar::U16 => each(fields, encoding, put, |bytes| u16::from_le_bytes(bytes).into()),
        Scalar::I32 => each(fields, encoding, put, |bytes| i32::from_le_bytes(bytes).into()),
        Scalar::U32 => each(fields, encoding, put, |bytes| u32::from_le_bytes(bytes).into()),
        Scalar::I64 => each(fields, encoding, put, |bytes| i64::from_le_bytes(bytes) as f64),
        Scalar::U64 => each(fields, encoding, put, |bytes| u64::from_le_bytes(bytes) as f64),
        Scalar::F32 => each(fields, encoding, put, |bytes| f32::from_le_bytes(bytes).into()),
        Scalar::F64 => each(fields, encoding, put, f64::from_le_bytes),
    }
}
