"""The sections of an ensemble."""

from ...common.progress import Progress
from ...evaluation.assessment import Assessment
from ...report.sections.explanation import explanation
from ...report.sections.section import Section, sections
from .mean import Ensemble


@sections.register
def ensemble(scorer: Ensemble, result: Assessment, progress: Progress) -> list[Section]:
    """Return the section on each member's test AUC, and the explanation of the whole ensemble."""
    validation, aucs = result.cross_validation, []
    if validation and validation.test:
        for fold, fitted in zip(validation.test.folds, validation.fold_scorers, strict=True):
            if isinstance(fitted, Ensemble):
                aucs.append([fold.sides(member.score(fold.samples.values)).auc() for member in fitted.members])
    members = [(member, [row[number] for row in aucs]) for number, member in enumerate(scorer.members)]
    return [Section("ensemble/report.html", members), explanation(scorer, result, progress)]
