"""Trains the fountain's controller on Warp's tape, whose CPU back end uses one thread."""

# mypy: disable-error-code="untyped-decorator, operator, index, arg-type, misc"

from itertools import pairwise
from typing import Any

import numpy as np
import warp as wp
from warp.optim import Adam

from . import fountain_trial
from .fountain import Controller, Fountain
from .sph_flow import Floats
from .warp_fountain_step import TAPE_OPTIONS, Frame, Stepper, differentiable
from .warp_grid import Ints, Reals, Vectors

wp.set_module_options(TAPE_OPTIONS)

Table: Any = wp.array2d(dtype=float)


@wp.kernel
def apply_layer(weights: Reals, biases: Reals, inputs: Table, sums: Table) -> None:
    world, unit = wp.tid()
    width, total = inputs.shape[1], wp.float32(0.0)
    for k in range(width):
        total += weights[unit * width + k] * inputs[world, k]
    sums[world, unit] = total + biases[unit]


@wp.kernel
def activate(sums: Table, squashed: bool, outputs: Table) -> None:
    world, unit = wp.tid()
    outputs[world, unit] = wp.where(squashed, wp.tanh(sums[world, unit]), sums[world, unit])


@wp.kernel
def drive_jets(controls: Table, gain: wp.vec3, pushes: Vectors) -> None:
    world = wp.tid()
    pushes[world] = wp.cw_mul(gain, wp.vec3(controls[world, 0], controls[world, 1], controls[world, 2]))


@wp.kernel(enable_backward=False)
def find_nearest(positions: Vectors, per_world: int, targets: Vectors, nearest: Ints) -> None:
    world = wp.tid()
    target, least = targets[world], wp.float32(1e30)
    for i in range(world * per_world, (world + 1) * per_world):
        distance_squared = wp.length_sq(positions[i] - target)
        if distance_squared < least:
            least = distance_squared
            nearest[world] = i


@wp.kernel
def probe(
    x: Vectors, v: Vectors, per_world: int, targets: Vectors, nearest: Ints, step: int, miss: Table, effort: Table
) -> None:
    world = wp.tid()
    total = wp.float32(0.0)
    for i in range(world * per_world, (world + 1) * per_world):
        total += wp.length_sq(v[i])
    effort[step, world] = total * (0.5 / float(per_world))
    miss[step, world] = wp.length(x[nearest[world]] - targets[world])


@wp.kernel
def add_loss(miss: Table, closest_steps: Ints, effort: Table, weights: wp.vec2, loss: Reals) -> None:
    """The least miss, squared, and the mean effort by the trapezoidal rule."""
    world = wp.tid()
    steps, worlds, total = effort.shape[0] - 1, effort.shape[1], wp.float32(0.0)
    for step in range(steps):
        total += effort[step, world] + effort[step + 1, world]
    least = miss[closest_steps[world], world]
    own = weights[0] * least * least + weights[1] * total * (0.5 / float(steps))
    wp.atomic_add(loss, 0, own * (1.0 / float(worlds)))


class Trainer:
    def __init__(self, fountain: Fountain, controller: Controller, targets: Floats) -> None:
        wp.set_device("cpu")
        worlds = fountain.worlds
        self.fountain, self.layers, self.stepper = fountain, controller.layers, Stepper(fountain)
        self.targets = wp.array(targets, dtype=wp.vec3)

        arrays = [array for layer in controller.layers for array in (layer.weights, layer.biases)]
        self.parameters = [wp.array(array.ravel(), requires_grad=True) for array in arrays]
        self.optimiser = Adam(self.parameters, lr=fountain.learning_rate)
        self.sums = [differentiable((worlds, len(layer.biases))) for layer in controller.layers]
        self.activations = [wp.array(controller.inputs(targets)), *map(wp.zeros_like, self.sums)]
        self.pushes = differentiable(worlds, wp.vec3)

        self.frames = [Frame(self.stepper.particles, worlds) for _ in range(fountain.steps + 1)]
        self.frames[0].position.assign(np.tile(fountain.start, (worlds, 1)))
        self.frames[0].acceleration.fill_(wp.vec3(fountain.gravity))  # The pool starts too thin to have a pressure.
        self.miss, self.effort = (differentiable((len(self.frames), worlds)) for _ in range(2))
        self.loss = differentiable(1)

    def evaluate(self) -> float:
        self.control()
        self.observe(0)
        for step, (old, new) in enumerate(pairwise(self.frames), start=1):
            self.stepper.step(old, self.pushes, new)
            self.observe(step)
        closest_steps = wp.array(self.miss.numpy().argmin(axis=0), dtype=int)
        self.loss.zero_()
        weights = wp.vec2(self.fountain.squared_miss_weight, self.fountain.effort_weight)
        terms = [self.miss, closest_steps, self.effort, weights]
        wp.launch(add_loss, self.fountain.worlds, terms, [self.loss])
        return float(self.loss.numpy()[0])

    def probes(self) -> Floats:
        return np.stack([self.miss.numpy()[:, 0], self.effort.numpy()[:, 0]], axis=1)

    def update(self) -> None:
        with wp.Tape() as tape:
            self.evaluate()
        tape.backward(self.loss)
        self.optimiser.step([parameter.grad for parameter in self.parameters])
        tape.zero()

    def control(self) -> None:
        """The network sees only the target, so it runs once for all steps."""
        for layer, sums in enumerate(self.sums):
            weights, biases = self.parameters[2 * layer : 2 * layer + 2]
            wp.launch(apply_layer, sums.shape, [weights, biases, self.activations[layer]], [sums])
            wp.launch(activate, sums.shape, [sums, self.layers[layer].squashed], [self.activations[layer + 1]])
        gain = wp.vec3(self.fountain.jet_gain)
        wp.launch(drive_jets, self.fountain.worlds, [self.activations[-1], gain], [self.pushes])

    def observe(self, step: int) -> None:
        frame, worlds = self.frames[step], self.fountain.worlds
        search = [len(self.fountain.start), self.targets, frame.nearest]
        wp.launch(find_nearest, worlds, [frame.position, *search], record_tape=False)
        wp.launch(probe, worlds, [frame.position, frame.velocity, *search, step], [self.miss, self.effort])


if __name__ == "__main__":
    fountain_trial.main(Trainer)
