//! A steady frame allocates nothing that grows with the model.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use super::*;

thread_local! {
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it hands every request to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_as_little_for_many_instances_as_for_one() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [one, many] = [1, 60].map(|copies| {
        let mut model = Model::builtin();
        let moved = |(i, instance): (usize, &Instance)| Instance {
            world_from_mesh: DAffine3::from_translation(DVec3::X * i as f64 * 0.02),
            ..*instance
        };
        model.instances =
            model.instances.iter().cycle().take(copies * model.instances.len()).enumerate().map(moved).collect();
        let (scene, settings) = (Scene::new(model).unwrap(), Settings::default());
        let (camera, mut renderer, mut frame) = (Camera::fit(&scene, &settings), Renderer::new(), Frame::default());
        one_thread.install(|| {
            renderer.render_into(&scene, &camera, &settings, &mut frame).unwrap();
            let before = ALLOCATED.get();
            renderer.render_into(&scene, &camera, &settings, &mut frame).unwrap();
            ALLOCATED.get() - before
        })
    });
    assert!(one == many && one < 1024, "{one} and {many} bytes");
}
