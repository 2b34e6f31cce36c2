import numpy as np
import pytest
from scipy import stats

from headscarp.core.data.factor import Factor, Kind
from headscarp.core.data.survey_effort import SurveyEffort, held_constant
from tables import samples

FACTORS = Factor("Roads"), Factor("paths"), Factor("district", Kind.CATEGORICAL, codes=(1, 2, 3)), Factor("slope")


@pytest.mark.parametrize("seed", range(3))
def test_kept_ground_is_as_accessible_as_the_landslides_and_otherwise_as_it_was(seed):
    random = np.random.default_rng(seed)
    roads, other, slope = 1000 * random.random((3, 60_000))
    values = np.array([roads, (roads + other) / 2, random.integers(1, 4, len(roads)), slope], np.float32)
    chance = np.exp(slope / 300 - roads / 200) * np.where(values[2] == 2, 4, 1)
    ground = samples(range(len(roads)), values=values)
    landslides = ground[random.choice(len(ground), 1000, p=chance / chance.sum())]
    factors = held_constant(FACTORS, ["roads", "paths", "district"], landslides)
    assert [factor.held_at for factor in factors[2:]] == [2, None] and factors[0].held_at == pytest.approx(139, abs=20)
    kept = SurveyEffort.estimate(factors, landslides, ground, seed).thinned(ground)
    for row, reference in enumerate([landslides, landslides, landslides, ground]):
        assert stats.ks_2samp(kept.values[row], reference.values[row]).statistic < 0.05
