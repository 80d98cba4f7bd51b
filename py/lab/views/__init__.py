"""The five views. Each has a record of all that it shows, and Regularise has one for each method."""

from .. import penalised
from ..analysis import Analysis
from ..curves import Curve
from ..verdict import Verdict
from . import caveats, compare, exercise, fit, regularise, resample, validate
from .suiting import suited
from .view import View

_VIEWS = {view.name: view for view in (fit.VIEW, validate.VIEW, compare.VIEW)}


def view_of(analysis: Analysis) -> View:
    """The chosen view or, if that cannot show the chosen model, the plain fit and the reason."""
    if analysis.settings.hiding:
        return exercise.VIEW
    if analysis.settings.view == "resample":
        view = resample.view(analysis)
    else:
        view = _VIEWS.get(analysis.settings.view) or regularise.METHODS[analysis.settings.regulariser]
    family = analysis.family
    if objection := view.objection(analysis):
        plain = suited(fit.VIEW, family.offers, objection)
        return plain._replace(verdict=lambda _: Verdict("Not for this model", objection))
    return suited(view, family.offers, family.hint)


def curve_of(analysis: Analysis) -> Curve:
    """The curve on the plot."""
    return view_of(analysis).curve(analysis)


def notices(analysis: Analysis) -> list[str]:
    """What the view has to say, after what every view must."""
    found, sealed = list(analysis.state.about.notices), len(analysis.state.points.x) - analysis.count
    if not analysis.count:
        return [*found, "There are no points to fit yet."]
    if analysis.obstacle:
        return found
    if sealed:
        are = "1 point is" if sealed == 1 else f"{sealed:,} points are"
        found.insert(0, f"{are} held back as a test set, which no curve is fitted to.")
    found += view_of(analysis).notices(analysis)
    return found if analysis.settings.hiding else found + caveats.list_caveats(analysis)


def caption(analysis: Analysis) -> str:
    """Which curve is drawn, and which points it is fitted to."""
    model = f"{analysis.family.model.title}, {analysis.level_name(analysis.index)}"
    if not analysis.count:
        return model
    name = curve_of(analysis).name
    name = penalised.name(analysis) if penalised.method(analysis) else name
    method = "" if name == analysis.family.model.name else f", {name}"
    return f"{model}{method}, fitted to {analysis.fitted_on}"
