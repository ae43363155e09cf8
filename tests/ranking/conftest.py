import pytest

from tests.ranking.worlds import community, engine_of


@pytest.fixture(scope="session")
def world():
    return community()


@pytest.fixture(scope="session")
def taught(world):
    """How many of the world's votes `model` has learned from."""
    return len(world.votes.times) * 4 // 5


@pytest.fixture(scope="session")
def lesson(world, taught):
    engine = engine_of(world, slice(taught))
    return engine, engine.learn()


@pytest.fixture(scope="session")
def model(lesson):
    return lesson[0].export_model()
