"""The plain statement of how good a map is, and how that is known."""

import numpy as np

from ...classes.class_breaks import top_classes
from ...evaluation.assessment import Assessment
from ...evaluation.inventory_coverage import InventoryCoverage
from ...evaluation.skill import Skill
from ...mapping.result import MapResult
from ...mapping.slope_baseline import slope_row
from ...settings import SLOPING_DEGREES

GRADES = ((0.9, "very well"), (0.8, "well"), (0.7, "fairly well"), (0.6, "poorly"), (0, "very poorly"))
FLAT_GROUND_GAIN = 0.05  # If the AUC drops by more on sloping ground, flat ground has inflated it.
FEW_LANDSLIDES = 5
DOMINANT = 0.2  # The share of all landslide cells in one landslide that draws a warning.
UNREACHED = 0.1  # The share of a map that may lie far from all landslides without remark.


def headline(result: Assessment) -> str:
    """Return the short verdict on a map's skill, or say why there is none."""
    if result.test:
        return _test_headline(result.test)
    if result.validation == "training":
        return "The map was trained on these landslides, so they cannot test it."
    return "This map has not been tested."


def reasons(result: MapResult) -> list[str]:
    """Return the statements behind the headline: the figures, how they were measured, and any warnings."""
    if not (test := result.test):
        return [_untested(result), *largest_landslide(result), *_coverage(result)]
    measured = _auc(test), _protocol(result, test), _slope(result, test), _top_classes(result)
    return [*largest_landslide(result), *measured, *_coverage(result)]


def largest_landslide(result: MapResult) -> list[str]:
    """Return a warning if one large landslide dominates a method that counts cells, or else an empty list."""
    training = result.design.final
    if not (result.model and result.model.scorer.counts_cells and training.every_cell):
        return []
    sizes = np.bincount(training.landslide_samples().landslide)
    if (share := sizes.max() / sizes.sum()) < max(DOMINANT, 3 / len(training.landslides)):
        return []
    return [
        f"One landslide holds {percent(share)} of all landslide cells. This method counts cells, so the map largely "
        "describes the ground of that one. To count each landslide once, set SAMPLING to centre."
    ]


def percent(share: float) -> str:
    """Format a share as a whole percentage, without rounding a small one down to 0."""
    return "under 1\u00a0%" if 0 < share < 0.005 else f"{100 * share:.0f}\u00a0%"


def _grade(auc: float) -> str:
    return next(words for least, words in GRADES if round(auc, 2) >= least)


def _test_headline(test: Skill) -> str:
    low, high = test.interval
    if high < 0.5:
        return "This map ranks held-out landslides worse than chance does."
    if low <= 0.5:
        return "This map has not been shown to do better than chance."
    text = f"This map finds held-out landslides {_grade(test.auc)}"
    if slope := test.slope:
        sloping = slope.sloping_auc
        if sloping is not None and test.auc - sloping > FLAT_GROUND_GAIN and _grade(sloping) != _grade(test.auc):
            text += f" overall, and {_grade(sloping)} on sloping ground"
        least, most = slope.gain_interval
        compared = "beats" if least > 0 else "does worse than" if most < 0 else "does not clearly beat"
        text += f". It {compared} slope alone"
    return text + "."


def _auc(test: Skill) -> str:
    low, high = test.interval
    return (
        f"The test AUC is {test.auc:.2f} (95\u00a0% interval {low:.2f} to {high:.2f}): a landslide scores higher "
        f"than a stable cell {percent(test.auc)} of the time. A guess gets 0.50."
    )


def _protocol(result: MapResult, test: Skill) -> str:
    count = sum(len(fold.landslides) for fold in test.sides)
    if result.validation == "spatial":
        partly = f" But only {len(test.folds)} of them, with {count:,} landslides, had stable samples to test against."
        fewest = min(len(fold.landslides) for fold in test.sides)
        unsteady = f" One region has only {fewest} to test on, so another SEED may give quite another figure."
        regions = len(result.design.split.folds)
        text = (
            f"The area was split into {regions} regions, and each was predicted by a model "
            f"fitted to the others; their AUCs run from {min(test.fold_auc):.2f} to {max(test.fold_auc):.2f}. "
            f"The map itself uses all {len(result.design.final.landslides):,} landslides."
        )
        return text + partly * (len(test.folds) < regions) + unsteady * (fewest < FEW_LANDSLIDES)
    if result.validation == "random":
        return (
            f"It was measured on {count:,} landslides, held out at random. Neighbouring slopes resemble each "
            "other, so this is usually higher than the skill on new ground, which spatial validation measures."
        )
    if result.model:
        return f"It was measured on {count:,} landslides of a separate inventory, which had no part in training."
    return f"It was measured on {count:,} landslides. It is a fair test only if they had no part in making the map."


def _slope(result: MapResult, test: Skill) -> str:
    if not test.slope:
        cause = "The DEM has no value at the test samples." if result.study_area.dem else "Give a DEM for that check."
        return f"It could not be compared with slope alone. {cause}"
    tested = sum(len(fold.landslides) for fold in test.sides)
    covered = test.slope.landslides
    samples = "same samples" if covered == tested else f"{covered:,} of {tested:,} landslides that it covers"
    low, high = test.slope.gain_interval
    text = (
        f"Slope alone, from {result.baseline.slope_source}, gets {test.slope.alone_auc:.2f} on the {samples}; "
        f"the map's gain is {low:+.2f} to {high:+.2f}."
    ).replace(" -0.", " −0.")
    if test.slope.sloping_auc is not None:
        text += f" On ground of {SLOPING_DEGREES}° or more, the map gets {test.slope.sloping_auc:.2f}."
    if low <= 0 and result.model and slope_row(result.factors) is None:
        text += " If slope is not among the factors, add it."
    return text


def _top_classes(result: MapResult) -> str:
    top = result.classes[-top_classes(len(result.classes)) :]
    subject = "The highest class covers" if len(top) == 1 else f"The {len(top)} highest classes cover"
    area = percent(sum(row.surveyed_area_share for row in top))
    landslides = percent(sum(row.landslide_share or 0 for row in top))
    ground = "surveyed area" if result.study_area.surveyed else "area"
    return f"{subject} {area} of the {ground}, with {landslides} of the held-out landslides."


def _untested(result: MapResult) -> str:
    remedy = {"training": "a later or independent inventory", "none": "VALIDATION set to spatial"}
    fit = f"Its AUC of {result.train.auc:.2f} is the fit to training data, not its skill. " if result.train else ""
    return f"{fit}To measure its skill, run again with {remedy.get(result.validation, 'VALIDATION set to random')}."


def _coverage(result: MapResult) -> list[str]:
    study_area, coverage = result.study_area, result.study_area.summary.coverage
    if study_area.surveyed:
        share = percent(coverage.surveyed / coverage.valid)
        partly = coverage.surveyed < coverage.valid
        return [f"The surveyed area is {share} of the map. The rest is extrapolated, and untested."] * partly
    landslides = result.design.everything.landslides.samples
    summary, area = study_area.summary, coverage.valid * study_area.stack.grid.cell_area
    reach = InventoryCoverage.measure(landslides, summary.map_sample, summary.factors, area)
    if reach.far_share < UNREACHED:
        return []
    unlike = f", and {percent(reach.unlike_share)} has a factor value that no landslide has" * bool(result.model)
    return [
        f"Of the map, {percent(reach.far_share)} lies over {reach.distance / 1000:g}\u00a0km from any mapped "
        f"landslide{unlike}. That ground was counted as stable. If it was never surveyed, outline the part that "
        "was and give it as SURVEYED_AREA."
    ]
