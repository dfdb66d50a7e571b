"""The routes for the photographs that a hall is calibrated from."""

from flask import Response, abort

from calibration.calibration import OWN_CAMERA
from server.auth.roles import REFEREE
from server.services import services
from server.setup.hall_photographs import HallPhotograph, overhead_jpeg
from server.web.models import ApiModel, ErrorJson, KeyPath
from server.web.routing import JPEG, Routes
from server.web.uploads import FILE_BODY, FileQuery, uploaded
from vision.cameras.sources import PHOTOGRAPHS
from vision.pictures import MAX_PICTURE_BYTES

routes = Routes(__name__, "/api/setup/hall", roles=REFEREE, errors={409: ErrorJson})


class PhotoQuery(FileQuery):
    switch: bool = False
    """Makes photographs the source, in place of the camera."""


class WhichPhoto(ApiModel):
    camera: str | None = None
    """The photograph's id among the scene's `cameras`, if there are several."""


@routes.put("/photo", responses={204: None}, openapi_extensions=FILE_BODY)
def upload(query: PhotoQuery) -> Response:
    """Calibrate from a photograph in place of the camera. If photographs are the source, add one more."""
    using = services()
    is_handheld = query.switch or using.surveyor.is_handheld
    photo = HallPhotograph.read(uploaded(MAX_PICTURE_BYTES), query.name, is_handheld=is_handheld)
    if query.switch:
        using.camera_choice.choose(PHOTOGRAPHS)
    using.surveyor.add_photo(photo)
    return Response(status=204)


@routes.get("/photo", responses={200: JPEG, 404: ErrorJson})
def photo(query: WhichPhoto) -> Response:
    """Get an uploaded photograph, reduced."""
    found = services().surveyor.photos.get(query.camera or OWN_CAMERA) or abort(
        404, "There is no photograph."
    )
    return Response(found.jpeg, mimetype="image/jpeg")


@routes.delete("/photo", responses={204: None})
def drop_photo(query: WhichPhoto) -> Response:
    """Forget one photograph, or all of them."""
    services().surveyor.drop_photos(query.camera)
    return Response(status=204)


@routes.get("/overheads/<key>", responses={200: JPEG})
def overhead(path: KeyPath) -> Response:
    """Get the photographs, redrawn as a survey's own camera would see them."""
    surveyor = services().surveyor
    calibration = surveyor.proposal(path.key).calibration
    pictures = (
        (each.photograph.pixels, surveyor.scene(calibration.dictionary, camera).corners_px)
        for camera, each in surveyor.photos.items()
    )
    return Response(overhead_jpeg(calibration, pictures), mimetype="image/jpeg")
