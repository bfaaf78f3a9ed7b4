//! The model that is shown when none is named. `examples/lighthouse` makes its files.

use super::obj;
use crate::Model;

impl Model {
    /// A lighthouse on an island, embedded in the library, so that there is always something to draw.
    ///
    /// ```
    /// let summary = softview::Model::builtin().summary();
    /// assert!(summary.triangles > 10_000);
    /// ```
    pub fn builtin() -> Self {
        obj::read_embedded(include_bytes!("../../assets/lighthouse.obj"), include_bytes!("../../assets/lighthouse.mtl"))
            .expect("the embedded files are valid")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_closed_and_coloured_and_reads_as_its_files_do() {
        let builtin = Model::builtin();
        let from_files = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/lighthouse.obj")).unwrap();
        assert_eq!(from_files.warnings, [""; 0]);
        assert_eq!((builtin.summary(), &builtin.materials), (from_files.summary(), &from_files.materials));
        assert!(builtin.summary().volume.is_some());
        assert!(builtin.meshes.iter().all(|mesh| mesh.material.is_some() && !mesh.colours.is_empty()));
    }
}
