"""Each method's spatial AUC beside logistic regression's, on the same folds and test samples."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from headscarp.core.example.files import write_example
from headscarp.core.methods import METHODS
from headscarp.core.progress import Progress
from headscarp.core.raster.band import Raster
from headscarp.core.raster.factor import Kind
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.settings import ExampleSettings, Settings
from headscarp.core.workflow.susceptibility import map_susceptibility

SEEDS = range(10)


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
        training = replace(design.everything.without(fold), every_cell=False)
        samples, test = (
            training.landslide_samples() + training.stable_samples(),
            design.test[design.test.fold == fold],
        )
        model.fit(samples.values.T.astype(float), samples.is_landslide)
        aucs.append(roc_auc_score(test.is_landslide, model.decision_function(test.values.T.astype(float))))
    return np.mean(aucs)


def simulated_areas(folder):
    write_example(folder, ExampleSettings(), Progress())
    names = ("slope", "aspect", "geology", "land_cover", "rainfall", "stream_distance", "road_distance")
    factors = [str(folder / f"{name}.tif") for name in names]
    return {"simulated": {"FACTORS": factors, "INVENTORY": str(folder / "landslides.gpkg")}}


def run(folder, areas_file=None, **settings):
    areas = json.loads(Path(areas_file).read_text()) if areas_file else simulated_areas(folder)
    print(f"\nSpatial AUC, mean ± standard deviation over {len(SEEDS)} seeds")
    print(f"{'':12}" + "".join(f"{name:>20}" for name in (*METHODS, "logistic regression")))
    means = []
    for name, area in areas.items():
        layers = Layers(*([Raster(uri) for uri in area.get(key, [])] for key in ("FACTORS", "CATEGORICAL", "CIRCULAR")))
        inventories = Inventories(Features.open(area["INVENTORY"]), area.get("LABEL_FIELD", ""))
        aucs = []
        for seed in SEEDS:
            arguments = layers, inventories, folder / "map.tif", None, Settings(seed=seed, **settings)
            results = [map_susceptibility(method, *arguments) for method in METHODS.values()]
            aucs.append([*(result.auc for result in results), logistic_auc(results[0].design)])
        means.append(np.mean(aucs, axis=0))
        print(f"{name:12}" + "".join(f"{np.mean(a):12.3f} ± {np.std(a):.3f}" for a in np.transpose(aucs)))
    print(f"{'mean':12}" + "".join(f"{mean:12.3f}{'':8}" for mean in np.mean(means, axis=0)))
