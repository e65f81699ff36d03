import numpy as np
import pytest

from dialogcs.stats.across import Sandwich
from dialogcs.stats.independence import Independence


def test_the_sandwich_is_the_jackknife_with_satterthwaites_freedom():
    rng = np.random.default_rng(0)
    design, y, cluster = rng.normal(size=(40, 3)), rng.normal(size=40), np.minimum(np.arange(40) // 4, 6)
    fit = np.linalg.lstsq(design, y)[0]
    spread = Sandwich(design, y - design @ fit).by(cluster)
    inverses = [np.linalg.pinv(design * (cluster != g)[:, None]) - np.linalg.pinv(design) for g in range(7)]
    assert spread.variance == pytest.approx(sum((change @ y) ** 2 for change in inverses))
    values = np.linalg.svd([change[1] for change in inverses])[1] ** 2
    assert spread.freedom[1] == pytest.approx(values.sum() ** 2 / (values**2).sum())


def test_in_one_circle_what_partners_share_is_added():
    rng, (own, partner) = np.random.default_rng(0), np.divmod(np.arange(900), 30)
    partners = rng.normal(size=30)
    y = partners[partner] + rng.normal(0, 0.1, 900)
    spread, by_circle = Sandwich(np.ones((900, 1)), y - y.mean()).clustered(
        Independence.of(np.arange(900), own, partner)
    )
    assert not by_circle[0]
    assert spread.variance[0] == pytest.approx(partners.var(ddof=1) / 30, rel=0.1)
