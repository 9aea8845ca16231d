import pytest
from hypothesis import HealthCheck, settings

from .helpers import SHARED

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("needs_shared") and not SHARED.is_dir():
            item.add_marker(pytest.mark.skip(reason="../shared is absent"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where ../shared is there, a test that needs it may not skip, as one with no cases would."""
    report = yield
    if report.skipped and item.get_closest_marker("needs_shared") and SHARED.is_dir():
        report.outcome = "failed"
        report.longrepr = f"../shared is there, yet this was skipped: {report.longrepr[-1]}"
    return report
