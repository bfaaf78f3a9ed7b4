"""Checks that NumPy reads what `softview render` writes, and that depth and camera lead back to the surface."""

import json
import subprocess
from pathlib import Path

import numpy as np

NORMAL = np.array([1.0, 2.0, 3.0])


def main() -> None:
    Path("plane.obj").write_text("v 6 0 0\nv 0 3 0\nv 0 0 2\nf 1 2 3\n")  # NORMAL . p = 6
    outputs = ["--depth", "depth.npy", "--normals", "normals.npy", "--camera-out", "camera.json"]
    subprocess.run(["softview", "render", "plane.obj", "--size", "160x120", *outputs], check=True)
    depth, normals = np.load("depth.npy"), np.load("normals.npy")
    camera = json.loads(Path("camera.json").read_text())
    assert (depth.dtype, depth.shape) == (np.float32, (120, 160))
    assert (normals.dtype, normals.shape) == (np.float32, (120, 160, 3))

    rows, columns = np.nonzero(depth)
    assert len(rows) > 1000 and not normals[depth == 0].any()
    ones = np.ones(len(rows))
    in_camera = np.linalg.solve(camera["K"], [columns, rows, ones]) * depth[rows, columns]
    in_world = np.linalg.solve(camera["camera_from_world"], [*in_camera, ones])[:3]
    assert abs(NORMAL @ in_world - 6).max() < 1e-4

    in_view = np.array(camera["camera_from_world"])[:3, :3] @ NORMAL * [1, -1, -1] / np.linalg.norm(NORMAL)
    assert abs(normals[rows, columns] - in_view).max() < 1e-2


if __name__ == "__main__":
    main()
