"""docs/teaching.md links each textbook's figure to a lab. These tests open the links."""

import re
from pathlib import Path

import numpy as np
import pytest

from overfitlab.figures import panels
from overfitlab.figures.figure import Viewport
from overfitlab.lab import criteria, ensembles, links, penalised, repeats, updates
from overfitlab.lab.views import view_of
from overfitlab.ui import texts
from overfitlab.ui.layout import layout_of
from overfitlab.ui.session import Session

GUIDE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
LINKS = dict(re.findall(r"^\| (.*?) \| \[.*?\]\(http\S*?#(\S+)\)", GUIDE, re.MULTILINE))


def opened(source):
    (link,) = [link for name, link in LINKS.items() if name.endswith(source)]
    return Session(links.follow(link))


def test_every_book_is_there():
    assert len(LINKS) >= 17
    assert len({name.partition(",")[0] for name in LINKS}) == 6


@pytest.mark.parametrize("source", LINKS)
def test_the_link_opens_on_its_chart(source):
    session = opened(source)
    analysis, layout = session.analysis(), layout_of(session)
    assert view_of(analysis).name == analysis.settings.view
    assert analysis.settings.chart in (None, *layout.panels)
    for name in layout.panels:
        with np.errstate(all="ignore"):
            if name in panels.PANELS:
                assert panels.draw(name, analysis, Viewport(400, 300)).layer.marks
            else:
                assert texts.write(name, session)


def test_a_penalty_trades_variance_for_bias():
    _, variance, parts = ensembles.by_penalty(opened("3.5 and 3.6").analysis())
    assert (np.diff(variance) > -1e-9).all() and parts.bias_squared[0] > 100 * parts.bias_squared.min()
    assert parts.total.min() < min(parts.total[0], parts.total[-1]) / 1.4


def test_the_posterior_closes_in_on_the_line():
    beliefs = updates.beliefs(opened("Figure 3.7").analysis())
    assert [belief.points for belief in beliefs] == [0, 1, 2, 20]
    assert (np.diff([np.linalg.det(belief.covariance) for belief in beliefs]) < 0).all()
    assert (abs(beliefs[-1].mean - [-0.3, 0.5]) < 2.5 * np.sqrt(beliefs[-1].covariance.diagonal())).all()


def test_every_split_of_the_cars_prefers_a_parabola_to_a_line_but_they_disagree_on_the_best():
    errors = repeats.splits(opened("Figure 5.2").analysis())
    assert len(errors) == 10 and (errors[:, 2] < errors[:, 1]).all()
    assert len(set(errors.argmin(axis=1))) > 2


def test_the_lasso_has_dropped_some_weights():
    assert 2 < penalised.fit(opened("Figure 6.6").analysis()).degrees_of_freedom < 10


def test_error_and_norm_peak_at_the_threshold():
    analysis = opened("Figure 8.12").analysis()
    assert criteria.true_mse(analysis).argmax() == analysis.sweep.norms.argmax() == analysis.index


def test_two_points_give_the_books_bias_and_variance():
    assert ensembles.chosen_parts(opened("on bias and variance").analysis()) == pytest.approx(
        (0.207, 1.676), abs=5e-4
    )


def test_order_fifteen_overfits_the_cosine():
    errors = criteria.k_fold(opened("Overfitting").analysis()).mean
    assert errors[4] < errors[1] < errors[15]
