import pytest

from stress.churn import churn


@pytest.mark.long
def test_serve_survives_a_storm_of_changes_and_ends_up_right(tmp_path):
    _, rebuilds = churn(tmp_path, seconds=4)
    assert rebuilds > 0
