"""The 3D dam break against a box, against Kleefsman et al. (2005)."""

import numpy as np
from harness import SHIPPED_SCENES, Check, panels

ARRIVAL_PRESSURE = 2000  # Pa: far above the sensors' noise, and a fifth of the measured peak.


def arrival(times, pressures):
    return times[np.argmax(pressures > ARRIVAL_PRESSURE)]


def impulse(times, pressures):
    pressures, times = pressures[times <= 1], times[times <= 1]
    return np.sum(np.diff(times) * (pressures[1:] + pressures[:-1]) / 2)


def plot_over(harness, name, probes, curves, rows, unit, scale):
    figure, plots = panels(rows, len(curves) // rows, sharex=True)
    for plot, (probe, times, values) in zip(plots.flat, curves, strict=True):
        shown = times <= probes["time"][-1]
        plot.plot(probes["time"], scale * probes[probe], linewidth=0.7, label="Krene")
        plot.plot(times[shown], scale * values[shown], "k", linewidth=0.9, label="measured")
        plot.set(title=probe)
    figure.supxlabel("time (s)")
    figure.supylabel(unit)
    plots.flat[0].legend()
    harness.save(figure, name)


def validate(harness):
    front, top, heights = (
        harness.measurements(f"kleefsman_2005_{name}.csv") for name in ("pressure_front", "pressure_top", "heights")
    )
    scene = SHIPPED_SCENES / "dam_break_3d.toml"
    probes = harness.run(scene, "output.interval=1", coarse=["time.end=1"]).probes

    def curves(table, unit):
        return [(column.removesuffix(unit), table["t_s"], table[column]) for column in table.dtype.names[1:]]

    plot_over(harness, "kleefsman_pressures", probes, curves(front, "_Pa") + curves(top, "_Pa"), 2, "kPa", 1e-3)
    plot_over(harness, "kleefsman_heights", probes, curves(heights, "_m"), 2, "water height (m)", 1)

    def error(quantity):
        return quantity(probes["time"], probes["P1"]) / quantity(front["t_s"], front["P1_Pa"]) - 1

    return [Check("arrival at P1", error(arrival), 0.1), Check("impulse at P1 over 1 s", error(impulse), 0.2)]
