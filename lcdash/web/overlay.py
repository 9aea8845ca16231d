"""The Data view's overlay: the visitor's scores beside the model as it is set now."""

from typing import Any

from ..analysis.options import measure_in
from ..data import Dataset
from ..errors import InputError
from ..figures.fits import MOST_GROUPS, return_figure, scores_figure
from ..figures.view import View
from ..fitting.objective import Objective
from ..fitting.overlay import beside, means, measured_and_predicted
from ..models import get_model
from ..protocol import Protocol
from .engine import Glance


def overlay(protocol: Protocol, data: Dataset, view: View, glance: Glance) -> dict[str, Any]:
    objective = Objective.of(data, protocol.model)
    designs = (
        protocol.model_copy(update={"groups": objective.designs}) if data.own_schedule else protocol
    )
    result = glance.simulate(designs)
    runs = {group.name: run for group, run in result.groups()}
    curves = [runs[design.name].freezing[None] for design in objective.designs]
    errors = objective.errors_of(objective.at_cells(curves))
    scale, offset = errors.scale[0], errors.offset[0]
    predictions = {
        (None, one.name): curve[0] * scale + offset
        for one, curve in zip(objective.designs, curves, strict=True)
    }
    rows = beside(data, predictions, result.settings.seed)  # type: ignore[arg-type]

    rmse = (errors.by_subject.sum() / objective.n) ** 0.5
    caption = f"{len(objective.subjects):,} subjects and {objective.n:,} scores"
    caption += (
        f", with RMSE {rmse:.4g} at the current settings." if result.finished else ". Computing…"
    )
    if objective.rescaled and result.finished:
        caption += f" Predictions are scaled by {scale:.3g} and offset by {offset:.3g}."
    if not any(run.schedule.shock.any() for run in result.runs):
        caption += " This protocol has no shocks, so the model learns no fear. Is it the right one?"
    if view.subject in objective.subjects:
        rows = rows[rows.subject == view.subject]
    elif rows.group.nunique() > MOST_GROUPS:
        caption += f" Only the first {MOST_GROUPS} groups are drawn."
    shown = {"caption": caption, "subjects": objective.subjects[:5000]}
    if view.overlay != "return":
        order = [group.name for group in protocol.groups]
        figure = scores_figure(
            means(rows),
            data.kind,
            order,
            get_model(result.model).title,
            view.overlay == "residuals",
        )
        return shown | {"figures": {"panel": figure}}
    try:
        table = measured_and_predicted(
            data, rows, measure_in(designs, None, None, None), result.settings.seed
        )
    except InputError as reason:
        return shown | {"caption": str(reason)}
    return shown | {"figures": {"panel": return_figure(table)}}
