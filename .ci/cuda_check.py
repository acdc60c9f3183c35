"""Test the step paths on a CUDA device: `make test-cuda`. Arguments go to unittest."""

import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch
from torch.testing import assert_close

from capsrepro.core.machine import strict_arithmetic
from capsrepro.experiments import make_trainer, plan
from capsrepro.fast import use_kernels
from capsrepro.training.loop import train
from capsrepro.training.step_selection import list_fast_paths, measure_errors

# Each experiment and precision, with the path that it must take.
CASES = [
    ("mnist/capsnet-3-recon", "auto", "fused"),
    ("mnist/capsnet-1", "auto", "fused"),
    ("multimnist6/capsnet-3-recon", "auto", "fused"),
    ("multimnist6/cnn", "auto", "fused"),
    ("multimnist6/cnn-authors", "auto", "fused"),
    ("affine/capsnet-1-recon", "auto", "fused"),
    ("mnist/capsnet-3-recon", "float32", "graph"),
    ("mnist/cnn", "auto", "graph"),
]


def build_trainer(experiment="mnist/capsnet-3-recon", precision="auto", steps=25, device="cuda"):
    (run,) = plan("paper", experiment, [0], steps, precision)
    run = replace(run, recipe=replace(run.recipe, stop=None), split="validation", test_images=512)
    return make_trainer(run, device)


def get_paths(trainer):
    return [environment["step_path"] for environment in trainer.progress.environments]


class StepPaths(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_same_outcome(self, actual, expected):
        assert_close(actual.model.state_dict(), expected.model.state_dict(), atol=0, rtol=0)
        self.assertEqual(actual.progress.missed, expected.progress.missed)
        losses = [[point["loss"] for point in x.progress.curve] for x in (actual, expected)]
        assert_close(*losses, atol=0, rtol=1e-9)

    def test_each_network_takes_its_path_and_continues_exactly(self):
        for index, (experiment, precision, expected_path) in enumerate(CASES):
            with self.subTest(experiment=experiment, precision=precision):
                unbroken = build_trainer(experiment, precision)
                inputs = unbroken.step_inputs
                with strict_arithmetic():
                    path = list_fast_paths(inputs)[0]
                    errors = measure_errors(path, inputs, unbroken.model.state_dict())
                loss, change = errors.pop("loss"), errors.pop("weight change")
                print(
                    f"{experiment}, {unbroken.precision}, {path.path}: relative errors of loss "
                    f"{loss:.1e}, gradients {max(errors.values()):.1e}, weight change {change:.1e}"
                )
                train(unbroken)
                self.assertEqual(get_paths(unbroken), [expected_path])

                trunk = self.directory / str(index)
                train(build_trainer(experiment, precision, steps=13), trunk=trunk)
                train(continued := build_trainer(experiment, precision), trunk=trunk)
                self.assert_same_outcome(continued, unbroken)

    def test_a_stopped_run_resumes_exactly(self):
        checkpoint = self.directory / "run.safetensors"
        train(unbroken := build_trainer(steps=1015))
        self.assertFalse(train(build_trainer(steps=1015), checkpoint, deadline=0))
        self.assertTrue(train(resumed := build_trainer(steps=1015), checkpoint))
        self.assert_same_outcome(resumed, unbroken)
        self.assertLess(resumed.progress.curve[-1]["error"], 5)

    def test_a_checkpoint_moves_between_paths(self):
        checkpoint = self.directory / "run.safetensors"
        with use_kernels(False):
            train(build_trainer(), checkpoint, deadline=0)
        train(resumed := build_trainer(), checkpoint)
        self.assertEqual(get_paths(resumed), ["eager", "fused"])

    def test_a_broken_kernel_falls_back_to_the_graph(self):
        target = "capsrepro.fast.cuda.routing.route_weight_backward"
        with (
            patch(target, __name__="route_weight_backward"),
            self.assertWarnsRegex(RuntimeWarning, "gradient of digit.weight"),
        ):
            train(trainer := build_trainer())
        self.assertEqual(get_paths(trainer), ["graph"])

    def test_no_path_needs_numba(self):
        with patch("capsrepro.fast.switch._numba_compiles", return_value=False):
            for precision, expected_path in ("bfloat16", "fused"), ("float32", "graph"):
                train(trainer := build_trainer(precision=precision))
                self.assertEqual(get_paths(trainer), [expected_path])


if __name__ == "__main__":
    if not torch.cuda.is_available() or torch.cuda.get_device_capability() < (8, 0):
        sys.exit("These tests need a CUDA device of compute capability 8.0 or more.")
    unittest.main()
