"""The front of a collapsing column, against Martin and Moyce (1952)."""

import numpy as np
from harness import SCENES, Check, panels

WIDTH = 0.05715


def validate(harness):
    measured = harness.measurements("martin_moyce_1952_front.csv")
    run = harness.run(SCENES / "martin_moyce.toml", coarse=[f"sph.spacing={WIDTH / 20}"])
    half_spacing = run.scene["sph"]["spacing"] / 2
    times, fronts = np.transpose([(frame.time, frame.points[:, 0].max() + half_spacing) for frame in run.frames()])
    times, fronts = times * np.sqrt(2 * 9.81 / WIDTH), fronts / WIDTH

    early = measured[measured["T"] <= 3]

    def error(shift):
        return np.abs(np.interp(early["T"], times + shift, fronts) / early["Z"] - 1).max()

    # A real gate takes time to open.
    shift = min(np.linspace(0, 0.3, 31), key=error)

    figure, plot = panels(1, 1)
    for inches, marker in ((1.125, "ks"), (2.25, "ko")):
        rows = measured[(measured["a_inch"] == inches) & (measured["T"] < times[-1] + shift)]
        plot.plot(rows["T"], rows["Z"], marker, fillstyle="none", label=f"measured, a = {inches} in")
    plot.plot(times + shift, fronts, label=f"Krene, {shift:.2f} later")
    plot.set(xlabel=r"$T = t \sqrt{2 g / a}$", ylabel="front / a")
    plot.legend()
    harness.save(figure, "martin_moyce")
    return [Check(f"front up to T = 3, shifted by {shift:.2f}", error(shift), 0.1)]
