"""The sections of an ensemble."""

from ...common.progress import Progress
from ...evaluation.assessment import Assessment
from ...report.sections.explanation import explanation
from ...report.sections.section import Section, sections
from .mean import Ensemble


@sections.register
def ensemble(scorer: Ensemble, result: Assessment, progress: Progress) -> list[Section]:
    cross_validation = result.cross_validation
    folds = (
        zip(cross_validation.test.folds, cross_validation.fold_scorers, strict=True)
        if cross_validation and cross_validation.test
        else ()
    )
    aucs = [
        [fold.sides(member.score(fold.samples.values)).auc() for member in fitted.members]
        for fold, fitted in folds
        if isinstance(fitted, Ensemble)
    ]
    members = [(member, [row[number] for row in aucs]) for number, member in enumerate(scorer.members)]
    return [Section("ensemble/report.html", members), explanation(scorer, result, progress)]
