//! The studio lights, colours and emission.

use super::*;

fn studio(albedo: Vec3, normal: Vec3) -> Vec3 {
    let (key, fill) = (Vec3::new(-0.4, 0.6, 0.7).normalize(), Vec3::new(0.7, -0.1, 0.5).normalize());
    let diffuse = 0.2 + 0.08 * normal.y + 0.75 * normal.dot(key).max(0.0) + 0.25 * normal.dot(fill).max(0.0);
    albedo * diffuse + 0.12 * normal.dot((key + Vec3::Z).normalize()).max(0.0).powi(32)
}

fn shaded() -> Settings {
    Settings { show: Show::Shaded, ..plain(Msaa::X4) }
}

#[test]
fn light_follows_the_formula_and_a_back_face_has_the_opposite_normal() {
    let mut random = fastrand::Rng::with_seed(1);
    let normals = (0..20).map(|_| Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize());
    for normal in normals.chain([Vec3::new(-0.2, 0.33, 0.92).normalize()]) {
        let mesh = Mesh { normals: vec![normal * 3.0; 4], ..square(1.0, 0.0) };
        assert_shows(&draw(mesh.clone().into(), &front(), &shaded()), (9, 50), studio(Vec3::splat(0.6), normal));
        let from_behind = draw(mesh.into(), &Camera { eye: -DVec3::Z, ..front() }, &shaded());
        assert_shows(&from_behind, (9, 50), studio(Vec3::splat(0.6), normal * Vec3::new(1.0, -1.0, 1.0)));
    }
}

#[test]
fn normals_follow_a_stretched_and_mirrored_instance() {
    let mut model = Model::from(Mesh { normals: vec![Vec3::new(1.0, 0.0, 1.0); 4], ..square(1.0, 0.0) });
    model.instances[0].world_from_mesh = DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0));
    assert_shows(
        &draw(model, &front(), &shaded()),
        (32, 32),
        studio(Vec3::splat(0.6), Vec3::new(-0.5, 0.0, 1.0).normalize()),
    );
}

#[test]
fn emission_adds_to_the_light_and_an_unlit_material_ignores_it() {
    let (albedo, emission) = (Vec3::new(0.5, 0.2, 0.1), Vec3::new(0.9, 0.0, 0.3));
    let parts = [
        (square(0.5, 0.1), Material { emission, ..paint(albedo) }),
        (square(1.0, 0.0), Material { unlit: true, ..paint(albedo) }),
    ];
    let frame = draw(model(parts.clone()), &front(), &shaded());
    assert_shows(&frame, (32, 32), studio(albedo, Vec3::Z) + emission);
    assert_shows(&frame, (2, 2), albedo);
    assert_shows(&draw(model(parts), &front(), &plain(Msaa::X4)), (32, 32), albedo);
}

#[test]
fn vertex_colours_are_interpolated_with_perspective() {
    // A floor that runs from behind the eye into the distance, getting redder as it goes.
    let floor = quad([[-50.0, -1.0, 2.0], [50.0, -1.0, 2.0], [50.0, -1.0, -18.0], [-50.0, -1.0, -18.0]]);
    let colours = [0.0, 0.0, 1.0, 1.0].map(|red| VertexColour::from_linear([red, 1.0, 1.0, 1.0])).to_vec();
    let camera = Camera { fov_degrees: 90.0, ..Camera::look_at(DVec3::ZERO, -DVec3::Z, DVec3::Y) };
    let frame = draw(model([(Mesh { colours, ..floor }, paint(Vec3::new(1.0, 0.5, 0.0)))]), &camera, &plain(Msaa::X4));
    for y in 35..SIDE {
        let distance = 32.0 / (y as f32 + 0.5 - 32.0);
        assert_shows(&frame, (20, y), Vec3::new((distance + 2.0) / 20.0, 0.5, 0.0));
    }
}
