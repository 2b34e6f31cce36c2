"""Each method's spatial AUC beside logistic regression's, on the same folds and test samples."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from areas import opened
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from timing import sized

from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Kind
from headscarp.core.example.files import write_example
from headscarp.core.methods import METHODS
from headscarp.core.sampling.design import sample
from headscarp.core.settings import TRAINING_DRAWS, ExampleSettings, Settings


def logistic_auc(design):
    """Standardised, one-hot factors; one cell per landslide, and the two classes weighed equally."""
    kinds = np.array([factor.kind.value for factor in design.everything.factors])
    compass = FunctionTransformer(lambda degrees: np.hstack([f(np.radians(degrees)) for f in (np.sin, np.cos)]))
    encoder = make_column_transformer(
        (StandardScaler(), kinds == Kind.CONTINUOUS.value),
        (OneHotEncoder(handle_unknown="ignore"), kinds == Kind.CATEGORICAL.value),
        (compass, kinds == Kind.CIRCULAR.value),
    )
    model = make_pipeline(encoder, LogisticRegression(class_weight="balanced", max_iter=1000))
    aucs = []
    for fold in design.split.folds:
        training = replace(design.everything.without(fold), every_cell=False, draws=TRAINING_DRAWS)
        samples, test = (
            training.landslide_samples() + training.stable_samples(),
            design.test[design.test.fold == fold],
        )
        model.fit(samples.values.T.astype(float), samples.is_landslide)
        aucs.append(roc_auc_score(test.is_landslide, model.decision_function(test.values.T.astype(float))))
    return np.mean(aucs)


def simulated_areas(folder):
    write_example(folder, ExampleSettings(sized(400, 100)), Progress())
    names = ("slope", "aspect", "geology", "land_cover", "rainfall", "stream_distance", "road_distance")
    factors = [str(folder / f"{name}.tif") for name in names]
    return {"simulated": {"FACTORS": factors, "INVENTORY": str(folder / "landslides.gpkg")}}


def method_auc(method, design, seed=0, **changes):
    """As a run measures it, without making the map."""
    plan = method.configured(Settings(seed=seed, **changes))
    aucs = []
    for fold in design.split.folds:
        scorer, test = plan.fit(design.training(fold), Progress()), design.test[design.test.fold == fold]
        aucs.append(roc_auc_score(test.is_landslide, scorer.score(test.values)))
    return np.mean(aucs)


def designs(area, seeds):
    layers, inventories = opened(area)
    draws = max(method.non_landslides for method in METHODS.values())
    return [sample(layers, inventories, Settings(seed=seed), draws, Progress())[1] for seed in range(seeds)]


def run(folder, arguments):
    areas = json.loads(Path(arguments.areas).read_text()) if arguments.areas else simulated_areas(folder)
    prepared = {name: designs(area, arguments.seeds) for name, area in areas.items()}
    print(f"\nSpatial AUC, mean ± standard deviation over {arguments.seeds} seeds")
    print(f"{'':22}" + "".join(f"{name:>16}" for name in prepared) + "    mean")
    measures = {"plain logistic": lambda design, seed: logistic_auc(design)}
    for name in arguments.methods or METHODS:
        measures[name] = partial(method_auc, METHODS[name], encoding=arguments.encoding)
    for name, measure in measures.items():
        aucs = [[measure(design, seed) for seed, design in enumerate(area)] for area in prepared.values()]
        print(
            f"{name:22}" + "".join(f"{np.mean(a):8.3f} ± {np.std(a):.3f}" for a in aucs) + f"{np.mean(aucs):8.3f}",
            flush=True,
        )
