"""The routes for set-up's progress, the plan and the kit."""

from flask import Response
from pydantic import Field

from calibration import Floor
from calibration.camera_models import CAMERA_MODELS
from calibration.floor import DEFAULT_DICTIONARY
from calibration.floor_file import ANCHOR_SIZE
from calibration.kit import Part, kit_pdf
from calibration.kit.booklet import kit_anchors
from calibration.planner import HallPlan, Mount, make_plan
from calibration.planner.venue import typed_venue
from rules.catalogue import RULE_SETS, rule_set
from server.auth.roles import REFEREE
from server.floor.referee_view import units_of
from server.services import services
from server.setup.hall_forms import Typed, typed_length
from server.setup.kits import make_kit
from server.setup.plan_choices import Choices, change_choices, read_choices
from server.setup.plans import PlanView, plan_view
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply, reply_file
from server.web.routing import Routes
from tabletop import Fleet, Units, read_fleet
from tabletop.files.pdf import Paper

routes = Routes(__name__, "/api/setup", roles=REFEREE, errors={409: ErrorJson})


class SetupProgress(ApiModel):
    choices: Choices
    planned: bool
    pieces: int
    """How many pieces the fleet in use has."""
    calibrated: bool
    fixed: str | None
    """Why the hall and the fleet may not be changed, if they may not."""
    simulated: bool
    """Whether this is a rehearsal, in which the server holds the tape."""
    camera_models: dict[str, str]
    """Each camera model's title, by its name."""


class Planning(ApiModel):
    """The planning form, with its lengths as a person types them."""

    units: Units = Units.INCHES
    height: Typed
    width: Typed
    depth: Typed
    mast: Typed = ""
    model: Typed = ""
    """The length of the shortest model."""
    camera_model: str = "pi3-wide"
    mount: Mount = Mount.CEILING

    def plan(self) -> HallPlan:
        typed = {
            "height": self.height,
            "width": self.width,
            "depth": self.depth,
            "mast": self.mast,
            "model": self.model,
        }
        return make_plan(typed_venue(typed, self.units, self.camera_model, self.mount), self.units)


class Printing(ApiModel):
    paper: Paper = Paper.A4
    parts: list[Part] = Field(default=list(Part), max_length=len(Part))
    anchors: int = Field(15, ge=0, le=50)
    anchor_size: Typed = "6 in"
    tags: list[int] | None = Field(None, max_length=2000)
    """Only these of the fleet's pieces."""
    rules: str = RULE_SETS[0]
    """The rule set whose ship cards are to be printed."""


@routes.get("", responses={200: SetupProgress})
def progress() -> Response:
    """Get which steps are done, and what was chosen in the plan."""
    setup_files, watch = services().setup_files, services().lookout.outlook.watch
    choices = read_choices(setup_files.data_folder)
    if choices.venue is None and watch.calibration:
        choices = choices.model_copy(update={"units": watch.calibration.units})
    return reply(
        SetupProgress(
            choices=choices,
            planned=choices.venue is not None,
            pieces=len(watch.fleet or ()),
            calibrated=watch.calibration is not None,
            fixed=setup_files.fixed,
            simulated=setup_files.tape_in is not None,
            camera_models={name: model.title for name, model in CAMERA_MODELS.items()},
        )
    )


@routes.post("/plans", responses={200: PlanView})
def plan(body: Planning) -> Response:
    """Work out what a camera would see, what to print, and how well it would measure. Nothing is saved."""
    return reply(plan_view(body.plan(), body.units))


@routes.put("/plan", responses={200: PlanView})
def choose(body: Planning) -> Response:
    """Settle on a plan, from which the later steps take their first values."""
    made = body.plan()
    venue = made.venue
    change_choices(
        services().setup_files.data_folder,
        units=body.units,
        camera_model=venue.camera_model,
        camera_height_in=venue.height_in,
        width_in=venue.width_in,
        depth_in=venue.depth_in,
        mast_in=venue.mast_in,
        mount=venue.mount,
        tag_size_in=made.tag_size_in,
        anchor_size_in=made.anchor_size_in,
        anchor_count=len(made.hall_anchors or made.anchors),
    )
    return reply(plan_view(made, body.units))


@routes.post("/kit", responses={200: {"content": {"application/pdf": {}}}})
def kit(body: Printing) -> Response:
    """Print the tags and cards of the fleet in use, and the anchors, at true size."""
    setup_files, watch = services().setup_files, services().lookout.outlook.watch
    units, path = read_choices(setup_files.data_folder).units, setup_files.fleet_path
    # The file is newer than the watch for a moment after it is saved.
    fleet = read_fleet(path, units_of(watch)) if path.exists() else watch.fleet or Fleet(())
    size_in = typed_length("The anchors' size", body.anchor_size, units, ANCHOR_SIZE)
    floor = Floor(
        kit_anchors(body.anchors, size_in, {piece.tag for piece in fleet}),
        units=units_of(watch) if watch.calibration else units,
        dictionary=watch.calibration.dictionary if watch.calibration else DEFAULT_DICTIONARY,
    )
    chosen = Fleet(tuple(piece for piece in fleet if body.tags is None or piece.tag in body.tags))
    made, _ = make_kit(chosen, floor, rule_set(body.rules), body.parts)  # the editor gives the warnings
    return reply_file(kit_pdf(made, body.paper), "application/pdf", "foretop-kit.pdf")
