//! The section plane: what it hides, what it keeps and what it caps.

use rayon::prelude::*;
use softview::glam::{BVec3, DAffine3, DVec2, DVec3, Vec3};
use softview::{
    Axis, Background, Camera, Frame, Instance, Mesh, Model, Msaa, Primitives, Projection, Renderer, Scene, Section,
    Settings, Show, VertexColour,
};

type Face = [Vec3; 3];

const SIZE: u32 = 96;
const CAP: [u8; 4] = [240, 137, 69, 255];

/// A box whose front faces look outward. Its first two triangles are its bottom.
fn block(min: [f32; 3], max: [f32; 3]) -> Vec<Face> {
    let corner = |i: u32| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), max.into(), min.into());
    let sides = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|face| face.map(corner)).collect()
}

fn cube(radius: f32) -> Vec<Face> {
    block([-radius; 3], [radius; 3])
}

fn octahedron(radius: f32) -> Vec<Face> {
    let face = |i: u32| {
        let [a, b, c] = [0, 1, 2].map(|axis| Vec3::AXES[axis] * if i >> axis & 1 == 0 { radius } else { -radius });
        if i.count_ones().is_multiple_of(2) { [a, b, c] } else { [a, c, b] }
    };
    (0..8).map(face).collect()
}

fn reversed(faces: &[Face]) -> Vec<Face> {
    faces.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn mesh(shapes: &[&[Face]]) -> Mesh {
    let faces = shapes.concat();
    Mesh::from_triangles(faces.concat(), (0..faces.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect())
}

fn scene(shapes: &[&[Face]]) -> Scene {
    Scene::new(mesh(shapes).into()).unwrap()
}

/// Every mesh in every place.
fn instanced(meshes: Vec<Mesh>, places: &[DAffine3]) -> Scene {
    let place = |mesh| places.iter().map(move |&world_from_mesh| Instance { mesh, world_from_mesh });
    let instances = (0..meshes.len()).flat_map(place).collect();
    Scene::new(Model { meshes, instances, ..Model::default() }).unwrap()
}

/// Looks down on x and y from −6 to 6, from a height of 6. A pixel is an eighth of a unit.
fn above() -> Camera {
    let camera = Camera::look_at(DVec3::Z * 6.0, DVec3::ZERO, DVec3::Y);
    Camera { projection: Projection::Orthographic, fov_degrees: 90.0, ..camera }
}

fn cut_at(position: f64) -> Settings {
    let (section, background) = (Some(Section { axis: Axis::Z, position }), Background::Transparent);
    Settings { width: SIZE, height: SIZE, msaa: Msaa::Off, section, background, ..Settings::default() }
}

fn render(scene: &Scene, camera: &Camera, settings: &Settings) -> Frame {
    Renderer::new().render(scene, camera, settings).unwrap()
}

/// Each pixel, with its centre's x and y as seen from above.
fn pixels() -> impl Iterator<Item = (u32, u32, DVec2)> {
    let place = |x: u32, y: u32| DVec2::new(f64::from(x) - 47.5, 47.5 - f64::from(y)) / 8.0;
    (0..SIZE * SIZE).map(move |i| (i % SIZE, i / SIZE, place(i % SIZE, i / SIZE)))
}

fn within(radius: f64, point: DVec2) -> bool {
    point.abs().max_element() < radius
}

/// Checks that the cap's colour, depth and normal are where the model is `solid`, and its colour nowhere else.
#[track_caller]
fn assert_cap(scene: &Scene, z: f64, solid: impl Fn(DVec2) -> bool) {
    let frame = render(scene, &above(), &cut_at(z));
    let surface = Renderer::new().surface(scene, &above(), &cut_at(z)).unwrap();
    for (((x, y, point), depth), normal) in pixels().zip(surface.depth).zip(surface.normals) {
        assert_eq!(frame.rgba(x, y) == CAP, solid(point), "{:?} at {point}, cut at {z}", frame.rgba(x, y));
        if solid(point) {
            assert!((f64::from(depth) - (6.0 - z)).abs() < 1e-4, "depth {depth} at {point}");
            assert!(normal.distance(Vec3::Z) < 1e-3, "normal {normal} at {point}");
        }
    }
}

#[test]
fn a_solid_is_capped_however_it_is_wound_or_mirrored() {
    let mixed = [&cube(2.0)[..7], &reversed(&cube(2.0))[7..]].concat();
    let turned = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    for faces in [cube(2.0), reversed(&cube(2.0)), mixed] {
        for scale in [DVec3::ONE, DVec3::new(-1.0, 1.0, 1.0), DVec3::new(1.0, 1.0, -0.5)] {
            for place in [DAffine3::from_scale(scale), DAffine3::from_scale(scale) * turned] {
                assert_cap(&instanced(vec![mesh(&[&faces])], &[place]), 0.3, |point| within(2.0, point));
            }
        }
    }
}

#[test]
fn a_cavity_stays_open_however_it_is_wound() {
    for inner in [cube(3.0), reversed(&cube(3.0))] {
        let hollow = scene(&[&inner, &cube(4.0), &cube(1.0)]);
        assert_cap(&hollow, 0.5, |point| within(4.0, point) && !within(3.0, point) || within(1.0, point));
        assert_cap(&hollow, 3.0, |point| within(4.0, point) && !within(3.0, point));
        assert_cap(&hollow, -3.0, |point| within(4.0, point));
    }
}

#[test]
fn solids_that_overlap_give_their_union() {
    let peg = block([-1.0, -1.0, -1.0], [1.0, 1.0, 5.0]);
    assert_cap(&scene(&[&cube(3.0), &peg]), 0.0, |point| within(3.0, point));
    assert_cap(&scene(&[&cube(3.0), &cube(3.0)]), 0.0, |point| within(3.0, point));
    let beside = block([1.0, 1.0, -1.0], [5.0, 5.0, 1.0]);
    assert_cap(&scene(&[&cube(3.0), &beside]), 0.0, |point| within(3.0, point) || within(2.0, point - 3.0));

    // This one comes out through the sloping sides, though it is within the other's box.
    let sunk = block([-1.0, -1.0, -1.0], [1.0, 1.0, 4.0]);
    assert_cap(&scene(&[&octahedron(5.05), &sunk]), 0.0, |point| point.abs().element_sum() < 5.05);
}

#[test]
fn blocks_that_touch_at_faces_and_edges_are_capped_exactly() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let cells = (0..144).map(|i| Vec3::new((i % 12 - 6) as f32, (i / 12 - 6) as f32, -1.0));
        let density = 0.4 + 0.5 * random.f32();
        let cells = Vec::from_iter(cells.filter(|_| random.f32() < density));
        let faces = Vec::from_iter(cells.iter().flat_map(|&min| block(min.into(), (min + 1.0).into())));
        assert_cap(&scene(&[&faces]), -0.25, |point| cells.contains(&point.floor().as_vec2().extend(-1.0)));
    }
}

