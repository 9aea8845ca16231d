"""The design tools' results. A point's `customdata`, or a cell's place, says what it stands for."""

from typing import Any

import numpy as np

from ..analysis.power import TARGET, Power
from ..analysis.robustness import Robustness
from ..analysis.search import Ranking
from ..analysis.sweep import Axis, Sweep
from .bars import bar_figure, error_bars
from .grid import grid
from .style import (
    DASHES,
    GROUP_COLOURS,
    INK,
    MUTED,
    Figure,
    group_colour,
    label,
    layout,
    value_axis,
)

_MARGIN = {"l": 72, "r": 14, "t": 6, "b": 48}
_DOTTED = {"color": INK, "dash": "dot", "width": 1.5}
MOST_POINTS = 400


def _figure(data: list[dict[str, Any]], xaxis: dict[str, Any], yaxis: dict[str, Any]) -> Figure:
    return {"data": data, "layout": layout(xaxis=xaxis, yaxis=yaxis, margin=_MARGIN)}


def _guide(name: str, x: list[Any], y: list[Any], line: dict[str, Any] = _DOTTED) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": x,
        "y": y,
        "line": line,
        "hoverinfo": "skip",
    }


def ranking_figure(ranking: Ranking) -> Figure:
    counts, edges = np.histogram(np.fromiter(ranking.scores.values(), float).round(9), bins=60)
    spread = {
        "type": "bar",
        "name": "Schedules",
        "x": ((edges[1:] + edges[:-1]) / 2).tolist(),
        "y": counts.tolist(),
        "marker": {"color": group_colour(ranking.space.index)},
    }
    current = _guide("Design as given", [ranking.current] * 2, [0, int(counts.max())])
    better = "lower" if ranking.options.sign > 0 else "higher"
    return _figure(
        [spread, current],
        value_axis(f"Score ({better} is better)", showgrid=False),
        value_axis("Schedules"),
    )


def _sweep_axis(axis: Axis) -> dict[str, Any]:
    scale = (
        {"type": "log", "dtick": "D2", "minorloglabels": "complete"}
        if axis.logarithmic
        else {"type": "linear"}
    )
    return value_axis(label(axis.title), zeroline=False, **scale)


def _edges(axis: Axis) -> list[float]:
    """Halfway between values, and half a step beyond the ends."""
    values = np.log(axis.values) if axis.logarithmic else np.array(axis.values, float)
    steps = np.diff(values) if len(values) > 1 else np.ones(1)
    edges = np.array(
        [values[0] - steps[0] / 2, *(values[:-1] + steps / 2), values[-1] + steps[-1] / 2]
    )
    return list((np.exp(edges) if axis.logarithmic else edges).tolist())


def _doubtful_points(sweep: Sweep) -> list[dict[str, Any]]:
    rows, columns = np.nonzero(sweep.warnings)
    heights = np.take(sweep.axes[1].values, rows) if sweep.axes[1:] else sweep.values[0, columns]
    marks = {
        "type": "scatter",
        "mode": "markers",
        "name": "In doubt",
        "showlegend": True,
        "x": np.take(sweep.axes[0].values, columns).tolist(),
        "y": heights.tolist(),
        "marker": {"symbol": "circle-open", "size": 6 if sweep.axes[1:] else 13, "color": INK},
        "hoverinfo": "skip",
    }
    return [marks] if len(rows) else []


