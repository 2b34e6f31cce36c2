"""A study's methods in words, for a paper."""

from headscarp.core.data.factor import Factor
from headscarp.core.methods import METHODS
from headscarp.core.methods.ensemble import ENSEMBLE
from headscarp.core.report.sections.references import REFERENCES
from headscarp.core.version import VERSION
from headscarp.core.workflow.study import Study

TERRAIN_SOURCES = {"slope": "horn", "aspect": "horn", "curvature": "zevenbergen", "twi": "freeman", "spi": "freeman"}


def methods_paragraph(study: Study) -> tuple[str, list[str]]:
    """The text, and the references that it cites."""
    cited: set[str] = set()

    def cite(*keys: str) -> str:
        found = list(dict.fromkeys(REFERENCES[key] for key in keys if key in REFERENCES))
        cited.update(found)
        return f" ({'; '.join(text.split(')')[0].replace('(', '') for text in found)})" if found else ""

    def named(ids: list[str]) -> str:
        return _listed([METHODS[id].title[0].lower() + METHODS[id].title[1:] + cite(id) for id in ids]).replace(
            "aDT", "ADT"
        )

    result, test = study.result, study.result.test
    metrics, grid, factors = result.metrics(), result.study_area.stack.grid, result.study_area.summary.factors
    derived = result.model.derivation.factors if result.model and result.model.derivation else []
    sources = cite(*(TERRAIN_SOURCES.get(factor.name, "") for factor in factors if factor.name in derived))
    stable = "given as points" if len(result.design.final.given_stable) else "drawn at random from the surveyed area"
    sentences = [
        f"Landslide susceptibility was mapped on cells of {grid.cell_label} with Headscarp {VERSION}, from "
        f"{metrics['landslides']['used']:,} landslides and {len(factors)} factors: {_factors(factors)}.",
        f"Terrain factors were derived from the DEM{sources}.",
        f"Non-landslide samples were {stable}, and the two classes were weighed equally.",
    ]
    if singles := [id for id in study.summaries if id != ENSEMBLE.id]:
        sentences.append(f"We fitted {named(singles)}.")
    if metrics["method"] == ENSEMBLE.id:
        members = named([member.method.id for member in result.scorer.members])
        sentences.append(f"The final map is the mean of {members}, an ensemble that was fixed in advance.")
    else:
        sentences.append(f"The final map comes from {named([metrics['method']])}.")
    if test:
        protocol = {
            "spatial": f"by {len(result.design.split.folds)}-fold spatial cross-validation on k-means regions",
            "random": "on a random hold-out of the landslides",
            "independent": "on a separate inventory",
        }[result.validation] + cite("brenning" * (result.validation == "spatial"))
        fairly = " The method was chosen by AUC, so each test was scored by the winner of the others." * study.is_picked
        low, high = test.interval
        sentences.append(
            f"Skill was measured {protocol}.{fairly} The area under the ROC curve (AUC) was {test.auc:.3f} "
            f"(95 % interval {low:.3f} to {high:.3f})."
        )
    if study.comparison:
        sentences.append(
            f"Methods were compared on the held-out samples by the Friedman, Wilcoxon signed-rank and DeLong "
            f"tests{cite('delong')}, corrected for multiple comparisons{cite('holm')}."
        )
    return " ".join(sentences), sorted(cited, key=str.casefold)


def _factors(factors: list[Factor]) -> str:
    context = sum(factor.is_context for factor in factors)
    names = [factor.name.replace("_", " ") for factor in factors if not factor.is_context]
    return _listed(names + [f"{context} measures of the surrounding relief and slope"] * bool(context))


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
