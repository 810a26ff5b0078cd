"""Flow between plates, from rest, against the series solution."""

import numpy as np
from harness import SCENES, Check, panels

WIDTH = 0.1
FORCE = 0.08
VISCOSITY = 1e-3
PEAK = FORCE * WIDTH**2 / (8 * VISCOSITY)


def exact(y, time):
    k = np.arange(1, 200, 2)[:, None] * np.pi / WIDTH
    transient = 4 * FORCE / (VISCOSITY * WIDTH * k**3) * np.sin(k * y) * np.exp(-VISCOSITY * k**2 * time)
    return FORCE / (2 * VISCOSITY) * y * (WIDTH - y) - transient.sum(axis=0)


def validate(harness):
    run = harness.run(SCENES / "poiseuille.toml", coarse=["sph.spacing=0.005"])
    figure, plot = panels(1, 1)
    across = np.linspace(0, WIDTH, 100)
    error = 0
    for frame in run.frames():
        y, u = frame.points[:, 1], frame.velocity[:, 0]
        error = max(error, np.abs(u - exact(y, frame.time)).max() / PEAK)
        if frame.time in (0.5, 1, 2, 10):
            plot.plot(y, u, ".", label=f"{frame.time:g} s")
            plot.plot(across, exact(across, frame.time), "k", linewidth=0.7)
    plot.set(xlabel="y (m)", ylabel="velocity (m/s)", title="particles, and the exact solution")
    plot.legend()
    harness.save(figure, "poiseuille")
    return [Check("velocity, worst particle at any time", error, 0.02)]
