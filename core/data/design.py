"""A training set and its tests: all that fitting, validation and comparison need."""

from dataclasses import dataclass
from functools import cached_property

from .samples import Samples
from .splits import Split
from .training import TrainingSet


@dataclass(frozen=True)
class SamplingDesign:
    """The samples of a run, with their folds. The same seed gives every method the same folds and test samples."""

    validation: str  # As in the settings, or "independent" with a test inventory.
    split: Split
    everything: TrainingSet
    test: Samples  # One per held-out landslide, and stable ones, each with its fold.
    surveyed_sample: Samples  # A uniform sample, in random order, of the ground that was searched for landslides,
    map_sample: Samples  # and of all that is mapped.
    given_landslides: int  # With those that could not be used.

    @cached_property
    def final(self) -> TrainingSet:
        """The training set of the map. It has every region of a spatial split, but leaves a single test set out."""
        return self.everything if self.split.holds_out_ground else self.everything.without(1)

    @property
    def fits(self) -> range:
        """The numbers of the models to fit: 0 for the final one, and each region's for the one without it."""
        return range(1 + len(self.split.folds) * self.split.holds_out_ground)

    def training(self, fit: int) -> TrainingSet:
        """Return the training set of one fit. It is made when needed, as a large inventory makes copies large."""
        return self.everything.without(fit) if fit else self.final
