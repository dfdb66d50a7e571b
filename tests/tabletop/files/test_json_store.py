import os
import stat

import pytest

from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel
from tabletop.files.versions import versions_in


class Score(StoredModel):
    points: int


def test_what_is_written_is_read_back_and_is_private(tmp_path):
    store = JsonStore(tmp_path / "new" / "score.json", Score)
    assert store.read() is None
    store.write(Score(points=3))
    assert store.read() == Score(points=3)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (store.path.parent, store.path)] == [0o700, 0o600]


@pytest.mark.parametrize("text", ["", "{", '{"points": "many"}', '{"version": 2, "points": 3}'])
def test_a_damaged_or_newer_file_is_refused_with_its_cure_and_left_alone(tmp_path, text):
    store = JsonStore(tmp_path / "score.json", Score, cure="Count again.")
    store.path.write_text(text)
    with pytest.raises(InputError, match=r"score\.json is damaged, or comes from a newer Foretop\. Count"):
        store.read()
    assert store.path.read_text() == text


def test_whatever_is_replaced_or_deleted_can_be_kept_with_its_date(tmp_path):
    store = JsonStore(tmp_path / "score.json", Score, keeps_versions=True)
    for points in (1, 2, 3):
        store.write(Score(points=points))
        os.utime(store.path, (0, points * 86_400))
    store.delete()
    kept = [(saved_s, JsonStore(path, Score).read().points) for saved_s, path in versions_in(tmp_path)]
    assert (store.read(), kept) == (None, [(259_200, 3), (172_800, 2), (86_400, 1)])
    assert versions_in(tmp_path)[0][1].name.startswith("score.1970-01-04T000000Z.")


def test_a_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        JsonStore(tmp_path / "file" / "score.json", Score).write(Score(points=1))
