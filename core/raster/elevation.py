"""The unit of a DEM's heights."""

import re
from dataclasses import replace

import numpy as np

from ..progress import Progress
from . import crs as systems
from .band import Band

FOOT = 0.3048
HIGHEST_METRES = 8900
STEEPEST = np.tan(np.radians(58))  # No landscape has a tenth of its ground steeper than this.


def in_metres(dem: Band, unit: str, progress: Progress) -> Band:
    """`unit` is metres, feet, or auto for what the file says or the ground shows."""
    stated = dem.unit or _vertical_unit(dem.grid.crs)
    if unit == "auto" and re.search("(?i)^ft|foot|feet", stated):
        unit = "feet"
        progress.note(f"The heights of '{dem.raster.title}' are in feet. They are converted to metres.")
    elif unit == "auto" and not re.match("(?i)m", stated) and _has_crs_in_feet(dem):
        unit = "feet" if _too_steep_for_metres(dem) else "metres"
        progress.note(
            f"'{dem.raster.title}' has a CRS in feet and does not state the unit of its heights. Judging by its "
            f"slopes, they are taken as {unit}. If that is wrong, set ELEVATION_UNIT."
        )
    return replace(dem, scale=dem.scale * FOOT, offset=dem.offset * FOOT) if unit == "feet" else dem


def _vertical_unit(crs: str) -> str:
    return (systems.reference(crs).GetAttrValue("VERT_CS|UNIT") or "") if crs else ""


def _has_crs_in_feet(dem: Band) -> bool:
    return bool(dem.grid.crs) and abs(systems.reference(dem.grid.crs).GetLinearUnits() - FOOT) < 1e-3


def _too_steep_for_metres(dem: Band) -> bool:
    width, height = dem.grid.cell_metres
    patches = [patch * dem.scale for patch in dem.patches()]
    rises = [np.hypot(np.diff(z, axis=1)[1:] / width, np.diff(z, axis=0)[:, 1:] / height).ravel() for z in patches]
    gradients = np.concatenate(rises)
    too_high = any((patch + dem.offset > HIGHEST_METRES).any() for patch in patches)
    return too_high or bool((gradients > STEEPEST).sum() > 0.1 * (gradients > 0).sum())
