"""The routes of the trial's page."""

from typing import Literal

from flask import Response, abort

from calibration.kit.trial import trial_pdf
from server.auth.roles import REFEREE
from server.services import services
from server.setup.plan_choices import club_units, read_choices
from server.trial import borrowing
from server.trial.progress import TrialFolder, TrialForm, TrialProgress
from server.trial.sample import sample
from server.trial.views import TrialRanges
from server.web.models import ApiModel, Body, ErrorJson
from server.web.replies import reply, reply_file
from server.web.routing import JPEG, Routes
from server.web.uploads import FILE_BODY, uploaded
from tabletop import InputError, Units
from tabletop.files.pdf import Paper
from vision.pictures import MAX_PICTURE_BYTES

routes = Routes(__name__, "/api/setup/trial", roles=REFEREE, errors={409: ErrorJson})


class Trial(ApiModel):
    progress: TrialProgress
    club_units: Literal["in", "cm"] | None
    fixed: str | None
    """Why the trial's table cannot be put in use, if it cannot."""
    would_displace: list[str]
    """Which of the club's hall, fleet, camera and game in play would be put aside for it."""
    displaced: list[str] | None
    """Those that have been put aside. It is null unless the trial's table is in use."""


class TrialPrinting(Body):
    paper: Paper = Paper.A4
    units: Literal["in", "cm"] = "in"


class TrialUsing(Body):
    displace: list[str] = []  # noqa: RUF012
    """What the referee has agreed to put aside, from `would_displace`."""


def _folder() -> TrialFolder:
    return TrialFolder(services().setup_files.data_folder)


@routes.get("", responses={200: Trial})
def show() -> Response:
    """Get what has been typed and photographed, with its ranges or the reason that there are none."""
    return _trial()


def _trial() -> Response:
    files = services().setup_files
    units = club_units(read_choices(files.data_folder), services().lookout.outlook.watch.calibration)
    return reply(
        Trial(
            progress=_folder().read(),
            club_units=None if units is None else "cm" if units.is_metric else "in",
            fixed=files.fixed,
            would_displace=borrowing.would_displace(),
            displaced=borrowing.displaced(),
        )
    )


@routes.post("/kit", responses={200: {"content": {"application/pdf": {}}}})
def kit(body: TrialPrinting) -> Response:
    """Print the trial's three sheets."""
    return reply_file(trial_pdf(body.paper, Units(body.units)), "application/pdf", "foretop-trial.pdf")


@routes.put("/form", responses={200: Trial})
def keep_form(body: TrialForm) -> Response:
    """Keep the taped distance, and measure the picture with it if there is one."""
    _folder().keep_form(body)
    return _trial()


@routes.put("/picture", responses={200: Trial}, openapi_extensions=FILE_BODY)
def keep_picture() -> Response:
    """Keep a photograph of the table, and measure it if the distance has been typed."""
    _folder().keep_picture(uploaded(MAX_PICTURE_BYTES))
    return _trial()


@routes.get("/picture", responses={200: JPEG, 404: ErrorJson})
def picture() -> Response:
    """Get that photograph, upright and reduced."""
    return Response(_folder().shown() or abort(404, "No picture has been taken."), mimetype="image/jpeg")


@routes.get("/sample", responses={200: TrialRanges})
def sample_ranges() -> Response:
    """Get the ranges that are measured in the sample picture."""
    return reply(sample()[1])


@routes.get("/sample/picture", responses={200: JPEG})
def sample_picture() -> Response:
    """Get the sample picture, which is rendered from the trial's sheets."""
    return Response(sample()[0], mimetype="image/jpeg")


@routes.put("/use", responses={200: Trial})
def use(body: TrialUsing) -> Response:
    """Referee the trial's table and paper fleet by photographs, beginning with the one that was measured."""
    if unasked := [name for name in borrowing.would_displace() if name not in body.displace]:
        raise InputError(f"That would put aside your {' and '.join(unasked)}. Agree to that first.")
    borrowing.use_table(*_folder().table())
    _folder().drop_picture()
    return _trial()


@routes.delete("/use", responses={200: Trial})
def go_back() -> Response:
    """Go back to the hall, fleet, camera and game that were in use before the trial."""
    borrowing.go_back()
    return _trial()
