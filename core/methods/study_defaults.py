"""The default settings and methods of a study."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..settings import TERRAIN_FACTORS, Checked, Settings, TerrainSettings, choice
from . import METHODS

STUDY_SETTINGS = Settings(classification="landslide_share")
STUDY_TERRAIN_SETTINGS = TerrainSettings(derive=TERRAIN_FACTORS)
ONE_OF_EACH = "statisticalindex", "ann", "nsga2fuzzy", "baggingadtree"
BASELINES = "logisticregression", "randomforest"


@dataclass(frozen=True)
class StudyOptions(Checked):
    """The choice of methods that a study compares."""

    methods: Sequence[str] = choice((*ONE_OF_EACH, *BASELINES, "ensemble"), (*METHODS, "all"))

    @property
    def ids(self) -> list[str]:
        """The ids of the chosen methods, in the order of the catalogue."""
        return [id for id in METHODS if id in self.methods or "all" in self.methods]
