"""A shot's keyframe alone. Reading its objects' pictures too takes far longer in a busy scene."""

from mpeg7engine.packing import unpack
from mpeg7engine.pictures import ShotPictures
from mpeg7engine.store.database import Database


def keyframe(db: Database, shot_id: str) -> ShotPictures | None:
    """Its `objects` are left empty."""
    data = db.value("SELECT pictures FROM shot_pictures JOIN shots ON shot = number WHERE id = ?", (shot_id,))
    return None if data is None else unpack(data, ShotPictures)
