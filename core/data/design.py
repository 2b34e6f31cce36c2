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
        """What the map is made from. Regions are all used in the end; a single test stays out."""
        return self.everything if self.split.holds_out_ground else self.everything.without(1)

    @property
    def fits(self) -> range:
        """0 stands for the final model, and each other number for the one without that region."""
        return range(1 + len(self.split.folds) * self.split.holds_out_ground)

    def training(self, fit: int) -> TrainingSet:
        """Made when needed, since a large inventory makes each copy large."""
        return self.everything.without(fit) if fit else self.final
