//! Reads single elements of a typed, strided array of bytes, whose extent is checked once.

use super::schema::Whole;
use crate::load::Fault;

/// The type of one number of an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl Component {
    /// From OpenGL's code. The specification leaves out signed 32-bit integers, but exporters write them as indices.
    pub fn from_code(Whole(code): Whole) -> Result<Self, Fault> {
        use Component::*;
        let types = [I8, U8, I16, U16, I32, U32, F32];
        types.get(code.wrapping_sub(5120)).copied().ok_or_else(|| malformed!("{code} is no component type"))
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }
}

/// How one element is stored.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub component: Component,
    /// Components in an element.
    pub width: usize,
    /// Whether integers stand for fractions of their greatest value.
    pub normalized: bool,
}

impl Layout {
    /// Bytes in an element.
    pub fn size(self) -> usize {
        self.component.size() * self.width
    }
}

/// An accessor's elements. Methods that take an index need it to be below [`Self::count`].
#[derive(Clone, Copy)]
pub struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    pub layout: Layout,
}

impl<'a> Elements<'a> {
    /// `count` elements from `offset` on, `stride` bytes apart, or packed if that is 0.
    pub fn new(bytes: &'a [u8], offset: usize, stride: usize, count: usize, layout: Layout) -> Result<Self, Fault> {
        let size = layout.size();
        let stride = if stride == 0 { size } else { stride };
        if stride < size {
            return Err(malformed!("its elements of {size} bytes overlap at a stride of {stride}"));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            malformed!("it declares {count} elements from byte {offset} on, more than {} bytes can hold", bytes.len())
        })?;
        Ok(Self { bytes, stride, count, layout })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// An element as it is stored.
    #[inline]
    pub fn raw(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.layout.size()]
    }

    /// An element's first `N` components, with `fill` for those that it lacks.
    #[inline]
    pub fn floats<const N: usize>(&self, index: usize, fill: f32) -> [f32; N] {
        let raw = self.raw(index);
        let scaled = |value: f32, max: f32| if self.layout.normalized { (value / max).max(-1.0) } else { value };
        match self.layout.component {
            Component::F32 => convert(raw, fill, f32::from_le_bytes),
            Component::I8 => convert(raw, fill, |bytes| scaled(i8::from_le_bytes(bytes).into(), 127.0)),
            Component::U8 => convert(raw, fill, |bytes| scaled(u8::from_le_bytes(bytes).into(), 255.0)),
            Component::I16 => convert(raw, fill, |bytes| scaled(i16::from_le_bytes(bytes).into(), 32_767.0)),
            Component::U16 => convert(raw, fill, |bytes| scaled(u16::from_le_bytes(bytes).into(), 65_535.0)),
            Component::I32 => convert(raw, fill, |bytes| i32::from_le_bytes(bytes) as f32),
            Component::U32 => convert(raw, fill, |bytes| u32::from_le_bytes(bytes) as f32),
        }
    }

    /// Every element, as an index into a list of `length` items.
    pub fn indices(&self, length: usize) -> Result<Vec<u32>, Fault> {
        if self.layout.width != 1 || self.layout.component == Component::F32 {
            return Err(malformed!("indices must be single integers"));
        }
        let elements = self.bytes.chunks(self.stride);
        let indices: Vec<u32> = match self.layout.size() {
            1 => elements.map(|bytes| bytes[0].into()).collect(),
            2 => elements.map(|bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()).collect(),
            _ => elements.map(|bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])).collect(),
        };
        check_indices(&indices, length)?;
        Ok(indices)
    }
}

/// Checks that each index names one of `length` items.
pub fn check_indices(indices: &[u32], length: usize) -> Result<(), Fault> {
    match indices.iter().copied().max() {
        Some(index) if index as usize >= length => Err(malformed!("index {index} is out of range: there are {length}")),
        _ => Ok(()),
    }
}

#[inline]
fn convert<const SIZE: usize, const N: usize>(raw: &[u8], fill: f32, number: impl Fn([u8; SIZE]) -> f32) -> [f32; N] {
    let (components, _) = raw.as_chunks();
    std::array::from_fn(|k| components.get(k).map_or(fill, |bytes| number(*bytes)))
}