def sweep_figure(sweep: Sweep) -> Figure:
    across, xs = sweep.axes[0], _edges(sweep.axes[0])
    if len(sweep.axes) == 1:
        known = sweep.values[np.isfinite(sweep.values)]
        ys, yaxis = [min(known.min(), 0.0), max(known.max(), 0.0)], value_axis("Contrast")
        main = {
            "type": "scatter",
            "mode": "lines+markers",
            "x": across.values,
            "y": sweep.values[0].tolist(),
            "customdata": [[i] for i in range(len(across.values))],
            "line": {"color": INK},
            "showlegend": False,
            "hovertemplate": "%{x:.3g}: %{y:.3f}<extra></extra>",
        }
    else:
        ys, yaxis = _edges(sweep.axes[1]), _sweep_axis(sweep.axes[1])
        main = {
            "type": "heatmap",
            "x": xs,
            "y": ys,
            "z": sweep.values.round(4).tolist(),
            "colorscale": [[0, "#9a7cc4"], [0.5, "#ffffff"], [1, "#f0a830"]],
            "zmid": 0,
            "colorbar": {"title": {"text": "Contrast"}, "thickness": 14},
            "hovertemplate": "%{x:.3g}, %{y:.3g}: %{z:.3f}<extra></extra>",
        }
    data = [main, *_doubtful_points(sweep)]
    for index, group in enumerate(sweep.base.groups):
        causes = sweep.causes[..., index]
        upright = np.argwhere(np.nan_to_num(np.diff(causes, axis=1)))
        level = np.argwhere(np.nan_to_num(np.diff(causes, axis=0)))
        x = [v for _, i in upright for v in (xs[i + 1], xs[i + 1], None)] + [
            v for _, i in level for v in (xs[i], xs[i + 1], None)
        ]
        y = [v for j, _ in upright for v in (ys[j], ys[j + 1], None)] + [
            v for j, _ in level for v in (ys[j + 1], ys[j + 1], None)
        ]
        line = {
            "color": group_colour(index),
            "width": 2.5,
            "dash": DASHES[index // len(GROUP_COLOURS) % len(DASHES)],
        }
        name = f"{label(group.name, 30)}: causes change"
        data.append(_guide(name, x, y, line))
    return _figure(data, _sweep_axis(across), yaxis)


def robustness_figure(found: Robustness) -> Figure:
    names = [group.name for group in found.base.groups]
    shown = min(len(found.draws), MOST_POINTS)
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, shown)
    clouds: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": (index + jitter).round(3).tolist(),
            "y": found.values[:shown, index].round(4).tolist(),
            "customdata": [[draw] for draw in range(shown)],
            "marker": {"color": group_colour(index), "size": 5, "opacity": 0.5},
            "showlegend": False,
            "hovertemplate": "%{y:.3f}<extra></extra>",
        }
        for index in range(len(names))
    ]
    mark = {"symbol": "line-ew", "size": 44, "line": {"color": INK, "width": 2.5}}
    clouds.append(
        {
            "type": "scatter",
            "mode": "markers",
            "name": "As set",
            "x": list(range(len(names))),
            "y": found.nominal.tolist(),
            "marker": mark,
        }
    )
    influence = found.influence()
    bars = {
        "type": "bar",
        "x": list(range(len(influence))),
        "y": list(influence.values()),
        "marker": {"color": MUTED},
        "showlegend": False,
    }
    cells = [
        (found.title, bar_figure(names, clouds, "")),
        (
            "What widens the narrowest gap",
            bar_figure(list(influence), [bars], "Rank correlation", range=[-1, 1]),
        ),
    ]
    return grid(cells, 2, share_y=False)


def power_figure(found: Power) -> Figure:
    sizes = found.sizes.tolist()
    curve = {
        "type": "scatter",
        "mode": "lines",
        "name": "Power",
        "x": sizes,
        "y": found.power.tolist(),
        "error_y": error_bars(found.to_frame().standard_error.tolist()) | {"width": 0},
        "line": {"color": group_colour(0), "width": 2.5},
        "hovertemplate": "n = %{x}: %{y:.0%}<extra></extra>",
    }
    n = found.n or sizes[-1]
    target = _guide(f"{TARGET:.0%} power", [0, n, n], [TARGET, TARGET, 0 if found.n else TARGET])
    yaxis = value_axis("Power", range=[0, 1.02], tickformat=".0%")
    return _figure([curve, target], value_axis("Animals in each group"), yaxis)


def design_figure(found: Ranking | Sweep | Robustness | Power) -> Figure:
    match found:
        case Ranking():
            return ranking_figure(found)
        case Sweep():
            return sweep_figure(found)
        case Robustness():
            return robustness_figure(found)
        case Power():
            return power_figure(found)
