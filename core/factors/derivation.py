"""How a study made its factors from raw layers, so that a saved model can make them again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..common.arrays import finite_numbers
from ..settings import ELEVATION_UNITS, TERRAIN_FACTORS, TerrainSettings

TERRAIN_FIELDS = "derive", "relief_radius", "stream_threshold", "density_radius", "context_radii"


@dataclass(frozen=True)
class Derivation:
    """The settings with which a study derived its factors from a DEM and vector layers."""

    terrain: TerrainSettings  # With every radius and threshold worked out, so that none follows another DEM's cells.
    cell_size: float  # That the DEM was averaged to; 0 if it was not.
    factors: Sequence[str]  # The names of all that were derived and used.
    elevation_unit: str  # As the user chose it.

    def to_record(self) -> dict[str, Any]:
        """Return the derivation as plain data for the model file."""
        terrain = {name: getattr(self.terrain, name) for name in TERRAIN_FIELDS}
        return {**vars(self), "terrain": terrain, "factors": list(self.factors)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Derivation":
        """Read a derivation from a model file, and raise `ValueError` if its values are impossible."""
        terrain = TerrainSettings(**{name: record["terrain"][name] for name in TERRAIN_FIELDS})
        [cell_size] = finite_numbers([record["cell_size"]]).tolist()
        if not all(isinstance(text, str) for text in (terrain.context_radii, *terrain.derive, *record["factors"])):
            raise ValueError("names are expected")
        if cell_size < 0 or not terrain.derive or not set(terrain.derive) <= set(TERRAIN_FACTORS):
            raise ValueError("its terrain factors are impossible")
        if record["elevation_unit"] not in ELEVATION_UNITS:
            raise ValueError("its unit of height is impossible")
        return cls(terrain, cell_size, list(record["factors"]), record["elevation_unit"])
