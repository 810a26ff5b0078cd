"""Runs the start of every shipped scene, moves the result, and opens its view.py in ParaView.

Usage: pvbatch paraview_test.py PARAVIEW KRENE [LAUNCHER...]
"""

import json
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader

SCENES = Path(__file__).resolve().parents[2] / "scenes"
FLUID = {"id": 1, "velocity": 3, "density": 1, "pressure": 1}
BODY = {"displacement": 3, "stress": 6, "von_mises": 1}

# By model: the main series, its fields, and the counts of summary.json that add up to its points.
MODELS = {
    "sph": ("particles.pvd", FLUID, ["fluid_particles"]),
    "viscoelastic": ("particles.pvd", FLUID, ["fluid_particles"]),
    "flock": ("particles.pvd", {"id": 1, "velocity": 3, "heading": 3, "predator": 1}, ["boids", "predators"]),
    "linkage": ("linkage.pvd", {"id": 1, "force": 1}, ["rods"]),
    "elastic": ("body.pvd", BODY, ["nodes"]),
}
PARAVIEW, KRENE, *LAUNCHER = sys.argv[1:]


def produce(home, command, settings):
    """Returns the folder, under a name that would be code if it were pasted into any."""
    written = Path(tempfile.mkdtemp(dir=home))
    overrides = [word for setting in settings for word in ("--set", setting)]
    subprocess.run([*command, "--out", written, *overrides], check=True, stdout=subprocess.DEVNULL)
    return written.rename(f"{written} '\"); exit(1) # {{0}} <&>")


def open_result(folder):
    """Returns ParaView's sources by name, once the picture shows more than its background."""
    simple.ResetSession()
    sys.argv = ["view.py"]
    runpy.run_path(str(folder / "view.py"))
    reader = vtkPNGReader()
    reader.SetFileName(str(folder / "view.png"))
    reader.Update()
    pixels = vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).astype(int)
    assert np.mean(np.abs(pixels - pixels[0]).sum(axis=1) > 30) > 0.002
    return {name: source for (name, _), source in simple.GetSources().items()}


def check_series(source, times, points, fields):
    assert np.allclose(source.TimestepValues, times), source.TimestepValues
    source.UpdatePipeline(times[0])
    assert source.GetDataInformation().GetNumberOfPoints() == points
    source.UpdatePipeline(times[-1])
    assert {array.Name: array.GetNumberOfComponents() for array in source.PointData} == fields


def check_run(home, scene, launcher=(), options=()):
    print(scene.name, *options, flush=True)
    text = scene.read_text()
    model = re.search(r'^model = "(\w+)"', text, re.MULTILINE)[1]
    series, fields, counts = MODELS[model]
    settings, times = ["objective=[]"], [0]
    if "[time]" in text:
        step = {"sph": 1e-5, "viscoelastic": 2e-5}.get(model, 0.002)
        interval = step * (200 if "[[tap]]" in text else 2)  # Until the first drops fall.
        settings += [f"time.step={step}", f"time.end={2 * interval}", f"output.interval={interval}"]
        times = [0, interval, 2 * interval]
    if scene.stem == "murmuration":
        settings.append("flock.count=120000")
    folder = produce(home, [*launcher, KRENE, "run", scene, *options], settings)
    results = json.loads((folder / "summary.json").read_text())["results"]
    sources = open_result(folder)
    check_series(sources[series], times, sum(results[name] for name in counts) + (model == "linkage"), fields)
    for table, name in (("[[obstacle]]", "obstacles.vtu"), ("[[body]]", "bodies.pvd"), ("[target]", "target.vtu")):
        assert table not in text or sources[name].GetDataInformation().GetNumberOfPoints() > 0


def check_window(home):
    """The program with the window, which runs a script otherwise than pvbatch does."""
    folder = produce(home, [KRENE, "run", SCENES / "flock.toml"], ["time.end=1"])
    with (folder / "view.py").open("a") as script:
        script.write('os._exit(0 if points_in(simple.FindSource("particles.pvd")) == 1000 else 1)')
    command = [PARAVIEW, "--disable-registry", f"--script={folder.name}/view.py"]
    subprocess.run(command, cwd=home, check=True, timeout=180)


def check_reduction(home):
    folder = produce(home, [KRENE, "reduce", SCENES / "rabbit_spring.toml"], ["body.spacing=0.05", "reduce.tests=2"])
    sources = open_result(folder)
    points = sources["modes.pvd"].GetDataInformation().GetNumberOfPoints()
    check_series(sources["modes.pvd"], [1, 2], points, BODY)
    for name in ("reduced.pvd", "full.pvd"):
        check_series(sources[name], [0.15, 0.335, 0.52], points, BODY)


with tempfile.TemporaryDirectory() as scratch:
    for path in sorted(SCENES.glob("*.toml")):
        check_run(scratch, path)
    check_reduction(scratch)
    check_window(scratch)
    if LAUNCHER:
        check_run(scratch, SCENES / "floating_box.toml", LAUNCHER, ["--writers", "2"])
