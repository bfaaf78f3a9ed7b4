//! Checks that a model's arrays agree with each other, so that the code after it can index them freely.

use rayon::prelude::*;

use super::{Image, Material, Mesh, Model, Primitives};
use crate::{Error, MAX_PRIMITIVES, MAX_SIDE};

impl Model {
    /// Checks that the model can be drawn. [`Scene::new`](crate::Scene::new) does this too.
    ///
    /// # Errors
    ///
    /// Names the first array of the wrong length, index out of range, transform that is not finite or limit that is
    /// passed, or says that there is nothing to draw.
    pub fn validate(&self) -> Result<(), Error> {
        self.check().map_err(Error::Model)
    }

    fn check(&self) -> Result<(), String> {
        check_each("instance", &self.instances, |instance| {
            check_index("mesh", instance.mesh, self.meshes.len())?;
            instance.world_from_mesh.is_finite().then_some(()).ok_or_else(|| "its transform is not finite".into())
        })?;
        let count: u64 = self.instances.iter().map(|placed| self.meshes[placed.mesh].primitive_count() as u64).sum();
        check_primitive_count(count)?;
        check_each("mesh", &self.meshes, |mesh| check_mesh(mesh, self.materials.len()))?;
        check_each("material", &self.materials, |material| check_material(material, self.images.len()))?;
        check_each("image", &self.images, check_image)?;

        if count == 0 {
            return Err("there is nothing to draw: no triangles, lines or points".into());
        }
        let drawn: Vec<bool> = self.meshes.par_iter().map(has_finite_primitive).collect();
        if !self.instances.iter().any(|instance| drawn[instance.mesh]) {
            return Err(
                "there is nothing to draw: every triangle, line and point has an infinite or NaN position".into()
            );
        }
        Ok(())
    }
}

/// Refuses more than [`MAX_PRIMITIVES`]. Readers ask before they allocate.
pub(crate) fn check_primitive_count(count: u64) -> Result<(), String> {
    let fault = || format!("{count} triangles, lines and points, counting instances, pass the limit of 1,000 million");
    if count <= MAX_PRIMITIVES { Ok(()) } else { Err(fault()) }
}

fn check_each<T: Sync>(noun: &str, items: &[T], check: impl Fn(&T) -> Result<(), String> + Sync) -> Result<(), String> {
    let fault = |(index, item)| check(item).err().map(|fault| format!("{noun} {index}: {fault}"));
    items.par_iter().enumerate().find_map_first(fault).map_or(Ok(()), Err)
}

fn check_index(noun: &str, index: usize, count: usize) -> Result<(), String> {
    if index < count { Ok(()) } else { Err(format!("{noun} {index} is out of range, as the count is {count}")) }
}

fn check_mesh(mesh: &Mesh, materials: usize) -> Result<(), String> {
    let vertices = mesh.positions.len();
    let lengths = [
        ("normals", mesh.normals.len(), vertices),
        ("uvs", mesh.uvs.len(), vertices),
        ("second_uvs", mesh.second_uvs.len(), vertices),
        ("colours", mesh.colours.len(), vertices),
        ("diagonals", mesh.diagonals.len(), mesh.triangles().len()),
    ];
    if let Some((name, length, due)) = lengths.into_iter().find(|&(_, length, due)| length != 0 && length != due) {
        return Err(format!("the length of {name} is {length}, and must be 0 or {due}"));
    }
    let greatest = mesh.indices().par_chunks(1 << 16).map(|chunk| chunk.iter().copied().fold(0, u32::max)).max();
    greatest.map_or(Ok(()), |index| check_index("vertex", index as usize, vertices))?;
    mesh.material.map_or(Ok(()), |index| check_index("material", index, materials))
}

fn check_material(material: &Material, images: usize) -> Result<(), String> {
    material.maps().try_for_each(|map| check_index("image", map.image, images))
}

fn check_image(&Image { width, height, ref texels }: &Image) -> Result<(), String> {
    if width.min(height) == 0 || width.max(height) > MAX_SIDE {
        Err(format!("its size is {width}x{height}, and each side must be from 1 to {MAX_SIDE}"))
    } else if texels.len() != (width * height) as usize {
        Err(format!("its size is {width}x{height}, but it has {} texels", texels.len()))
    } else {
        Ok(())
    }
}

fn has_finite_primitive(mesh: &Mesh) -> bool {
    let finite = |indices: &[u32]| indices.iter().all(|&index| mesh.positions[index as usize].is_finite());
    match &mesh.primitives {
        Primitives::Triangles(triangles) => triangles.iter().any(|triangle| finite(triangle)),
        Primitives::Lines(lines) => lines.iter().any(|line| finite(line)),
        Primitives::Points => mesh.positions.iter().any(|position| position.is_finite()),
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Map;

    fn fault(change: impl FnOnce(&mut Model)) -> String {
        let mut model = Model::from(Mesh::from_triangles(Vec3::AXES.into(), vec![[0, 1, 2]]));
        assert_eq!(model.validate(), Ok(()));
        change(&mut model);
        model.validate().unwrap_err().to_string()
    }

    #[test]
    fn indices_out_of_range_are_named() {
        assert!(fault(|model| model.instances[0].mesh = 1).starts_with("instance 0: mesh 1 "));
        assert!(fault(|model| model.meshes[0].material = Some(0)).starts_with("mesh 0: material 0 "));
        assert!(fault(|model| model.meshes[0].primitives = Primitives::Lines(vec![[0, 3]])).contains("vertex 3 "));
        let textured = Material { alpha_map: Some(Map::default()), ..Material::default() };
        assert!(fault(|model| model.materials.push(textured)).starts_with("material 0: image 0 "));
    }

    #[test]
    fn arrays_of_the_wrong_length_are_named() {
        assert!(fault(|model| model.meshes[0].normals.push(Vec3::X)).contains("normals is 1, and must be 0 or 3"));
        assert!(fault(|model| model.meshes[0].diagonals = vec![0; 3]).contains("diagonals"));
        assert!(fault(|model| model.images.push(Image { width: 2, height: 2, texels: vec![] })).contains("0 texels"));
    }

    #[test]
    fn limits_are_named() {
        let wide = Image { width: MAX_SIDE + 1, height: 1, texels: vec![[0; 4]; MAX_SIDE as usize + 1] };
        assert!(fault(|model| model.images.push(wide)).contains("16384"));
        let crowd = |model: &mut Model| {
            model.meshes[0].primitives = Primitives::Triangles(vec![[0, 1, 2]; 100_000]);
            model.instances = vec![model.instances[0]; 10_000];
            assert_eq!(model.validate(), Ok(()));
            model.instances.push(model.instances[0]);
        };
        assert!(fault(crowd).contains("1,000 million"));
    }

    #[test]
    fn a_model_needs_something_finite_to_draw() {
        assert!(fault(|model| model.instances.clear()).contains("nothing to draw"));
        assert!(fault(|model| model.meshes[0].positions[1].y = f32::NAN).contains("nothing to draw"));
        assert!(fault(|model| model.instances[0].world_from_mesh.translation.x = f64::NAN).contains("transform"));
    }
}
