"""Methods that weigh each class of each factor by itself."""

from headscarp.core.methods.method import Method

FAMILY = [
    Method(id, title, scorer=f"bivariate.weights.{scorer}", sampling="all", packages=(), fit_seconds=0.01)
    for id, title, scorer in (
        ("statisticalindex", "Statistical index", "StatisticalIndex"),
        ("frequencyratio", "Frequency ratio", "FrequencyRatio"),
        ("weightsofevidence", "Weights of evidence", "WeightsOfEvidence"),
    )
]
