"""What a run is, which runs make the published tables, and how to add your own."""

from ..training.optimisers import register_optimiser
from .budgets import BUDGETS, LADDER_RATES, LONG_RATES, TUNED_RATES, plan, select
from .catalogue import CATALOGUE, EXPERIMENTS, TABLE1, Experiment
from .data_sets import DATASETS, DataSet, register_dataset
from .networks import Network, register_network, weights_digest
from .runs import Run, make_trainer
from .variants import register_experiment, vary

__all__ = [
    "BUDGETS",
    "CATALOGUE",
    "DATASETS",
    "EXPERIMENTS",
    "LADDER_RATES",
    "LONG_RATES",
    "TABLE1",
    "TUNED_RATES",
    "DataSet",
    "Experiment",
    "Network",
    "Run",
    "make_trainer",
    "plan",
    "register_dataset",
    "register_experiment",
    "register_network",
    "register_optimiser",
    "select",
    "vary",
    "weights_digest",
]
