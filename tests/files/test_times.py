import pytest

from recommender.simulator.files import FileError, read_votes

MIDNIGHT = 1710460800  # 15 March 2024
MOMENT = MIDNIGHT + 14 * 3600 + 20 * 60 + 30


@pytest.fixture
def read(save):
    def read(*cells, heading="time", **options):
        lines = "".join(f"1\t2\t1\t{cell}\n" for cell in cells)
        return read_votes(save(f"user\titem\trating\t{heading}\n{lines}"), **options)

    return read


@pytest.mark.parametrize(
    "cell",
    [
        MOMENT,
        f"{MOMENT}.75",
        f"{MOMENT}123",
        f"{MOMENT}123456",
        f"{MOMENT}123456789",
        "1.71051243E+09",
        "1 710 512 430",
        "20240315142030",
        "2024-03-15T14:20:30Z",
        "2024-03-15T14:20:30.123456",
        "2024-03-15 14:20:30",
        "2024-03-15T19:50:30+05:30",
        "2024-03-15 09:20:30 -0500",
        "2024-03-15 14:20:30+00",
        "2024-03-15 14:20:30 UTC",
        "2024/03/15 14:20:30",
        "15/03/2024 14:20:30",
        "15.03.24 14:20:30",
        "3/15/2024 2:20:30\u202fPM",
        "15 Mar 2024 14:20:30",
        "March 15, 2024, 2:20:30 pm",
        "Fri, 15 Mar 2024 14:20:30 GMT",
        "Fri Mar 15 14:20:30 +0000 2024",
        "45366.597569",
    ],
)
def test_spellings_of_one_moment(read, cell):
    assert read(cell).times.tolist() == [MOMENT]


@pytest.mark.parametrize(
    "cell", ["2024-03-15", "20240315", "15-Mar-24", "3/15/24", "3/15/2024 12:00 AM", "45366"]
)
def test_spellings_of_one_day(read, cell):
    assert read(cell).times.tolist() == [MIDNIGHT]


@pytest.mark.parametrize(
    "content",
    [
        "user,item,rating,date,time\n1,2,1,2024-03-15,14:20:30",
        "Time (UTC);Day;user;item;rating\n 14:20:30 ;15.03.2024;1;2;1",
        "user,item,rating,Date,Time of day\n1,2,1,3/15/2024,2:20:30 PM",
        "user,item,rating,date,time\n1,2,1,20240315,19:50:30+05:30",
        "user,item,rating,date,time\n1,2,1,45366,14:20:30.5",
        "user,item,rating,date,time\n1,2,1,2024-03-15 00:00:00,14:20:30",
        "1,2,1,2024-03-15,14:20:30",
        "1 2 1 2024-03-15 14:20:30",
        f"user,item,rating,date,time,timestamp\n1,2,1,2024-03-15,09:20:30,{MOMENT}",
        f"user,item,rating,date,time\n1,2,1,2024-03-15,{MOMENT}",
    ],
)
def test_the_date_and_the_time_of_day_may_have_a_column_each(save, content):
    assert read_votes(save(content)).times.tolist() == [MOMENT]


def test_a_time_of_day_may_be_empty_but_not_unreadable(read):
    clocks = "14:20:30", "", "25:00", "14:20:30"

    votes = read(*(f"2024-03-15\t{clock}" for clock in clocks), heading="date\ttime")

    assert votes.times.tolist() == [MIDNIGHT, MOMENT, MOMENT]
    assert votes.rejected == [(4, "the time of day '25:00' is not one like 14:20:30")]


@pytest.mark.parametrize("clock", ["142030", "0.597"])
def test_a_time_of_day_as_a_number_does_not_pass_for_1970(read, clock):
    with pytest.raises(FileError, match="line 2: the time of day"):
        read(f"2024-03-15\t{clock}", heading="date\ttime")


def test_a_duration_is_no_time_of_day(read):
    assert read("2024-03-15\t3:45", heading="date\tlength").times.tolist() == [MIDNIGHT]


def test_spellings_may_be_mixed(read):
    votes = read("2024-03-15T14:20:30Z", MOMENT * 1000, "15 March 2024 14:20:30", MOMENT)

    assert votes.times.tolist() == [MOMENT] * 4


def test_small_numbers_are_seconds(read):
    assert read(0, 457, 45366).times.tolist() == [0, 457, 45366]
    assert read(45366, heading="timestamp").times.tolist() == [45366]


def test_one_plain_date_settles_the_column(read):
    assert read("02/03/2024", "15/03/2024").times[0] == MIDNIGHT - 13 * 86400
    assert read("03/02/2024", "03/15/2024").times[0] == MIDNIGHT - 13 * 86400


def test_a_column_with_two_readings_needs_to_be_told(read):
    cells = "03/03/2024", "02/03/2024"

    with pytest.raises(FileError, match="line 3: the time '02/03/2024' is ambiguous"):
        read(*cells)
    assert read(*cells, day_first=True).times[0] == MIDNIGHT - 13 * 86400
    assert read(*cells, day_first=False).times[0] == MIDNIGHT - 41 * 86400


def test_a_column_that_contradicts_itself_is_refused(read):
    with pytest.raises(FileError, match=r"line 3: .* has the month first, but '15/03/2024'"):
        read("15/03/2024", "03/16/2024")


def test_rounded_times_are_refused(read):
    with pytest.raises(FileError, match=r"line 2: .* rounded by a spreadsheet"):
        read("1.71051E+12", "1.71052E+12")


@pytest.mark.parametrize(
    "cell",
    ["", "soon", "2024-02-30", "2024-03-15 25:00", "2024-03-15 10:00 EST", "-5", "nan", "1e99"],
)
@pytest.mark.parametrize("good", [MOMENT, "2024-03-15T14:20:30Z"])
def test_an_unreadable_time_rejects_its_row(read, good, cell):
    votes = read(good, cell)

    assert votes.times.tolist() == [MOMENT]
    assert [line for line, _ in votes.rejected] == [3]
