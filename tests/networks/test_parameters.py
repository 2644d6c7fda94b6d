from types import SimpleNamespace

import numpy as np

from rasa_joint_slu.networks.parameters import Parameter, carry_over


def test_finetuning_carries_weights_over_by_name_and_leaves_new_ones_alone():
    old = SimpleNamespace(parameters={"table": Parameter((["a", "b"], 2)), "wide": Parameter((2,))})
    new = SimpleNamespace(parameters={"table": Parameter((["c", "a"], 2)), "wide": Parameter((3,))})
    weights = {"table": np.zeros((2, 2)), "wide": np.zeros(3)}
    carry_over(old, {"table": np.array([[1, 2], [3, 4]]), "wide": np.ones(2)}, new, weights)
    assert weights["table"].tolist() == [[0, 0], [1, 2]]
    assert not weights["wide"].any()
