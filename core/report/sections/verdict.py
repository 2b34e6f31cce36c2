"""The plain statement of how good a map is, and how that is known.

Each judgement is made on the numbers as they are printed, so that none can seem to contradict them.
"""

from ...classes.class_breaks import top_classes
from ...common.text import percent
from ...evaluation.roc import mean_auc
from ...evaluation.skill import Skill
from ...mapping.result import MapResult
from ...mapping.slope_baseline import slope_row
from ...settings import SLOPING_DEGREES
from .cautions import coverage, warnings

GRADES = ((0.9, "very well"), (0.8, "well"), (0.7, "fairly well"), (0.6, "poorly"), (0, "very poorly"))
POOR = 0.7  # Below this AUC, a map is not recommended.
FLAT_GROUND_GAIN = 0.05  # If the AUC drops by more on sloping ground, flat ground has inflated it.
EASY_POINTS_GAIN = 0.05  # If it drops by more against all ground, the given stable samples have.
OVERFITTING = 0.1  # Of AUC, between the training samples and the test.
FEW_LANDSLIDES = 5


def headline(result: MapResult) -> str:
    """Return the short verdict on a map's skill, or say why there is none."""
    if result.test:
        text = _test_headline(result.test)
    elif result.validation == "training":
        text = "The map was made from these landslides, so they cannot test it."
    else:
        text = "This map has not been tested."
    if found := result.reliance:
        degree = "mainly" if found.is_leading else "heavily"
        text = (
            f"This map leans {degree} on '{found.factor}', a distance, which may show only where people looked. {text}"
        )
    return text


def reasons(result: MapResult) -> list[str]:
    """Return the statements behind the headline: any warnings, the figures, and how they were measured."""
    if not (test := result.test):
        return [*warnings(result), _untested(result), *coverage(result)]
    measured = _auc(test), *_overfitting(result, test), _protocol(result, test), _non_landslides(result, test)
    return [*warnings(result), *measured, _slope(result, test), _top_classes(result), *coverage(result)]


def is_sound(result: MapResult) -> bool:
    """Return whether the map is fit to recommend: tested, not poor, no worse than slope, and not led by a distance."""
    if not (test := result.test) or result.reliance:
        return False
    return round(test.auc, 2) >= POOR and round(test.interval[0], 2) > 0.5 and _against_slope(test) >= 0


def _grade(auc: float) -> str:
    return next(words for least, words in GRADES if round(auc, 2) >= least)


def _against_slope(test: Skill) -> int:
    least, most = test.slope.gain_interval if test.slope else (0, 0)
    return (round(least, 2) > 0) - (round(most, 2) < 0)


def _spread(test: Skill) -> str:
    return f"from {min(test.fold_auc):.2f} to {max(test.fold_auc):.2f}"


def _wide_spread(test: Skill) -> str:
    """Return the range of the regions' AUCs if it is wider than the interval, or else nothing."""
    low, high = test.interval
    return _spread(test) * (max(test.fold_auc) - min(test.fold_auc) > high - low)


def _test_headline(test: Skill) -> str:
    low, high = test.interval
    if round(high, 2) < 0.5:
        return "This map ranks held-out landslides worse than chance does."
    if round(low, 2) <= 0.5:
        return "This map has not been shown to do better than chance."
    text = f"this map finds held-out landslides {_grade(test.auc)}"
    sloping = test.slope and test.slope.sloping_auc
    if sloping and test.auc - sloping > FLAT_GROUND_GAIN and _grade(sloping) != _grade(test.auc):
        text += f" overall, and {_grade(sloping)} on sloping ground"
    spread = _wide_spread(test)
    text = f"The AUC varies {spread} between regions. On average, {text}." if spread else f"T{text[1:]}."
    compared = ("does worse than", "does not clearly beat", "beats")[_against_slope(test) + 1]
    return text + f" It {compared} slope alone." * bool(test.slope)


def _auc(test: Skill) -> str:
    (low, high), spread = test.interval, _wide_spread(test)
    lead = f"Expect an AUC anywhere {spread} in a single region, which is a wider range than the interval. "
    effect = test.estimate.design_effect
    clustered = f" The landslides lie in clusters, so the interval takes {effect:.1f} of them as one." * (effect >= 1.5)
    return (
        f"{lead * bool(spread)}The test AUC is {test.auc:.2f} (95\u00a0% interval "
        f"{low:.2f} to {high:.2f}): a landslide scores higher than a non-landslide sample {percent(test.auc)} of the "
        f"time. A guess gets 0.50.{clustered}"
    )


