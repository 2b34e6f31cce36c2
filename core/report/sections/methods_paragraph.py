"""A study's methods in words, for a paper."""

from ...common.text import in_sentence, in_words
from ...data.factor import Factor, Role
from ...methods import METHODS
from ...version import VERSION
from ...workflow.study import Study
from .references import REFERENCES

TERRAIN_SOURCES = {"slope": "horn", "aspect": "horn", "curvature": "zevenbergen", "twi": "freeman", "spi": "freeman"}


def methods_paragraph(study: Study) -> tuple[str, list[str]]:
    """Return a paragraph that describes the study's methods, and the references that it cites."""
    cited: set[str] = set()

    def cite(*sources: str) -> str:
        found = list(dict.fromkeys(filter(None, sources)))
        cited.update(found)
        return f" ({'; '.join(text.split(')')[0].replace('(', '') for text in found)})" if found else ""

    def named(ids: list[str]) -> str:
        methods = [METHODS[id] for id in ids]
        titles = [in_sentence(method.title) + cite(method.source) for method in methods]
        return in_words(titles)

    result, test = study.result, study.result.test
    metrics, grid, factors = result.metrics(), result.study_area.stack.grid, result.study_area.summary.factors
    derived = result.model.derivation.factors if result.model and result.model.derivation else []
    terrain = [factor.name for factor in factors if factor.name in derived and factor.name in TERRAIN_SOURCES]
    sources = cite(*(REFERENCES[TERRAIN_SOURCES[name]] for name in terrain))
    stable = "given as points" if len(result.design.final.given_stable) else "drawn at random from the surveyed area"
    sentences = [
        f"Landslide susceptibility was mapped on cells of {grid.cell_label} with Headscarp {VERSION}, from "
        f"{metrics['landslides']['used']:,} landslides and {len(factors)} factors: {_factors(factors)}.",
        f"Terrain factors were derived from the DEM{sources}.",
        f"Non-landslide samples were {stable}, and the two classes were weighed equally.",
    ]
    if result.held:
        sentences.append(
            f"To correct for survey bias, they were matched to the landslides in {_factors(result.held)}, which the "
            "models included and the map holds constant."
        )
    if singles := [id for id in study.summaries if not METHODS[id].options().member_methods()]:
        sentences.append(f"We fitted {named(singles)}.")
    if plain := [in_sentence(METHODS[id].title) for id in study.summaries if len(study.factors[id]) < len(factors)]:
        sentences.append(f"The measures of the surroundings were withheld from {in_words(plain)}.")
    if study.members:
        members = named([member.id for member in study.members])
        sentences.append(f"The final map is the mean of {members}, an ensemble that was fixed in advance.")
    else:
        sentences.append(f"The final map comes from {named([metrics['method']])}.")
    if test:
        protocol = {
            "spatial": f"by {len(result.design.split.folds)}-fold spatial cross-validation on k-means regions",
            "random": "on a random hold-out of the landslides",
            "independent": "on a separate inventory",
        }[result.validation] + cite(REFERENCES["brenning"] * (result.validation == "spatial"))
        fairly = " The method was chosen by AUC, so each test was scored by the winner of the others." * study.is_picked
        low, high = test.interval
        sentences.append(
            f"Skill was measured {protocol}.{fairly} The area under the ROC curve (AUC) was {test.auc:.3f} "
            f"(95 % interval {low:.3f} to {high:.3f})."
        )
    if study.comparison:
        sentences.append(
            f"Methods were compared on the held-out samples by the Friedman, Wilcoxon signed-rank and DeLong "
            f"tests{cite(REFERENCES['delong'])}, corrected for multiple comparisons{cite(REFERENCES['holm'])}."
        )
    return " ".join(sentences), sorted(cited, key=str.casefold)


def _factors(factors: list[Factor]) -> str:
    context = sum(factor.role is Role.CONTEXT for factor in factors)
    names = [factor.name.replace("_", " ") for factor in factors if factor.role is not Role.CONTEXT]
    return in_words(names + [f"{context} measures of the surrounding relief and slope"] * bool(context))
