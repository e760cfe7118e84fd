"""What a test does when something outside the project is missing."""

import os
import shutil

import pytest


def absent(reason):
    """Skip with the reason; in CI, where everything is installed, fail."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or absent(f"{names[0]} is not installed")
