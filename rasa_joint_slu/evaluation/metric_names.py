"""The metrics by name. `--help` lists them, so nothing slow is imported here."""

from typing import NamedTuple


class Metric(NamedTuple):
    title: str
    higher_is_better: bool


METRICS = {
    "delivered_accuracy": Metric("Delivered accuracy", True),
    "intent_accuracy": Metric("Intent accuracy", True),
    "intents_f1": Metric("Intents F1", True),
    "slot_f1": Metric("Slot F1", True),
    "frame_accuracy": Metric("Frame accuracy", True),
    "domain_error": Metric("Domain error", False),
    "domain_error_at_switch": Metric("Domain error at a switch", False),
    "calibration_error": Metric("Calibration error", False),
    "oos_auroc": Metric("Out-of-scope AUROC", True),
}
