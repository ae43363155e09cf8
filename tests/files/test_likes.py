import pytest

from recommender.simulator.files import read_votes


@pytest.fixture
def read(save):
    def read(*users_ratings, **options):
        pairs = [(user, each) for user, ratings in enumerate(users_ratings) for each in ratings]
        lines = [f"{user},{n},{rating},{n}\n" for n, (user, rating) in enumerate(pairs)]
        return read_votes(save("".join(lines)), **options)

    return read


def test_a_like_is_above_its_users_mean(read):
    votes = read([1, 2, 3], [4, 5])

    assert votes.values.tolist() == [-1, -1, 1, -1, 1]
    assert votes.like_share == 0.4
    assert "above its user's mean" in votes.rule


def test_a_rating_at_the_mean_is_no_like_however_it_rounds(read):
    assert read([0.1, 0.2, 0.3], [0.6, 0.7, 0.8]).values.tolist() == [-1, -1, 1] * 2


def test_equal_ratings_are_judged_against_the_files_mean(read):
    assert read([5, 5], [1], [2, 4]).values.tolist() == [1, 1, -1, -1, 1]


def test_like_from_is_the_lowest_like(read):
    votes = read([3, 3.5, 4], like_from=3.5)

    assert votes.values.tolist() == [-1, 1, 1]
    assert "3.5 or more" in votes.rule


@pytest.mark.parametrize(
    ("ratings", "values"),
    [
        (([1, 1], [-1, -1], [1, -1]), [1, 1, -1, -1, 1, -1]),
        (([5, 5], [5]), [1, 1, 1]),
        (([-2], [-2]), [-1, -1]),
        (([1, 0], [-1]), [1, 0, -1]),
        (([1, 0], [0], [1]), [1, -1, -1, 1]),
        ((["Like", "dislike"], ["TRUE", "−1"]), [1, -1, 1, -1]),
    ],
)
def test_files_without_grades(read, ratings, values):
    assert read(*ratings).values.tolist() == values
