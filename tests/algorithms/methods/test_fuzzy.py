import html
import re

import numpy as np
import pytest
from osgeo import gdal
from qgis.core import QgsRasterLayer

from builders import point, read
from runs import refused

QUICK = {"GENERATIONS": 100, "VALIDATION": "none"}
ROCKS = ["granite", "gneiss", "<script>shale & co", "limestone"]


@pytest.fixture
def named(area):
    """With names for the rocks, and landslides that need steep ground on the third."""
    with gdal.Open(area.inputs["CATEGORICAL"][0], gdal.GA_Update) as dataset:
        dataset.GetRasterBand(1).SetCategoryNames(ROCKS)
    area.prone = np.argwhere((area.geology == 2) & (area.slope > 22))[::8]
    area.inputs["INVENTORY"] = area.vector([point(*cell) for cell in area.prone])
    return area


@pytest.mark.parametrize(("method", "encoding"), [("nsga2fuzzy", "raw"), ("enorafuzzy", "frequency_ratio")])
def test_the_rules_raster_and_the_report_explain_the_map(named, method, encoding):
    run = named.run(method, **QUICK, ENCODING=encoding, **named.outputs(RULES="tif", REPORT="html"))
    layer, deciding = QgsRasterLayer(run["RULES"]), read(run["RULES"])
    legend = {entry.value: entry.label for entry in layer.renderer().classes()}
    assert set(np.unique(deciding)) <= set(legend)
    assert all(re.fullmatch(r"\d+\. IF .+ is .+ THEN susceptibility is (low|high)", text) for text in legend.values())
    assert any("geology is" in text and any(rock in text for rock in ROCKS) for text in legend.values())
    says_high = np.isin(deciding, [code for code, text in legend.items() if text.endswith("high")])
    np.testing.assert_array_equal(says_high, run.map >= 0.5)

    assert "<script>shale" not in run.report
    text = " ".join(html.unescape(re.sub("<[^>]+>", " ", run.report)).split())
    slides = np.array([deciding[tuple(cell)] for cell in named.prone])
    for code, sentence in legend.items():
        area_share, slide_share = re.search(rf"{re.escape(sentence)} ([\d.]+) ([\d.]+)", text).groups()
        assert float(area_share) == pytest.approx(100 * np.mean(deciding == code), abs=0.06)
        assert float(slide_share) == pytest.approx(100 * np.mean(slides == code), abs=0.06)
    assert ("a high ratio, and not a high value" in text) == (encoding != "raw")
    assert all(f'data-name="{name}' in run.report for name in ("Deciding rule", "Fuzzy sets", "Pareto front"))


def test_the_rules_raster_has_the_gaps_of_the_map(area):
    rain = area.rain.copy()
    rain[:, :30] = np.nan
    run = area.run(
        "nsga2fuzzy", **QUICK, FACTORS=area.with_rain(area.raster("rain", rain)), **area.outputs(RULES="tif")
    )
    np.testing.assert_array_equal(np.isnan(read(run["RULES"])), np.isnan(rain))


def test_a_rule_count_that_the_front_lacks_gives_the_next_smaller_and_says_so(area):
    run = area.run("enorafuzzy", **QUICK, RULE_COUNT=10, TERM_COST=20, **area.outputs(REPORT="html"))
    assert "The Pareto front has no point with 10 rules. Using 2." in run.log
    assert "RULE_COUNT asks for 10 rules" in run.report


@pytest.mark.parametrize("setting", [{"RULE_COUNT": 11}, {"MAX_SIMILARITY": 0}])
def test_settings_that_cannot_be_met_are_refused(area, setting):
    with refused(f"{next(iter(setting))} is"):
        area.run("nsga2fuzzy", **setting)
