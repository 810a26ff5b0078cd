"""Opens the result that this file lies in.

paraview --script view.py
pvbatch view.py [PICTURE.png]
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from paraview import servermanager, simple

SCENE: dict[str, Any] = {}

FIELDS = {"particles": ["velocity", "pressure", "density"], "birds": ["heading"], "soft_body": ["displacement"]}
COLORS = {"bodies": [0.95, 0.72, 0.2], "surface": [0.3, 0.62, 0.95], "rods": [0.98, 0.6, 0.25], "props": [1, 0.3, 0.35]}
PALETTE = [(0.1, 0.27, 0.7), (0.13, 0.6, 0.85), (0.55, 0.88, 0.85), (1, 0.97, 0.75)]
MOST_BIRDS = 100_000  # Beyond this they are points.


def own_folder() -> Path:
    """`paraview --script` sets no __file__, but Linux shows the command line. Elsewhere, start it in the folder."""
    if "__file__" in globals():
        return Path(__file__).resolve().parent
    command = Path("/proc/self/cmdline")
    words = (
        os.fsdecode(command.read_bytes()).replace("\0--script=", "\0--script\0").split("\0") if command.exists() else []
    )
    return Path(words[words.index("--script") + 1]).resolve().parent if "--script" in words else Path.cwd()


def glyphs(source: Any, look: str) -> Any:
    """What is drawn for a source."""
    if look == "birds" and "heading" in source.PointData.keys() and points_in(source) <= MOST_BIRDS:  # noqa: SIM118
        birds = simple.Glyph(Input=source, GlyphType="Cone", GlyphMode="All Points")
        birds.OrientationArray = ["POINTS", "heading"]
        birds.ScaleArray = ["POINTS", "No scale array"]
        birds.ScaleFactor = SCENE["grain"]
        birds.GlyphType.Radius = 0.25
        return birds
    if look in ("bodies", "obstacles", "surface") and SCENE["dimensions"] == 3:
        return simple.GenerateSurfaceNormals(Input=simple.ExtractSurface(Input=source), FeatureAngle=50)
    return source


def points_in(source: Any) -> int:
    return int(source.GetDataInformation().GetNumberOfPoints())


def color_by_field(display: Any, source: Any, look: str, view: Any) -> None:
    """By the first of the look's fields that was written. Birds go by their heading along x."""
    names = [name for name in FIELDS.get(look, []) if name in source.PointData.keys()]  # noqa: SIM118
    if not names:
        return
    array = source.PointData[names[0]]
    component = 0 if look == "birds" or array.GetNumberOfComponents() == 1 else -1
    simple.ColorBy(display, ("POINTS", names[0], "X" if look == "birds" else "Magnitude"))
    low, high = array.GetRange(component)
    high = low + (high - low) * (0.7 if look == "particles" else 1) if high > low else low + 1
    table = simple.GetColorTransferFunction(names[0])
    table.ColorSpace = "RGB"
    table.AutomaticRescaleRangeMode = "Never"
    table.RGBPoints = [x for k, color in enumerate(PALETTE) for x in (low + (high - low) * k / 3, *color)]
    display.SetScalarBarVisibility(view, True)


def show(source: Any, layer: dict[str, Any], view: Any) -> None:
    look = layer["look"]
    drawn = glyphs(source, look)
    display = simple.Show(drawn, view)
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = COLORS.get(look, [0.5, 0.54, 0.6])
    display.Position = [layer["column"] * pitch(), 0, 0]
    if look in ("particles", "props") or (look == "birds" and drawn is source):
        display.SetRepresentationType("Point Gaussian")
        display.ShaderPreset = "Sphere" if SCENE["dimensions"] == 3 else "Plain circle"
        display.GaussianRadius = SCENE["grain"] * (1.5 if look == "props" else 0.6)
    elif look in ("rods", "ground", "surface"):
        display.LineWidth = 6 if look == "rods" else 2
        display.Specular = 0.4
    elif look == "bodies" and SCENE["hollow"]:
        display.Opacity = 0.15
    if layer["visible"]:
        color_by_field(display, source, look, view)
    else:
        simple.Hide(drawn, view)


def pitch() -> float:
    """Between columns."""
    sizes = [high - low for low, high in zip(SCENE["min"], SCENE["max"])]
    return float(sizes[0] + 0.25 * max(sizes))


def show_walls(view: Any) -> None:
    box = simple.Box(registrationName="domain")
    box.XLength, box.YLength, box.ZLength = (SCENE["max"][a] - SCENE["min"][a] for a in range(3))
    box.Center = [(SCENE["max"][a] + SCENE["min"][a]) / 2 for a in range(3)]
    display = simple.Show(box, view)
    display.SetRepresentationType("Outline")
    display.AmbientColor = display.DiffuseColor = [0.4, 0.45, 0.55]


def aim(view: Any) -> None:
    """Face on in 2D, and otherwise from the front, a little to the right and above."""
    up = SCENE["up"]
    view.CameraFocalPoint = [0, 0, 0]
    view.CameraViewUp = [float(axis == up) for axis in range(3)]
    if SCENE["dimensions"] == 2:
        view.InteractionMode = "2D"
        view.CameraPosition = [0, 0, 1]
    else:
        view.CameraPosition = [[0.45, 0.4, 1], [0.4, 0.45, 1], [0.4, -1, 0.45]][up]
    view.ResetCamera(True)


def main() -> None:
    view = simple.GetActiveViewOrCreate("RenderView")
    view.UseColorPaletteForBackground = 0
    view.Background = [0.05, 0.06, 0.09]
    view.OrientationAxesVisibility = 0
    process = servermanager.vtkProcessModule
    is_batch = process.GetProcessType() == process.PROCESS_BATCH
    if is_batch:
        view.ViewSize = [1280, 800]

    folder = own_folder()
    layers = [layer for layer in SCENE["layers"] if (folder / layer["file"]).exists()]
    sources = [simple.OpenDataFile(str(folder / layer["file"]), registrationName=layer["file"]) for layer in layers]
    if not sources:
        raise FileNotFoundError(
            f"{folder} has no {SCENE['layers'][0]['file']}; start ParaView in the folder of view.py"
        )
    animation = simple.GetAnimationScene()
    animation.UpdateAnimationUsingDataTimeSteps()
    times = list(getattr(sources[0], "TimestepValues", []))
    animation.AnimationTime = times[len(times) // 3] if times else 0  # By then, most scenes are in full swing.
    for source, layer in zip(sources, layers):
        source.UpdatePipeline(animation.AnimationTime)
        show(source, layer, view)
    if SCENE["layers"][0]["look"] in ("particles", "birds"):
        show_walls(view)
    aim(view)
    if is_batch:
        simple.SaveScreenshot(sys.argv[1] if len(sys.argv) > 1 else str(folder / "view.png"), view)


main()
