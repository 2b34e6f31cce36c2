"""What is known of a method without importing its mathematics."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from headscarp.core.common.packages import missing_packages
from headscarp.core.errors import HeadscarpError
from headscarp.core.settings import TRAINING_DRAWS, Checked, Settings


@dataclass(frozen=True)
class Method:
    """Classes are named by their place under `core.models`, as "module.Class"."""

    id: str
    title: str
    estimator: str = ""
    predictor: str = ""  # What that estimator leaves behind.
    options: type[Checked] | None = None  # Its own parameters.
    scorer: str = "learning.pipeline.FittedPipeline"
    encoding: str = "raw"  # This and the next are what "auto" means.
    sampling: str = "centre"
    is_trees: bool = False  # Whether it asks yes or no of a class, and so has no answer for an unseen one.
    non_landslides: int = TRAINING_DRAWS
    packages: tuple[str, ...] = ("scikit-learn",)  # That training needs, and a stock QGIS lacks.
    fit_seconds: float = 0.3  # This and the next are rough, and only pace the progress bar.
    cell_nanoseconds: float = 30

    def load(self) -> Any:
        return load(self.scorer)

    def configured(self, settings: Settings, options: Checked | None = None) -> "ConfiguredMethod":
        if advice := missing_packages(self.packages):
            raise HeadscarpError(advice)
        return ConfiguredMethod(self, options or (self.options() if self.options else None), settings)


@dataclass(frozen=True)
class ConfiguredMethod:
    """A method, with what the user chose for it."""

    method: Method
    options: Any
    settings: Settings

    @property
    def encoding(self) -> str:
        return self.method.encoding if self.settings.encoding == "auto" else self.settings.encoding

    @property
    def sampling(self) -> str:
        return self.method.sampling if self.settings.sampling == "auto" else self.settings.sampling

    def adapt(self, training: Any) -> Any:
        """A `TrainingSet` that other methods may share, with the samples that this one takes."""
        return replace(training, every_cell=self.sampling == "all", draws=self.method.non_landslides)

    def fit(self, training: Any, progress: Any) -> Any:
        """Gives a `Scorer`."""
        return self.method.load().fit(self.adapt(training), self, progress)


def load(name: str) -> Any:
    module, member = name.rsplit(".", 1)
    return getattr(import_module(f".{module}", __package__), member)
