"""Runs scenes through the command line, and reads back what a user would."""

import subprocess
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

SCENES = Path(__file__).parent / "scenes"
SHIPPED_SCENES = Path(__file__).parents[2] / "scenes"


class MissingDataError(Exception):
    pass


@dataclass(frozen=True)
class Check:
    what: str
    error: float
    limit: float

    @property
    def passed(self):
        return bool(abs(self.error) <= self.limit)


@dataclass(frozen=True)
class Frame:
    time: float
    points: np.ndarray
    velocity: np.ndarray
    pressure: np.ndarray


def read_table(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8", deletechars="")


class Run:
    def __init__(self, folder):
        self.folder = folder
        self.scene = tomllib.loads((folder / "scene.toml").read_text())
        self.probes = read_table(folder / "probes.csv")

    def frames(self) -> Iterator[Frame]:
        for entry in ElementTree.parse(self.folder / "particles.pvd").iter("DataSet"):
            reader = vtkXMLUnstructuredGridReader()
            reader.SetFileName(str(self.folder / entry.attrib["file"]))
            reader.Update()
            grid = reader.GetOutput()
            fields = (vtk_to_numpy(grid.GetPointData().GetArray(name)) for name in ("velocity", "pressure"))
            yield Frame(float(entry.attrib["timestep"]), vtk_to_numpy(grid.GetPoints().GetData()), *fields)


@dataclass(frozen=True)
class Harness:
    krene: Path
    data: Path | None
    out: Path
    coarse: bool
    settings: list[str]

    def run(self, scene, *settings, coarse=(), threads=None):
        """`coarse` holds the settings that make the case quick enough for the tests."""
        folder = self.out / scene.stem
        command = [self.krene, "run", scene, "--out", folder, "--overwrite"]
        if threads:
            command.append(f"--kokkos-num-threads={threads}")
        for setting in (*settings, *(coarse if self.coarse else ()), *self.settings):
            command += ["--set", setting]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RuntimeError(f"{scene.name} failed:\n{result.stderr}")
        return Run(folder)

    def measurements(self, name):
        if self.data is None or not (self.data / "validation").is_dir():
            raise MissingDataError(f"needs validation/{name} in the reference data")
        return read_table(self.data / "validation" / name)

    def save(self, figure, name):
        figure.savefig(self.out / f"{name}.png", dpi=90)
        plt.close(figure)


def panels(rows, columns, **options):
    return plt.subplots(rows, columns, figsize=(min(5 * columns, 12), 3.2 * rows), layout="constrained", **options)
