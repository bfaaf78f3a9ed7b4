//! Runs tobj on an OBJ file's geometry, while another thread repairs the text ahead of it.
//!
//! The first attempt trusts every line that looks ordinary. If it fails, a second checks every number and index. That
//! one finds the line that is at fault, or else reads what the first could not: faces before their vertices, colours
//! on only some vertices, and attributes on only some corners.

use std::{io, panic, thread};

use super::Source;
use super::feed::{self, Group};
use super::repair::{MISSING, Outline, Pass, Repair};
use super::statement::Attribute;
use crate::load::{Context, Fault};

/// Elements that are alike, and their vertices. Each attribute is complete or empty.
pub struct Part {
    pub group: Group,
    pub mesh: tobj::Mesh,
}

/// The parts, and the names that [`Group::material`] indexes.
pub fn read(context: &Context, source: Source) -> Result<(Vec<Part>, Vec<Vec<u8>>), Fault> {
    attempt(context, source, &[Pass::Quick]).or_else(|_| attempt(context, source, &[Pass::Attributes, Pass::Elements]))
}

fn attempt(context: &Context, source: Source, passes: &[Pass]) -> Result<(Vec<Part>, Vec<Vec<u8>>), Fault> {
    let (feed, mut chunks) = feed::channel();
    let repair = || {
        let mut repair = Repair::new(context, feed);
        passes.iter().try_for_each(|&pass| repair.run(pass, source.stream(context)?))?;
        repair.finish()
    };
    // The two wait on each other, so they cannot both be tasks of a pool that may have one thread.
    let (outline, parsed) = thread::scope(|scope| -> io::Result<_> {
        let repairing = thread::Builder::new().spawn_scoped(scope, repair)?;
        let options = tobj::LoadOptions { single_index: true, ..Default::default() };
        let parsed = tobj::load_obj_buf(&mut chunks, &options, |_| Ok(Default::default()));
        // If tobj gave up, this is what stops the repair.
        drop(chunks);
        Ok((repairing.join().unwrap_or_else(|payload| panic::resume_unwind(payload)), parsed))
    })?;
    let Outline { groups, material_names, totals } = outline?;
    let (models, _) = parsed.map_err(Fault::malformed)?;

    let mut parts: Vec<_> =
        groups.into_iter().zip(models).map(|(group, model)| Part { group, mesh: model.mesh }).collect();
    for Part { group, mesh } in &mut parts {
        let vertices = mesh.positions.len() / 3;
        for (attribute, expected, values, width) in [
            (Attribute::Uv, group.has_uvs, &mut mesh.texcoords, 2),
            (Attribute::Normal, group.has_normals, &mut mesh.normals, 3),
        ] {
            if !expected {
                values.clear();
            } else if totals[attribute as usize] == 0 {
                context.warn(MISSING[attribute as usize - 1]);
            } else if values.len() != vertices * width {
                return Err(Fault::malformed("the corners of a face differ in form"));
            }
        }
    }
    Ok((parts, material_names))
}
