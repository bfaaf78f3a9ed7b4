//! Reads glTF 2.0, as JSON or as GLB, into the still picture of its default scene.
//!
//! [`container`] parses the file into the [`schema`]. [`nodes`] places the nodes, and [`plan`] lists the distinct
//! meshes that they draw. [`primitive`] builds each of those from the bytes that [`data`] finds or decompresses, and
//! [`materials`] gives them their look. Nothing that the picture does not need is decoded.

/// A [`Fault`] in the file, from the arguments of `format!`.
macro_rules! malformed {
    ($($arguments:tt)*) => { crate::load::Fault::malformed(format_args!($($arguments)*)) };
}

mod budget;
mod buffers;
mod container;
mod data;
mod draco;
mod elements;
mod images;
mod materials;
mod meshopt;
mod nodes;
mod plan;
mod primitive;
mod schema;
mod skin;
mod topology;
mod uri;

use std::io::Read;
use std::mem;

use rayon::prelude::*;

use super::{Cause, Context, Fault, text};
use crate::{Axis, Model};
use buffers::Buffers;
use data::Data;
use materials::Materials;
use plan::Plan;
use primitive::Recipe;
use schema::{Document, Node, Whole};

/// The bytes, not the extension, say which of the two forms a file has.
pub(super) fn read(context: &Context) -> Result<Model, Fault> {
    let file = context.read_all()?;
    let size = file.len();
    if file.starts_with(container::GLB_MAGIC) {
        let (json, binary_chunk) = container::split_glb(&file)?;
        let document = parse(json).map_err(|fault| Fault { line: None, ..fault })?;
        build(context, document, binary_chunk, size)
    } else {
        let document = parse(&file)?;
        drop(file);
        build(context, document, None, size)
    }
}

fn parse(json: &[u8]) -> Result<Document, Fault> {
    let mut utf8 = Vec::with_capacity(json.len());
    text::decode(json).read_to_end(&mut utf8)?;
    container::parse(&utf8)
}

fn build(context: &Context, mut document: Document, binary_chunk: Option<&[u8]>, size: usize) -> Result<Model, Fault> {
    context.progress(0.1)?;
    if document.nodes.is_empty() {
        // A library of meshes places none of them, but is still worth a look.
        let node = |mesh| Node { mesh: Some(Whole(mesh)), ..Node::default() };
        document.nodes = (0..document.meshes.len()).map(node).collect();
        document.scenes.clear();
    }
    let buffers = Buffers::load(context, mem::take(&mut document.buffers), binary_chunk);
    let data = Data::new(context, &document, buffers, size);
    let (plan, instances) = Plan::new(&data, &nodes::place(&document)?)?;
    context.progress(0.3)?;

    let mut materials = Materials::new(context, &document);
    let parts =
        Vec::from_iter(plan.parts.iter().map(|(part, mesh)| (part, mesh, materials.bind(part.primitive.material))));
    let meshes = parts.into_par_iter().map(|(part, mesh, binding)| {
        context.progress(0.3)?;
        let skeleton = part.pose.skin.map(|skin| &plan.skeletons[&skin]);
        let recipe = Recipe { primitive: part.primitive, binding, weights: part.pose.weights(), skeleton };
        recipe.build(context, &data).map_err(within("mesh", mesh.0))
    });
    let meshes = meshes.collect::<Result<_, _>>()?;
    context.progress(0.5)?;

    let (materials, images) = materials.finish(&data);
    Ok(Model { meshes, instances, materials, images, up: Axis::Y, ..Model::default() })
}

/// Says in which of the document's objects a fault lies.
fn within(kind: &str, index: usize) -> impl Fn(Fault) -> Fault {
    move |fault| match fault.cause {
        Cause::Malformed(cause) => malformed!("{kind} {index}: {cause}"),
        _ => fault,
    }
}
