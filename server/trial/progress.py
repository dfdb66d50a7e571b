"""Keeps what was typed and photographed for the trial, so that a reload or another device loses nothing."""

import hashlib
from pathlib import Path
from typing import Literal

from calibration.floor_file import TAPE_LENGTH
from calibration.kit.trial_pieces import CHECK_LINE_IN
from server.setup.hall_forms import Typed, typed_length
from server.trial.measuring import NAME, MeasuredTable, TapeError, measure_table
from server.trial.views import TrialRanges, ranges_view, shown_jpeg
from server.web.models import ApiModel, Body
from tabletop import InputError, Units
from tabletop.files.json_store import JsonStore, StoredModel
from tabletop.files.saving import lock_for, save
from tabletop.files.text import unreadable
from tabletop.lengths import LengthLimits
from vision.pictures import Photograph, decode_photograph

_LINE_LENGTH = LengthLimits(0.65 * CHECK_LINE_IN, 1.5 * CHECK_LINE_IN)


class TrialForm(Body):
    units: Literal["in", "cm"]
    tape: Typed = ""
    """From the centre of anchor A to that of B."""
    line: Typed = ""
    """The check line on the first sheet, if it has been measured."""

    def lengths_in(self) -> tuple[float | None, float | None]:
        """Returns the tape and the line, or None for a blank. Raises `InputError` for a bad one."""

        def read(what: str, typed: str, limits: LengthLimits) -> float | None:
            return typed_length(what, typed, Units(self.units), limits) if typed.strip() else None

        return read("From A to B", self.tape, TAPE_LENGTH), read("The check line", self.line, _LINE_LENGTH)


class TrialProgress(ApiModel, StoredModel):
    form: TrialForm | None = None
    picture: str | None = None
    """Changes whenever the picture does."""
    measured: TrialRanges | None = None
    problem: str | None = None
    """Why there are no ranges, and what to do."""
    fault: Literal["typing", "tape", "picture"] | None = None
    """Whether what was typed is no length, or does not fit the picture, or the picture will not do."""


class TrialFolder:
    """Its methods raise `InputError` if the disk fails them."""

    def __init__(self, data_folder: Path) -> None:
        self.path = data_folder / "trial"
        self._store = JsonStore(self.path / "progress.json", TrialProgress)
        self._photograph, self._shown = self.path / "photograph", self.path / "shown.jpg"

    def read(self) -> TrialProgress:
        try:
            return self._store.read() or TrialProgress()
        except InputError:
            return TrialProgress()  # It holds only what can be typed and taken again.

    def keep_form(self, form: TrialForm) -> None:
        with lock_for(self._store.path):
            self._measure(TrialProgress(form=form, picture=self.read().picture))

    def keep_picture(self, data: bytes) -> None:
        """A file that is no picture is refused, and the last one stays."""
        photograph = decode_photograph(data, "That file")
        with lock_for(self._store.path):
            form = self.read().form
            # The old ranges go first, so that they can never be drawn on the new picture.
            self._store.write(TrialProgress(form=form))
            save(self._photograph, data, 0o600)
            save(self._shown, shown_jpeg(data, photograph), 0o600)
            self._measure(TrialProgress(form=form, picture=hashlib.sha256(data).hexdigest()[:16]), photograph)

    def drop_picture(self) -> None:
        """Forgets a picture that has been refereed from, so that it is never taken for a new one."""
        with lock_for(self._store.path):
            self._store.write(TrialProgress(form=self.read().form))

    def shown(self) -> bytes | None:
        return _bytes_of(self._shown) if self.read().picture else None

    def table(self) -> tuple[MeasuredTable, bytes]:
        """Measures afresh, or raises `InputError`. It returns the photograph's file too."""
        with lock_for(self._store.path):
            progress = self.read()
            if not (table := self._table(progress)):
                raise InputError("Type the distance from A to B and take a picture first.")
            return table, _bytes_of(self._photograph)

    def _table(self, progress: TrialProgress, photograph: Photograph | None = None) -> MeasuredTable | None:
        form = progress.form
        tape_in, line_in = form.lengths_in() if form else (None, None)
        if not (form and tape_in and progress.picture):
            return None
        photograph = photograph or decode_photograph(_bytes_of(self._photograph), NAME)
        return measure_table(photograph, Units(form.units), tape_in, line_in)

    def _measure(self, progress: TrialProgress, photograph: Photograph | None = None) -> None:
        outcome: dict[str, object]
        fault = "typing"
        try:
            if progress.form:
                progress.form.lengths_in()
            fault = "picture"
            table = self._table(progress, photograph)
            outcome = {"measured": table and ranges_view(table)}
        except InputError as error:
            outcome = {"problem": str(error), "fault": "tape" if isinstance(error, TapeError) else fault}
        self._store.write(progress.model_copy(update=outcome))


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
