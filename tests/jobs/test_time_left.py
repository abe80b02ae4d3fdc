import pytest

from xbench.jobs.time_left import Work, seconds_left

DONE = Work("ecp5", jobs=1, jobs_left=0, spent_s=20)
WAITING = Work("ecp5", jobs=1, jobs_left=1, spent_s=0)


@pytest.mark.parametrize(
    ("works", "seconds"),
    [
        pytest.param([Work("ecp5", 1, 0, 0), WAITING], None, id="only cached jobs are done"),
        pytest.param([DONE, *[WAITING] * 4], 40, id="as long as those before"),
        pytest.param([DONE, Work("sim", 1, 0, 2), WAITING], 20, id="one job takes one slot"),
        pytest.param([DONE, Work("ecp5", 1, 1, 15)], 5, id="under way"),
        pytest.param([DONE, Work("ecp5", 1, 1, 100)], 25, id="overdue"),
        pytest.param([DONE, Work("ice40", 4, 4, 0)], 40, id="seeds on a new target"),
        pytest.param([Work("a", 1, 0, 20, 10), Work("a", 1, 1, 0, 50)], 100, id="a slower machine"),
    ],
)
def test_the_time_left_on_two_slots(works, seconds):
    assert seconds_left(works, slots=2) == seconds
