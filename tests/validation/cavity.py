"""The lid-driven cavity at Re = 100, against Ghia, Ghia and Shin (1982)."""

import numpy as np
from harness import SCENES, Check, panels


def validate(harness):
    ghia = harness.measurements("ghia_1982_cavity_re100.csv")
    places = [[0.5, position] if component == "u" else [position, 0.5] for component, position, _ in ghia.tolist()]
    probes = ",".join(f'{{name="p{k}",kind="velocity",at={place}}}' for k, place in enumerate(places))
    run = harness.run(SCENES / "cavity.toml", f"probe=[{probes}]", coarse=["sph.spacing=0.02"])

    last = run.probes[-1]
    ours = np.array([last[f"p{k}.{'x' if component == 'u' else 'y'}"] for k, component in enumerate(ghia["component"])])
    figure, plots = panels(1, 2)
    for plot, component, line in zip(plots, "uv", ("y, along x = 0.5", "x, along y = 0.5"), strict=True):
        rows = ghia["component"] == component
        plot.plot(ghia["position"][rows], ghia["velocity"][rows], "ko", fillstyle="none", label="Ghia et al.")
        plot.plot(ghia["position"][rows], ours[rows], ".-", label="Krene")
        plot.set(xlabel=line, ylabel=component)
    plots[0].legend()
    harness.save(figure, "cavity")
    return [Check("velocity, worst point", np.abs(ours - ghia["velocity"]).max(), 0.05)]
