from pathlib import Path

import pytest
from hypothesis import settings

# No deadline: a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PUBLISHED = Path(__file__).parents[2] / "shared" / "data" / "arithmetic"


@pytest.fixture(scope="session")
def published():
    """The folder of the published set of an environment."""
    if not PUBLISHED.is_dir():
        pytest.skip("the published sets are not in ../shared/data/arithmetic")
    return lambda env_id: PUBLISHED / env_id[:3].lower()