#[test]
fn only_closed_pieces_are_capped_and_materials_close_each_other() {
    assert_cap(&scene(&[&cube(2.0)[1..]]), 0.0, |_| false);
    assert_cap(&scene(&[&cube(2.0), &cube(4.0)[2..]]), 0.0, |point| within(2.0, point));
    let halves = vec![mesh(&[&cube(2.0)[..7]]), mesh(&[&cube(2.0)[7..]])];
    assert_cap(&instanced(halves, &[DAffine3::IDENTITY]), 0.0, |point| within(2.0, point));
}

#[test]
fn a_plane_may_pass_through_vertices_edges_and_faces() {
    assert_cap(&scene(&[&octahedron(3.05)]), 0.0, |point| point.abs().element_sum() < 3.05);
    // The faces are at 0.1 only as nearly as an `f32` can be.
    let stack = scene(&[&block([-2.0, -2.0, -1.0], [2.0, 2.0, 0.1]), &block([-3.0, -3.0, 0.1], [3.0, 3.0, 1.0])]);
    assert_cap(&stack, 0.1, |point| within(2.0, point));
    let on_ground = scene(&[&cube(2.0), &block([-4.0, -4.0, -2.0], [4.0; 3])[..2]]);
    let ground = render(&on_ground, &above(), &cut_at(-2.0));
    assert!(pixels().all(|(x, y, point)| (ground.rgba(x, y)[3] == 255) == within(4.0, point)));
    assert_cap(&on_ground, -2.0, |_| false);
}

#[test]
fn a_plane_past_the_model_hides_all_of_it_or_none() {
    let scene = scene(&[&cube(2.0)]);
    let whole = render(&scene, &above(), &Settings { section: None, ..cut_at(0.0) });
    for position in [2.0, 1e300, f64::INFINITY, f64::NAN] {
        assert_eq!(render(&scene, &above(), &cut_at(position)).pixels(), whole.pixels());
    }
    for position in [-2.0, -1e300, f64::NEG_INFINITY] {
        let frame = render(&scene, &above(), &cut_at(position));
        assert!(pixels().all(|(x, y, _)| frame.rgba(x, y)[3] == 0));
    }
}

#[test]
fn a_cap_on_any_axis_can_be_picked_and_leaves_no_crack() {
    let (scene, mut random) = (scene(&[&cube(2.0)]), fastrand::Rng::with_seed(6));
    for axis in [Axis::X, Axis::Y, Axis::Z, Axis::NegX, Axis::NegY, Axis::NegZ].repeat(4) {
        let section = Section { axis, position: random.f64() - 0.5 };
        let target = axis.vector().abs() * section.position;
        let aside = DVec3::from([(); 3].map(|()| random.f64() * 6.0 - 3.0));
        let camera = Camera::look_at(target + axis.vector() * 9.0 + aside, target, DVec3::new(1.0, 2.0, -3.0));
        let settings = Settings { width: 400, height: 400, section: Some(section), ..cut_at(0.0) };
        let hit = Renderer::new().pick(&scene, &camera, &settings, [200, 200]).unwrap().unwrap();
        assert!((hit.position[axis.index()] - section.position).abs() < 1e-3, "{hit:?}");

        // Through a crack, the far inside of the cube would show, behind the pixels on both sides.
        let depth = Renderer::new().surface(&scene, &camera, &settings).unwrap().depth;
        let is_crack = |row: &[f32]| row[0].min(row[2]) > 0.0 && (row[1] == 0.0 || row[1] > row[0].max(row[2]) + 0.1);
        assert!(!depth.windows(3).any(is_crack));
    }
}

