import numpy as np
import pytest

from rasa_joint_slu.models.linear import LinearModel


@pytest.mark.parametrize("shape", [(3, 1), (5, 3), (8, 8), (13, 7)])
@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_stored_weights_come_back_in_their_places(shape, share):
    random = np.random.default_rng(0)
    weights = random.normal(size=shape).astype(np.float16) * (random.random(shape) < share)
    names = [f"w{number}" for number in range(shape[0] - 1)]
    arrays = LinearModel(names, np.ones(shape[0]), weights.astype(np.float32)).arrays()

    assert len(arrays["linear"]) == np.count_nonzero(weights)
    assert np.array_equal(LinearModel.from_arrays(names, arrays).weights, weights)
