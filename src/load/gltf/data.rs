//! Follows accessors through buffer views to bytes.
//!
//! Plain accessors are read where they lie. Compressed views and sparse accessors are expanded when first needed,
//! and only once however many primitives use them.

use once_cell::sync::OnceCell;

use super::budget::Budget;
use super::buffers::Buffers;
use super::elements::{Component, Elements, Layout};
use super::schema::{Accessor, Document, Sparse, SparseArray, Whole};
use super::{meshopt, within};
use crate::load::{Context, Fault};

type Expanded<T> = OnceCell<Vec<T>>;

/// A document with the bytes that it describes.
pub struct Data<'a> {
    pub document: &'a Document,
    /// For compressed and sparse data.
    pub unpacking: Budget<'a>,
    /// For the meshes and instances that are made of it. It is apart, so that no geometry counts twice.
    pub building: Budget<'a>,
    buffers: Buffers<'a>,
    views: Vec<Expanded<u32>>,
    accessors: Vec<Expanded<u8>>,
}

impl<'a> Data<'a> {
    /// `file_size` is that of the model's own file.
    pub fn new(context: &'a Context, document: &'a Document, buffers: Buffers<'a>, file_size: usize) -> Self {
        let size = file_size + buffers.size_of_files();
        Self {
            document,
            unpacking: Budget::for_files(context, size),
            building: Budget::for_files(context, size),
            buffers,
            views: vec![OnceCell::new(); document.buffer_views.len()],
            accessors: vec![OnceCell::new(); document.accessors.len()],
        }
    }

    /// A buffer view's bytes.
    pub fn view(&self, index: Whole) -> Result<&[u8], Fault> {
        let view = index.of(&self.document.buffer_views, "buffer view")?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.buffers.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        let decoded = self.views[index.0].get_or_try_init(|| {
            let encoded = self.buffers.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
            meshopt::decode(packed, encoded, &self.unpacking).map_err(within("buffer view", index.0))
        });
        Ok(bytemuck::cast_slice(decoded?))
    }

    /// An accessor's elements.
    pub fn accessor(&self, index: Whole) -> Result<Elements<'_>, Fault> {
        let accessor = index.of(&self.document.accessors, "accessor")?;
        self.elements(accessor, &self.accessors[index.0]).map_err(within("accessor", index.0))
    }

    fn elements<'s>(&'s self, accessor: &Accessor, expanded: &'s Expanded<u8>) -> Result<Elements<'s>, Fault> {
        let component = Component::from_code(accessor.component_type)?;
        let layout = Layout { component, width: accessor.shape as usize, normalized: accessor.normalized };
        if layout.width == 0 {
            return Err(malformed!("its type is not one that geometry can have"));
        }
        let count = accessor.count.0;
        let stored = accessor.buffer_view.map(|view| {
            let bytes = self.view(view)?;
            let stride = self.document.buffer_views[view.0].byte_stride.0;
            Elements::new(bytes, accessor.byte_offset.0, stride, count, layout)
        });
        match (stored.transpose()?, &accessor.sparse) {
            (Some(stored), None) => Ok(stored),
            (stored, sparse) => {
                let bytes = expanded.get_or_try_init(|| self.expand(stored, sparse.as_deref(), count, layout));
                Elements::new(bytes?, 0, 0, count, layout)
            }
        }
    }

    /// The stored elements, or zeros where there are none, with the sparse ones put in their places.
    fn expand(
        &self,
        stored: Option<Elements>,
        sparse: Option<&Sparse>,
        count: usize,
        layout: Layout,
    ) -> Result<Vec<u8>, Fault> {
        let size = layout.size();
        let mut bytes = self.unpacking.reserve(count.saturating_mul(size))?;
        match stored {
            Some(stored) => bytes.extend((0..count).flat_map(|index| stored.raw(index))),
            None => bytes.resize(count * size, 0),
        }
        if let Some(sparse) = sparse {
            if sparse.count.0 > count {
                return Err(malformed!("it replaces {} elements of {count}", sparse.count.0));
            }
            let packed = |array: &SparseArray, layout| {
                Elements::new(self.view(array.buffer_view)?, array.byte_offset.0, 0, sparse.count.0, layout)
            };
            let component = Component::from_code(sparse.indices.component_type)?;
            let places = packed(&sparse.indices, Layout { component, width: 1, normalized: false })?.indices(count)?;
            let values = packed(&sparse.values, layout)?;
            for (index, place) in places.into_iter().enumerate() {
                bytes[place as usize * size..][..size].copy_from_slice(values.raw(index));
            }
        }
        Ok(bytes)
    }
}
