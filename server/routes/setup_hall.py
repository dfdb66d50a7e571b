"""The calibration wizard, and saved halls."""

from dataclasses import replace
from functools import partial
from typing import Literal

from flask import Response, abort
from flask_openapi.blueprint import APIBlueprint
from pydantic import Field

from calibration import Calibration, floor_toml, read_calibration, write_calibration
from calibration.calibration_file import calibration_json, decode_calibration
from calibration.checks import span
from calibration.dictionaries import dictionary_name
from calibration.floor_file import decode_floor
from calibration.orienting import Bearings, as_before, oriented
from calibration.refitting import refit
from calibration.survey import survey as solve
from server.models import KeyPath, Model, Problem, reply, reply_file
from server.services import services
from server.setup.choices import change_choices, read_choices
from server.setup.hall_forms import HallForm, Pair, TapeRow
from server.setup.hall_views import ProposalView, SceneView, anchors_in, proposal_view, scene_view
from server.setup.locker import Locker, SavedList
from server.setup.surveyor import Scene
from server.uploads import FILE_BODY, FileQuery, uploaded
from tabletop import InputError, format_length, format_sigma
from tabletop.arrays import Array
from tabletop.files import MAX_TEXT_BYTES
from tabletop.saving import keep_previous
from vision.pictures import MAX_PICTURE_BYTES, decode_picture

routes = APIBlueprint("setup_hall", __name__, url_prefix="/api/setup", abp_responses={409: Problem})


class Focusing(Model):
    mains_hz: Literal[50, 60] | None = None


class Checking(TapeRow):
    key: str


class Checked(Model):
    taped_in: float
    measured_in: float
    agrees: bool


class Reading(Model):
    length_in: float


class Adopting(Model):
    key: str
    name: str = Field(max_length=80)
    north: Literal["unchanged", "before", "top", "right", "bottom", "left"] = "unchanged"
    """As surveyed, as on the chart now in use, or towards a side of the picture."""
    along: Pair | None = None
    """Two anchors in line with a wall, to square the grid to. The first becomes the origin."""


class SavedHall(Model):
    calibration: str
    """The calibration file's text."""
    form: HallForm


def _locker() -> Locker[SavedHall]:
    return Locker(services().premises.data_folder / "halls", SavedHall)


def _look(form: HallForm) -> tuple[Scene, dict[int, Array]]:
    scene = services().surveyor.scene(dictionary_name(form.dictionary))
    return scene, anchors_in(
        scene, form, {piece.tag for piece in services().lookout.outlook.watch.fleet or ()}
    )


def _as_before(calibration: Calibration) -> Calibration | None:
    # From the file, because focusing afresh takes the calibration out of use.
    try:
        return as_before(calibration, read_calibration(services().premises.calibration_path))
    except InputError:
        return None


@routes.post("/hall/looks", responses={200: SceneView})
def look(body: HallForm) -> Response:
    """The anchors in view, where to add one, and which distances to tape"""
    return reply(scene_view(*_look(body), read_choices(services().premises.data_folder)))


@routes.put("/hall/photo", responses={204: None}, openapi_extensions=FILE_BODY)
def upload(query: FileQuery) -> Response:
    """Calibrate from a photograph in place of the camera"""
    services().surveyor.use_photo(decode_picture(uploaded(MAX_PICTURE_BYTES), query.name))
    return Response(status=204)


@routes.get("/hall/photo", responses={200: {"content": {"image/jpeg": {}}}, 404: Problem})
def photo() -> Response:
    """That photograph, reduced"""
    return Response(
        services().surveyor.photo_jpeg or abort(404, "There is no photograph."), mimetype="image/jpeg"
    )


@routes.delete("/hall/photo", responses={204: None})
def drop_photo() -> Response:
    """Go back to the camera"""
    services().surveyor.use_photo(None)
    return Response(status=204)


@routes.post("/hall/focus", responses={204: None})
def focus(body: Focusing) -> Response:
    """Focus and meter afresh, and lock both. Nothing is measured until a hall is accepted or reopened"""
    premises, lookout = services().premises, services().lookout
    premises.check_changeable()
    change_choices(premises.data_folder, mains_hz=body.mains_hz)
    watch = lookout.outlook.watch
    if lookout.outlook.rig is None:
        raise InputError(lookout.outlook.fault or "The camera is still starting, and focuses as it does.")
    reopen = partial(watch.open_camera, lens_position=None)  # type: ignore[call-arg]
    wanting = ("The camera has been refocused. Calibrate the hall, or reopen a saved one.",)
    lookout.assign(replace(watch, open_camera=reopen, calibration=None, wanting=wanting))
    return Response(status=204)


