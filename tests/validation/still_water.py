"""A tank of water must stay at rest, under hydrostatic pressure."""

import numpy as np
from harness import SCENES, Check, panels

DEPTH = 0.5
PRESSURE = 1000 * 9.81 * DEPTH
SPEED = np.sqrt(9.81 * DEPTH)


def validate(harness):
    figure, (pressure_plot, speed_plot) = panels(1, 2)
    checks = []
    for dimensions, coarse_spacing in ((2, 0.025), (3, 0.05)):
        run = harness.run(SCENES / f"still_water_{dimensions}d.toml", coarse=[f"sph.spacing={coarse_spacing}"])
        history = []
        for frame in run.frames():
            hydrostatic = PRESSURE * (1 - frame.points[:, dimensions - 1] / DEPTH)
            speeds = np.linalg.norm(frame.velocity, axis=1)
            history.append((frame.time, np.abs(frame.pressure - hydrostatic).max() / PRESSURE, speeds.max() / SPEED))
        times, pressure_errors, speeds = np.transpose(history)
        floor_error = np.abs(run.probes["floor"] / PRESSURE - 1).max()
        checks += [
            Check(f"{dimensions}D pressure, worst particle or floor probe", max(*pressure_errors, floor_error), 0.02),
            Check(f"{dimensions}D speed, fastest particle", speeds.max(), 0.01),
        ]
        pressure_plot.plot(times, 100 * pressure_errors, label=f"{dimensions}D")
        speed_plot.plot(times, 100 * speeds, label=f"{dimensions}D")
    pressure_plot.set(xlabel="time (s)", ylabel=r"worst pressure error (% of $\rho g H$)", ylim=(0, None))
    speed_plot.set(xlabel="time (s)", ylabel=r"greatest speed (% of $\sqrt{g H}$)", ylim=(0, None))
    pressure_plot.legend()
    harness.save(figure, "still_water")
    return checks
