"""Keeping the most probable history that any run has led to, and judging whether it is the best."""

import numpy as np

from ..base import Floats
from .history import TIE
from .inputs import Ints, Span
from .modes import climb
from .records import LEADERS
from .runs import TURN, Stretch, Turns

_CONFIRMATIONS = 3  # runs that must lead to the best history by themselves


class BestHistory:
    def __init__(self, span: Span, known: Floats, kinds: Ints, draft: Stretch) -> None:
        self._search = span, known, kinds
        self._margin = TIE * len(kinds)
        self._climbs: dict[bytes, tuple[float, Ints]] = {}  # where each start led
        self._summits: list[float] = []  # for each run, the score that its leader climbed to
        self.held = draft  # the run that has the best history, and after that the best rivals

    @property
    def is_certain(self) -> bool:
        gains = np.array(self._summits) - _scores(self.held)[0]
        return bool((gains >= -self._margin).sum() >= _CONFIRMATIONS and not self.unheld())

    def consider(self, found: Stretch) -> None:
        with np.errstate(invalid="ignore"):  # both may lack a rival
            gains = _scores(found) - _scores(self.held)
            gains = gains[abs(gains) > self._margin]
        if not len(gains) or gains[0] > 0:
            self.held = found._replace(descriptions=self.held.descriptions)  # which is shared

    def climb_from(self, found: Stretch) -> Turns[None]:
        """Take in an independent run, and improve its leader by local moves."""
        self.consider(found)
        start, summit = found.best[0].tobytes(), _scores(found)[0]
        if found.origins[0] == 0:  # the search knows only the first of any tied pasts
            if start not in self._climbs:
                labels = found.best[0].copy()
                score, work = climb(*self._search, labels, TURN)
                self._climbs[start] = score, labels
                yield work
            summit = self._climbs[start][0]
        self._summits.append(summit)

    def unheld(self) -> list[Ints]:
        """The best few histories, if local moves found one that beats every run's."""
        ranked = sorted(self._climbs.values(), key=lambda one: -one[0])
        if not ranked or ranked[0][0] <= _scores(self.held)[0] + self._margin:
            return []
        return list({labels.tobytes(): labels for _, labels in ranked}.values())[:LEADERS]


def _scores(stretch: Stretch) -> Floats:
    scores: Floats = stretch.steps[-1]["leader_scores"]
    return scores