@routes.post("/hall/surveys", responses={200: ProposalView})
def survey(body: HallForm) -> Response:
    """Work out the camera from the anchors in view and the form. Nothing is saved"""
    scene, anchors = _look(body)
    if len(anchors) < 3:
        raise InputError(f"A calibration needs three anchors or more, and {len(anchors)} can be seen.")
    floor, rig = body.floor(anchors), scene.look.rig
    found = solve(floor, scene.look.size_px, [anchors])
    calibration = replace(found.calibration, camera_mode=rig.mode, lens_position=rig.lens_position)
    return reply(
        proposal_view(
            services().surveyor.propose(calibration, body),
            anchors,
            warnings=found.warnings,
            has_frame=sum(anchor.grid_in is not None for anchor in floor.anchors) >= 2,
            can_keep_frame=_as_before(calibration) is not None,
        )
    )


@routes.post("/hall/checks", responses={200: Checked})
def check(body: Checking) -> Response:
    """Compare a fresh tape with the camera's figure, which is given only now so that it cannot sway"""
    calibration = services().surveyor.proposal(body.key).calibration
    taped_in, found = body.tape(calibration.units).length_in, span(calibration, body.from_tag, body.to_tag)
    return reply(
        Checked(taped_in=taped_in, measured_in=found.measured_in, agrees=found.agrees_with(taped_in))
    )


@routes.post("/hall/tape", responses={200: Reading})
def tape(body: Pair) -> Response:
    """In a simulated hall, what a tape reads between two anchors"""
    if (tape_in := services().premises.tape_in) is None:
        raise InputError("This hall is real, so its tape is yours to read.")
    return reply(Reading(length_in=tape_in(body.from_tag, body.to_tag)))


@routes.put("/hall", responses={204: None})
def adopt(body: Adopting) -> Response:
    """Put a surveyed or reopened hall in use, and save it by name"""
    premises, proposal = services().premises, services().surveyor.proposal(body.key)
    premises.check_changeable()
    calibration: Calibration | None = proposal.calibration
    if body.north == "before":
        calibration = _as_before(proposal.calibration)
    elif body.north != "unchanged":
        along = (body.along.from_tag, body.along.to_tag) if body.along else None
        quarters = ("top", "right", "bottom", "left").index(body.north)
        calibration = oriented(proposal.calibration, Bearings(quarters, along))
    if calibration is None:
        raise InputError("Too many anchors have moved to keep the old chart. Choose north afresh.")
    height = format_length(round(float(calibration.camera.position_in[2])), calibration.units)
    error = format_sigma(calibration.expected_error_in, calibration.units)
    hall = SavedHall(calibration=calibration_json(calibration).decode(), form=proposal.form)
    _locker().put(body.name, f"Camera {height} up · {len(calibration.anchors)} anchors · ± {error}", hall)
    keep_previous(premises.calibration_path)
    write_calibration(calibration, premises.calibration_path)
    return Response(status=204)


@routes.put("/hall/floor", responses={200: HallForm}, openapi_extensions=FILE_BODY)
def upload_floor(query: FileQuery) -> Response:
    """Read a floor file into the form"""
    return reply(HallForm.of(decode_floor(uploaded(MAX_TEXT_BYTES), query.name)))


@routes.post("/hall/floor", responses={200: {"content": {"application/toml": {}}}})
def export_floor(body: HallForm) -> Response:
    """The form and the anchors in view, as a floor file"""
    return reply_file(floor_toml(body.floor(_look(body)[1])).encode(), "application/toml", "floor.toml")


@routes.get("/halls", responses={200: SavedList})
def saved() -> Response:
    """The halls saved for another night"""
    return reply(_locker().listing())


@routes.post("/halls/<key>/fits", responses={200: ProposalView})
def reopen(path: KeyPath) -> Response:
    """Check that a saved hall still fits the camera. Nothing is saved"""
    name, hall = _locker().take(path.key)
    calibration = decode_calibration(hall.calibration.encode(), name)
    scene = services().surveyor.scene(calibration.dictionary)
    mode, saved_mode = scene.look.rig.mode, calibration.camera_mode
    if mode and saved_mode and mode != saved_mode:
        raise InputError(
            f"{name} was calibrated with {saved_mode}, and this camera is {mode}. Calibrate again."
        )
    fitted = refit(calibration, scene.look.size_px, scene.corners_px)
    # Its tapes were between anchors that may since have moved.
    proposal = services().surveyor.propose(fitted.calibration, hall.form.model_copy(update={"tapes": []}))
    return reply(
        proposal_view(proposal, scene.corners_px, name=name, findings=[fitted.finding], has_frame=True)
    )


@routes.delete("/halls/<key>", responses={200: SavedList})
def forget(path: KeyPath) -> Response:
    """Delete a saved hall"""
    _locker().forget(path.key)
    return reply(_locker().listing())
