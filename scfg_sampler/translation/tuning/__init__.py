"""Tuning feature weights for BLEU on a dev set."""

from scfg_sampler.translation.tuning.optimisers import METHODS
from scfg_sampler.translation.tuning.tuner import Tuning, TuningPass, TuningSettings, tune, tune_on

__all__ = ["METHODS", "Tuning", "TuningPass", "TuningSettings", "tune", "tune_on"]