#[test]
fn what_is_kept_looks_as_it_did() {
    let corners = vec![Vec3::new(-5.0, -4.0, 0.0), Vec3::new(5.0, -3.0, 0.0), Vec3::new(0.3, 5.0, 0.0)];
    let colours = Vec3::AXES.map(|colour| VertexColour::from_linear((colour * 0.7 + 0.3).extend(1.0).into())).to_vec();
    let triangle = Mesh { positions: corners, colours, ..Mesh::default() };
    let grid = (0..400).map(|i| Vec3::new((i % 20) as f32 - 9.5, (i / 20) as f32 - 9.5, 0.0) / 2.0);
    let meshes = [
        Mesh { primitives: Primitives::Triangles(vec![[0, 1, 2]]), ..triangle.clone() },
        Mesh { primitives: Primitives::Lines(vec![[0, 1]]), ..triangle },
        Mesh { positions: grid.collect(), colours: vec![VertexColour::WHITE; 400], ..Mesh::default() },
    ];
    for scene in meshes.map(|mesh| Scene::new(mesh.into()).unwrap()) {
        let whole = render(&scene, &above(), &Settings { section: None, ..cut_at(0.0) });
        for (axis, position) in [(Axis::X, 1.0), (Axis::NegX, -1.0)] {
            let cut = render(&scene, &above(), &Settings { section: Some(Section { axis, position }), ..cut_at(0.0) });
            let beyond = |point: DVec2| (point.x - position) * axis.vector().x;
            assert!(pixels().all(|(x, y, point)| beyond(point) < 0.3 || cut.rgba(x, y)[3] == 0));
            let differs = |x, y| (0..4).any(|i| cut.rgba(x, y)[i].abs_diff(whole.rgba(x, y)[i]) > 1);
            // A new end snaps to the screen, which can move an edge past a pixel's centre.
            assert!(pixels().filter(|&(x, y, point)| beyond(point) < -0.3 && differs(x, y)).count() <= 2);
        }
    }
}

#[test]
fn a_wireframe_shows_the_cut_but_no_diagonal() {
    let square = Mesh { diagonals: vec![0b100, 0b001], ..mesh(&[&cube(4.0)[..2]]) };
    let scene = Scene::new(square.into()).unwrap();
    let section = Some(Section { axis: Axis::X, position: 1.0 });
    let frame = render(&scene, &above(), &Settings { section, show: Show::Wireframe, ..cut_at(0.0) });
    let blank = frame.rgba(40, 20);
    for (x, y, point) in pixels().filter(|(.., point)| point.y.abs() < 3.5) {
        assert!(!(-3.5..0.5).contains(&point.x) || frame.rgba(x, y) == blank, "a line at {point}");
        assert!(!(0.9..1.0).contains(&point.x) || frame.rgba(x, y) != blank, "no line at {point}");
    }
}

#[test]
fn each_instance_is_cut_where_it_stands() {
    let height = |cell: DVec2| (cell.x + cell.y).rem_euclid(8.0) / 2.0 - 2.0;
    let cells = (0..144).map(|i| DVec2::new(f64::from(i % 12 - 6), f64::from(i / 12 - 6)));
    let places = Vec::from_iter(cells.map(|cell| DAffine3::from_translation(cell.extend(height(cell)))));
    let scene = instanced(vec![mesh(&[&block([0.0; 3], [0.5, 0.5, 1.0])])], &places);
    assert_cap(&scene, 0.2, |at| (at - at.floor()).max_element() < 0.5 && (-0.8..0.2).contains(&height(at.floor())));
}

#[test]
fn renderers_on_one_pool_can_cut_one_scene_in_different_places() {
    let [shared, alone] = [(); 2].map(|()| Scene::new(Model::builtin()).unwrap());
    let settings = |i: u32| {
        let section = Some(Section::at_fraction(Axis::Z, f64::from(i % 4 + 1) / 5.0, &shared.bounds()));
        Settings { section, ..cut_at(0.0) }
    };
    let camera = Camera::fit(&shared, &settings(0));
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let draw = |scene, i| render(scene, &camera, &settings(i)).to_rgba();
    let together: Vec<_> = pool(4).install(|| (0..12).into_par_iter().map(|i| draw(&shared, i)).collect());
    assert!(together == pool(1).install(|| Vec::from_iter((0..12).map(|i| draw(&alone, i)))));
}
