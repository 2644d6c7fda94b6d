"""The domain classifier's network: the Jordan CNN, with what the default preset adds to it."""

from collections.abc import Sequence

from rasa_joint_slu.networks.continuity import Staying, with_linear
from rasa_joint_slu.networks.jordan import JordanNetwork
from rasa_joint_slu.networks.layers import Inputs
from rasa_joint_slu.networks.parameters import Tensors
from rasa_joint_slu.settings import Settings


class DomainNetwork(JordanNetwork):
    def __init__(self, settings: Settings, inputs: Inputs, domains: Sequence[str]) -> None:
        super().__init__(settings, inputs, domains)
        self._network_weight = settings.network_weight
        self._staying = None
        if inputs.contexts and not settings.words_only:
            kin = [[(f"domain:{name}",) for name in domains]]
            self._staying = Staying(inputs.contexts, kin, settings.hidden)
            self.parameters |= self._staying.parameters

    def forward(self, weights: Tensors, batch: Tensors, dropout: float) -> Tensors:
        outputs = super().forward(weights, batch, dropout)
        scores = outputs["label"]
        if self._staying:
            scores += self._staying.scores(weights, outputs["hidden"], batch["context"])
        return {"label": scores, "mixed": with_linear(scores, batch, self._network_weight * scores)}
