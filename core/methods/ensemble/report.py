"""The sections of an ensemble."""

from headscarp.core.common.progress import Progress
from headscarp.core.evaluation.assessment import Result
from headscarp.core.methods.ensemble.mean import Ensemble
from headscarp.core.report.sections.explanation import explanation
from headscarp.core.report.sections.section import Section, sections


@sections.register
def ensemble(scorer: Ensemble, result: Result, progress: Progress) -> list[Section]:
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
