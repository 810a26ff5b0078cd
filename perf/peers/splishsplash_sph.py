"""SPlisHSPlasH's WCSPH on Krene's particles, with the nearest settings that it has."""

import ctypes
import importlib
import json
import struct
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from . import sph_trial
from .sph_flow import Floats, Flow, State

# The wheel bundles half of OpenGL and takes the rest from the system. It crashes unless the system's loads first.
ctypes.CDLL("libGL.so.1")
splash = importlib.import_module("pysplishsplash")

RADII_PER_SUPPORT = 4
# Only a run completes the set-up, so the scene runs for a step too short to move anything.
INSTANT = 1e-9


def write_bgeo(path: Path, positions: Floats) -> None:
    """Houdini's classic format, version 5: the number of points, none of anything else, and homogeneous points."""
    header = struct.pack(">5s9i", b"BgeoV", 5, len(positions), *[0] * 7)
    points = np.pad(positions, ((0, 0), (0, 1)), constant_values=1).astype(">f4")
    path.write_bytes(header + points.tobytes() + b"\x00\xff")


def write_scene(folder: Path, flow: Flow) -> Path:
    write_bgeo(folder / "fluid.bgeo", flow.start.position)
    write_bgeo(folder / "walls.bgeo", flow.walls)
    # A body must have a mesh, though only its particles act on the fluid.
    (folder / "walls.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    scene = {
        "Configuration": {
            "particleRadius": flow.radius / RADII_PER_SUPPORT,
            "gravitation": flow.gravity,
            "timeStepSize": INSTANT,
            "stopAt": INSTANT / 2,
            "cflMethod": 0,  # a fixed step
            "simulationMethod": 0,  # WCSPH
            "boundaryHandlingMethod": 0,  # particles, after Akinci et al. 2012
            "enableZSort": True,
            "WCSPH": {"stiffness": flow.density * flow.stiffness / flow.exponent, "exponent": flow.exponent},
        },
        "Materials": [
            {
                "id": "Fluid",
                "density0": flow.density,
                "maxEmitterParticles": 0,
                "viscosityMethod": 1,
                # This has the form of Krene's artificial viscosity, with 10 nu in place of alpha c h.
                "Standard viscosity": {"viscosity": flow.viscosity + flow.damping / 10, "viscosityBoundary": 0},
            }
        ],
        "FluidModels": [{"id": "Fluid", "particleFile": "fluid.bgeo"}],
        "RigidBodies": [{"geometryFile": "walls.obj", "particleFile": "walls.bgeo", "isDynamic": False}],
    }
    path = folder / "scene.json"
    path.write_text(json.dumps(scene))
    return path


class Solver:
    def __init__(self, flow: Flow, _threads: int) -> None:
        """The number of threads comes from OMP_NUM_THREADS."""
        self.simulator = splash.Exec.SimulatorBase()
        with tempfile.TemporaryDirectory() as folder:
            scene = write_scene(Path(folder), flow)
            self.simulator.init(sceneFile=str(scene), outputDir=folder, useGui=False, useCache=False)
            self.simulator.initSimulation()
            self.simulator.runSimulation()
        self.simulation = splash.Simulation.getCurrent()
        self.fluid = self.simulation.getFluidModel(0)
        self.field("velocity")[:] = flow.start.velocity[self.field("id")]
        if not flow.cubic:
            self.simulation.setKernel(splash.Simulation.ENUM_KERNEL_WENDLANDQUINTICC2)
            self.simulation.setGradKernel(splash.Simulation.ENUM_GRADKERNEL_WENDLANDQUINTICC2)
        self.set_volumes(flow.spacing)
        splash.TimeManager.getCurrent().setTimeStepSize(flow.time_step)

    def set_volumes(self, spacing: float) -> None:
        """Support and volume both follow from the particle radius, but the volume only as the density is set.

        Setting the density under another radius parts the two, which gives any support at Krene's volume.
        """
        radius = self.simulation.getParticleRadius()
        self.simulation.setParticleRadius(spacing / 2)
        self.fluid.setDensity0(self.fluid.getDensity0())
        self.simulation.setParticleRadius(radius)
        walls = self.simulation.getBoundaryModel(0)
        for i in range(walls.numberOfParticles()):
            walls.setVolume(i, spacing**3)

    def field(self, name: str) -> Any:
        return np.asarray(self.fluid.getFieldBuffer(name))

    def step(self) -> None:
        self.simulation.getTimeStep().step()

    def state(self) -> State:
        return State(self.field("position"), self.field("velocity"), self.field("density")).by_id(self.field("id"))


if __name__ == "__main__":
    sph_trial.main(Solver)
