"""The scorer of every method that has an estimator: an encoder, then what the estimator learned."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

import numpy as np

from headscarp.core.common.arrays import Floats
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Factor
from headscarp.core.data.training import TrainingSet
from headscarp.core.errors import HeadscarpError
from headscarp.core.methods.learning.encoders import ENCODERS, Encoder, RatioEncoder, Role
from headscarp.core.methods.learning.predictor import LANE, Predictor
from headscarp.core.methods.learning.rows import Rows
from headscarp.core.methods.learning.scaling import MOST_CLASSES
from headscarp.core.methods.learning.unseen_classes import SeenClasses
from headscarp.core.methods.method import ConfiguredMethod, Method, load
from headscarp.core.settings import MAX_TRAINING_VALUES

CHUNK = 16384  # Cells whose inputs and intermediate results stay in the processor's cache.
LARGE_TABLE = MAX_TRAINING_VALUES // 5  # Training takes up to 140 bytes a value, so these take turns.
_large_turn = threading.Lock()


@dataclass(frozen=True)
class FittedPipeline:
    encoder: Encoder
    predictor: Predictor
    estimator: Any = None  # As fitted, with its history for the report. A model file does not keep it.
    seen: SeenClasses = field(default_factory=SeenClasses)

    is_index: ClassVar[bool] = False

    @property
    def counts_cells(self) -> bool:
        return isinstance(self.encoder, RatioEncoder)

    @classmethod
    def fit(cls, training: TrainingSet, configured: ConfiguredMethod, progress: Progress) -> "FittedPipeline":
        encoder = ENCODERS[configured.encoding].fit(training)
        with _large_turn if _table_size(training, encoder) > LARGE_TABLE else nullcontext():
            progress.check()
            return cls._fitted(encoder, table(training, encoder), configured, progress)

    @classmethod
    def _fitted(
        cls, encoder: Encoder, rows: Rows, configured: ConfiguredMethod, progress: Progress
    ) -> "FittedPipeline":
        estimator = load(configured.method.estimator)(
            **asdict(configured.options), random_state=configured.settings.seed
        )
        estimator.categorical_features = np.flatnonzero(rows.is_categorical).tolist()
        if hasattr(estimator, "context_features"):
            estimator.context_features = np.flatnonzero([given.factor.is_context for given in encoder.inputs]).tolist()
        estimator.fit(rows.inputs.T, rows.is_landslide, rows.weights, progress)
        return cls(
            encoder,
            estimator.predictor_,
            estimator,
            SeenClasses.from_rows(rows) if configured.method.is_trees else SeenClasses(),
        )

    def score(self, values: Floats) -> Floats:
        scores = np.empty(values.shape[1], np.float32)
        for start in range(0, len(scores), CHUNK):
            part = values[:, start : start + CHUNK]
            count = part.shape[1]
            # A matrix product rounds a ragged end differently, and a cell's score must not depend on its place.
            whole = np.pad(part, [(0, 0), (0, -count % LANE)], "edge") if count % LANE else part
            scores[start : start + CHUNK] = self.seen.predict(self.predictor.predict, self.encoder(whole))[:count]
        if not np.isfinite(scores).all():
            raise HeadscarpError(
                "The model gives some cells no score. If it is a saved one, it is damaged: fit it again."
            )
        return scores

    def to_record(self) -> dict[str, Any]:
        record = {"encoding": self.encoder.name, **self.encoder.to_record(), "predictor": self.predictor.to_record()}
        return {**record, "seen": self.seen.to_record()} if self.seen.by_input else record

    @classmethod
    def from_record(cls, record: dict[str, Any], factors: Sequence[Factor], method: Method) -> "FittedPipeline":
        encoder = ENCODERS[record["encoding"]].from_record(record, factors)
        seen = SeenClasses.from_record(record.get("seen"), encoder.inputs) if method.is_trees else SeenClasses()
        return cls(encoder, load(method.predictor).from_record(record["predictor"], len(encoder.inputs)), seen=seen)


def table(training: TrainingSet, encoder: Encoder) -> Rows:
    if (size := _table_size(training, encoder)) > MAX_TRAINING_VALUES:
        raise HeadscarpError(
            f"The training table would hold {size:,} values (samples times inputs), past the limit of "
            f"{MAX_TRAINING_VALUES:,}. Choose SAMPLING centre, lower NON_LANDSLIDE_RATIO, or leave factors out."
        )
    samples, weights = training.weighted_samples()
    is_categorical = np.array([given.role is Role.CODE for given in encoder.inputs])
    return Rows(encoder(samples.values).astype(float), samples.is_landslide, weights, is_categorical)


def _table_size(training: TrainingSet, encoder: Encoder) -> int:
    """Most methods give each class an input of its own."""
    width = sum(min(len(own.factor.codes), MOST_CLASSES) if own.role is Role.CODE else 1 for own in encoder.inputs)
    return width * (len(training.landslide_samples()) + len(training.stable_samples()))
