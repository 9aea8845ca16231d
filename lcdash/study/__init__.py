"""A study: a protocol, its data, and the results of the questions that were asked of them."""

from .file import Study, load_study

__all__ = ["Study", "load_study"]
