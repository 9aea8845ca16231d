"""The views that are written in Dash. To add one, write a module like compare.py and list it."""

from . import compare, data, design, explain, library, notes
from .base import DashView

# Those with panels are tabs of the page, in this order.
VIEWS: list[DashView] = [
    compare.view,
    design.view,
    data.view,
    library.view,
    explain.view,
    notes.about,
    notes.card,
]
