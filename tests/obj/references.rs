use softview::{Access, LoadOptions, Model};

use crate::common::{Folder, assert_says, png};
use crate::{PAINTED, paint_in};

fn folder_with(texture: &str) -> Folder {
    let folder = Folder::new();
    folder.write(texture, png([1, 2, 3]));
    folder
}

#[test]
fn a_texture_is_found_by_its_path_and_then_by_its_name() {
    for (name, file) in [
        ("my paint.png", "model/my paint.png"),
        ("\"my paint.png\" # note", "model/my paint.png"),
        ("Map #1.png", "model/Map #1.png"),
        ("-s 1 1 2 b.png", "model/b.png"),
        ("-odd.png", "model/-odd.png"),
        (r".\\maps\\a.png", "model/maps/a.png"),
        ("MAPS/ÉTÉ.png", "model/Maps/été.PNG"),
        (r"C:\Users\a\Desktop\a.png", "model/a.png"),
        (r"\\server\share\a.png", "model/a.png"),
        ("/home/a/gone/a.png", "model/Textures/a.png"),
        ("file:///gone/a.png", "model/a.png"),
        ("a.png", "textures/a.png"),
        ("caf\u{e9}.png", "model/cafe\u{301}.png"),
        ("../Textures/wood/a.png", "Textures/wood/a.png"),
    ] {
        let model = paint_in(&folder_with(file), "model/", &format!("map_Kd {name}"));
        assert_eq!((model.images.len(), model.files.len(), model.warnings), (1, 3, vec![]), "{name}");
    }
}

#[test]
fn a_name_in_an_older_encoding_is_said_to_be_the_cause() {
    let folder = folder_with("größe.png");
    folder.write("m.mtl", b"newmtl paint\nmap_Kd gr\xf6\xdfe.png");
    let warnings = folder.load("m.obj", PAINTED).unwrap().warnings;
    assert!(warnings.len() == 1 && warnings[0].contains("not in UTF-8"), "{warnings:?}");
}

#[test]
fn a_library_in_another_folder_names_textures_from_there() {
    let folder = folder_with("looks/maps/a.png");
    folder.write("looks/m.mtl", "newmtl paint\nmap_Kd maps/a.png");
    assert_eq!(folder.load("m.obj", PAINTED.replace("m.mtl", "looks/m.mtl")).unwrap().images.len(), 1);
}

#[test]
fn a_file_outside_the_models_folder_is_read_only_if_allowed() {
    let folder = folder_with("model-private/a.png");
    let secret = folder.path("model-private/a.png");
    for name in ["../model-private/a.png", "../MODEL-private/A.png", secret.to_str().unwrap()] {
        let model = paint_in(&folder, "model/", &format!("map_Kd {name}"));
        assert!(model.images.is_empty());
        assert_says(&model.warnings[0], "--allow");
        assert_eq!(model.files[2].canonicalize().unwrap(), secret.canonicalize().unwrap());
        let needed = Access::needed_for(&model.files);
        assert_eq!(needed, [folder.path("model-private").canonicalize().unwrap()]);
        for access in [Access::Confined(needed), Access::Anywhere] {
            let options = LoadOptions { access, ..LoadOptions::default() };
            assert_eq!(Model::load_with(folder.path("model/m.obj"), &options).unwrap().images.len(), 1);
        }
    }
}

#[test]
fn a_copy_beside_the_model_stands_in_for_a_file_that_may_not_be_read() {
    let folder = folder_with("private/a.png");
    folder.write("model/a.png", png([9, 9, 9]));
    assert_eq!(paint_in(&folder, "model/", "map_Kd ../private/a.png").images[0].texels, [[9, 9, 9, 255]]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_models_folder() {
    for (link, target) in [("model/a.png", "private/a.png"), ("model/textures", "private"), ("textures", "private")] {
        let folder = folder_with("private/a.png");
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
        assert_says(&paint_in(&folder, "model/", "map_Kd a.png").warnings[0], "--allow");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_a_device_or_a_folder_is_never_opened() {
    let folder = folder_with("maps/a.png");
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.obj")).status().unwrap().success());
    for name in ["pipe.obj", "/dev/zero", "maps"] {
        assert_says(&paint_in(&folder, "", &format!("map_Kd {name}")).warnings[0], "not a regular file");
    }
    assert_says(Model::load(folder.path("pipe.obj")).unwrap_err(), "not a regular file");
}

#[test]
fn files_that_are_not_needed_are_listed_but_not_read() {
    let folder = Folder::new();
    let unused = ["bump.png", "other.png"].map(|name| folder.write(name, "not an image").canonicalize().unwrap());
    let model = paint_in(&folder, "", "bump -bm 2 bump.png\nmap_Ks gone.png\nnewmtl other\nmap_Kd other.png");
    assert_eq!((&model.files[0], &model.files[2..]), (&folder.path("m.obj"), &unused[..]));
    assert!(model.warnings.is_empty());
}

#[test]
fn a_model_that_fails_still_lists_its_files() {
    let folder = folder_with("a.png");
    folder.write("m.mtl", "newmtl paint\nmap_Kd a.png");
    assert_eq!(folder.load("m.obj", format!("{PAINTED}f 1 2 9")).unwrap_err().files.len(), 3);
}
