//! Runs tobj on an OBJ file's geometry, while another thread repairs the text ahead of it.
//!
//! The first attempt trusts every line that looks ordinary. If it fails, a second checks every number and index. That
//! one finds the line that is at fault, or else reads what the first could not: faces before their vertices, colours
//! on only some vertices, and attributes on only some corners.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::{panic, thread};

use super::Source;
use super::repair::{Group, MISSING, Outline, Pass, Repair};
use super::statement::Attribute;
use crate::load::{Context, Fault};

/// How far the repair may run ahead, in chunks.
const QUEUE_LENGTH: usize = 32;

/// Elements that are alike, and their vertices. Each attribute is complete or empty.
pub struct Part {
    pub group: Group,
    pub mesh: tobj::Mesh,
}

/// The parts in the file's order, and the names that [`Group::material`] indexes.
pub fn read(context: &Context, source: Source) -> Result<(Vec<Part>, Vec<Vec<u8>>), Fault> {
    attempt(context, source, &[Pass::Quick]).or_else(|_| attempt(context, source, &[Pass::Attributes, Pass::Elements]))
}

fn attempt(context: &Context, source: Source, passes: &[Pass]) -> Result<(Vec<Part>, Vec<Vec<u8>>), Fault> {
    let (sender, chunks) = sync_channel(QUEUE_LENGTH);
    let repair = || {
        let mut repair = Repair::new(context, sender);
        passes.iter().try_for_each(|&pass| repair.run(pass, source.stream(context)?))?;
        repair.finish()
    };
    // The two wait on each other, so they cannot both be tasks of a pool that may have one thread.
    let (outline, parsed) = thread::scope(|scope| -> io::Result<_> {
        let repairing = thread::Builder::new().spawn_scoped(scope, repair)?;
        let options = tobj::LoadOptions { single_index: true, ..Default::default() };
        let parsed = tobj::load_obj_buf(&mut Chunks::new(chunks), &options, |_| Ok(Default::default()));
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

/// Reads the chunks of text that another thread sends.
struct Chunks {
    receiver: Receiver<Vec<u8>>,
    current: Vec<u8>,
    position: usize,
}

impl Chunks {
    fn new(receiver: Receiver<Vec<u8>>) -> Self {
        Self { receiver, current: Vec::new(), position: 0 }
    }
}

impl BufRead for Chunks {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position == self.current.len() {
            (self.current, self.position) = (self.receiver.recv().unwrap_or_default(), 0);
        }
        Ok(&self.current[self.position..])
    }

    fn consume(&mut self, count: usize) {
        self.position += count;
    }
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
