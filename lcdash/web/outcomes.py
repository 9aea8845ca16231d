"""A tool's result as the page shows it: a summary, figures by name, and perhaps a table."""

from typing import Any

from ..analysis.search import Ranking
from ..figures.results import figures_of
from ..fitting.comparison import Comparison
from ..fitting.fit import Fit

_SHOWN_ROWS, _SHOWN_SUBJECTS = 30, 200


def outcome(found: Any) -> dict[str, Any]:
    tables: dict[type, Any] = {
        Ranking: _ranking_table,
        Fit: _fit_table,
        Comparison: _comparison_table,
    }
    table = tables[type(found)](found) if type(found) in tables else None
    summary, *warnings = found.summary.splitlines()
    return {
        "summary": summary,
        "warnings": warnings,
        "model": found.base.model,
        "figures": figures_of(found),
        "table": table,
    }


def _score(value: float, warning: str) -> str:
    return f"{value:.4f}" + ", in doubt" * bool(warning)


def _ranking_table(ranking: Ranking) -> dict[str, Any]:
    frame = ranking.to_frame(_SHOWN_ROWS).drop(columns="full_accuracy")
    frame["score"] = list(map(_score, frame.score, frame.pop("warning")))
    frame["change"] = frame.change.map("{:+.3f}".format)
    rows = [
        {"cells": [str(rank), *cells], "pick": [rank]}
        for rank, cells in enumerate(frame.to_numpy().tolist(), 1)
    ]
    own = ranking.space.session.model_dump()["trials"]
    score = _score(ranking.current, ranking.current_warning)
    current = {"cells": ["Now", own, score, *[""] * (len(frame.columns) - 2)], "pick": [0]}
    return {
        "columns": ["Rank", *(name[0].upper() + name[1:] for name in frame.columns)],
        "rows": [current, *rows],
    }


def _fit_table(fit: Fit) -> dict[str, Any]:
    if fit.per_subject:
        rows = [
            {
                "cells": [
                    part.subject,
                    *(f"{getattr(part.solution.settings, name):.3g}" for name in fit.free.bounds),
                    f"{part.solution.goodness.rmse:.3g}",
                ],
                "pick": [index],
            }
            for index, part in enumerate(fit.parts[:_SHOWN_SUBJECTS])
        ]
        return {"columns": ["Subject", *fit.free.bounds, "RMSE"], "rows": rows, "verb": "Apply"}
    titles = {one["name"]: one["title"] for one in fit.settings.declarations()}
    titles |= {"scale": "Scale", "offset": "Offset", "noise_sd": "Noise SD"}
    profiles = fit.parts[0].profiles

    def interval(name: str) -> str:
        if not (one := profiles.get(name)):
            return ""
        return f"{one.low:.2g} to {one.high:.2g}" + ("" if one.determined else ", undetermined")

    cells = [
        [titles[row["parameter"]], f"{row['value']:.3g}", interval(row["parameter"])]
        for _, row in fit.to_frame().iterrows()
    ]
    return {
        "columns": ["Parameter", "Fit", "95% interval"],
        "rows": [{"cells": one} for one in cells],
        "narrow": True,
    }


def _comparison_table(found: Comparison) -> dict[str, Any]:
    rows = [
        {
            "cells": [
                f"{index + 1}. {one.title}",
                str(one.goodness.parameters),
                *(
                    f"{getattr(one.goodness, name):.1f}"
                    for name in ("log_likelihood", "aic", "bic")
                ),
                "" if one.held_out is None else f"{one.held_out:.1f}",
            ],
            "pick": [index],
        }
        for index, one in enumerate(found.entries)
    ]
    return {
        "columns": ["Model", "Free", "Log lik.", "AIC", "BIC", "Held out"],
        "rows": rows,
        "verb": "Apply",
    }