def _overfitting(result: MapResult, test: Skill) -> list[str]:
    if not (result.model and result.train and result.train.auc - test.auc > OVERFITTING):
        return []
    return [
        f"The model overfits: its AUC is {result.train.auc:.2f} on its own training samples, and {test.auc:.2f} in the "
        "test. So the map looks better at the known landslides than it is elsewhere. Quote only the test."
    ]


def _protocol(result: MapResult, test: Skill) -> str:
    count = sum(len(fold.landslides) for fold in test.sides)
    if result.validation == "spatial":
        partly = f" But only {len(test.folds)} of them, with {count:,} landslides, had samples of both kinds."
        fewest = min(len(fold.landslides) for fold in test.sides)
        unsteady = f" One region has only {fewest} to test on, so another SEED may give quite another figure."
        regions = len(result.design.split.folds)
        text = (
            f"The area was split into {regions} regions, and each was predicted by a model "
            f"fitted to the others{f'; their AUCs run {_spread(test)}' * (not _wide_spread(test))}. "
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
    low, high = (f"{round(end, 2) + 0:+.2f}".replace("-", "−") for end in test.slope.gain_interval)
    text = (
        f"Slope alone, from {result.baseline.slope_source}, gets {test.slope.alone_auc:.2f} on the {samples}; "
        f"the map's gain is {low} to {high}."
    )
    if test.slope.sloping_auc is not None:
        text += f" On ground of {SLOPING_DEGREES}° or more, the map gets {test.slope.sloping_auc:.2f}."
    if _against_slope(test) <= 0 and result.model and not _has_slope(result):
        text += " If slope is not among the factors, add it."
    return text


def _has_slope(result: MapResult) -> bool:
    design = result.design
    return (
        slope_row(result.factors, design.map_sample.values, design.final.landslides.representatives.values) is not None
    )


def _untested(result: MapResult) -> str:
    remedy = {"training": "a later or independent inventory", "none": "VALIDATION set to spatial"}
    fit = f"Its AUC of {result.train.auc:.2f} is the fit to training data, not its skill. " if result.train else ""
    return f"{fit}To measure its skill, run again with {remedy.get(result.validation, 'VALIDATION set to random')}."


def _non_landslides(result: MapResult, test: Skill) -> str:
    source, count = result.design.test_source, sum(len(fold.others) for fold in test.sides)
    ground = "surveyed ground" if result.study_area.surveyed else "ground"
    origin = {
        "ground": f"were drawn at random from all {ground} that is no landslide",
        "polygons": "were drawn at random from the inventory's stable polygons",
        "points": "are the inventory's own stable points",
    }[source]
    text = f"The test's {count:,} non-landslide samples {origin}."
    if result.held:
        names = " and ".join(f"'{factor.name}'" for factor in result.held)
        text += f" They match the landslides in {names}, so the test compares equally accessible ground."
    if source != "ground" and (overall := mean_auc(test.against_area) or 1) < test.auc - EASY_POINTS_GAIN:
        text += f" They make the test easier: against all {ground}, the AUC is {overall:.2f}."
    return text


def _top_classes(result: MapResult) -> str:
    top = result.classes[-top_classes(len(result.classes)) :]
    subject = "highest class" if len(top) == 1 else f"{len(top)} highest classes"
    ground = "equally accessible ground" if result.held else "surveyed area" if result.study_area.surveyed else "area"
    area = percent(sum(row.surveyed_area_share for row in top))
    covering = f"{'covers' if len(top) == 1 else 'cover'} {area} of the {ground}"
    landslides = percent(sum(row.landslide_share or 0 for row in top))
    if not result.is_cut_by_shares:
        return f"The {subject} {covering}, with {landslides} of the held-out landslides."
    return (
        f"The {subject} {covering}. That area is the finding, and the smaller the better: the classes were cut to hold "
        f"set shares of the held-out landslides, so the {landslides} in them shows no skill."
    )
