"""Builds the hall that a referee would get by following a plan, with a lens and an aim a little off."""

import math

import numpy as np
import shapely

from calibration.planner import HallPlan
from calibration.planner.camera_layout import surface
from tabletop import Fleet, InputError, Pose
from vision.simulator.hall import Hall
from vision.simulator.optics import Optics

_TRIES = 300


def planned_hall(plan: HallPlan, fleet: Fleet, seed: int = 0, surface_name: str = "wood") -> Hall:
    """Returns a hall with no pieces down. Its anchors' places depend on the plan and the seed alone."""
    rng, camera, mount = np.random.default_rng(seed), plan.single.camera, plan.single
    aim_deg = rng.uniform(-0.7, 0.7, 3)
    # The simulator spins a camera after tilting it, and the planner before.
    x, y, z = aim_deg + ((0, -mount.tilt_deg, 90) if mount.turned else (mount.tilt_deg, 0, 0))
    optics = Optics(
        position_in=(mount.x_in, mount.y_in, plan.venue.height_in),
        tilt_deg=(x, y, z),
        size_px=camera.size_px,
        focal_px=camera.focal_px * rng.uniform(0.985, 1.015),
        sharpening=0.4,
    )
    hall = Hall(optics, fleet, surface=surface_name, seed=seed, anchor_size_in=plan.anchor_size_in)
    hall.anchors.clear()
    for tag, pose in plan.anchors.items():
        east, north = rng.uniform(-0.15, 0.15, 2) * plan.anchor_size_in
        hall.move_anchor(tag, Pose(pose.x_in + east, pose.y_in + north, rng.uniform(0, math.tau)))
    return hall


def deploy(hall: Hall, plan: HallPlan, seed: int = 0) -> None:
    """Stands every piece at random on the part of the surface that the plan says is seen, out to its edge.

    Raises `InputError` if they do not fit.
    """
    rng, seen = np.random.default_rng([seed, 2]), plan.single.view & surface(plan.venue)
    west, south, east, north = seen.bounds
    taken = [shapely.Point(pose.point_in).buffer(plan.anchor_size_in) for pose in hall.anchors.values()]
    eye = np.array(hall.optics.position_in)
    for piece in hall.fleet:
        for _ in range(_TRIES):
            pose = Pose(rng.uniform(west, east), rng.uniform(south, north), rng.uniform(0, math.tau))
            foot = piece.tag_pose(pose).point_in
            hidden = eye[:2] + (foot - eye[:2]) * eye[2] / (eye[2] - piece.tag_height_in)
            points = np.vstack([pose.floor_from_local(piece.outline_in), hidden])
            room = shapely.MultiPoint(points).convex_hull.buffer(piece.tag_size_in)
            inside = seen.contains(shapely.Point(foot).buffer(piece.tag_size_in))
            if inside and not shapely.intersects(room, taken).any():
                break
        else:
            raise InputError(f"There is no room on the simulated surface for {piece.name}. Use fewer pieces.")
        taken.append(room)
        hall.place(piece.tag, pose)
