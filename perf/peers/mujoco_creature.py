"""A linkage in MuJoCo, whose joints follow those of a replay by Krene.

The figure is planar, touches the ground only at the ends of its rods, and has stiff servos in place of prescribed
joints. The whole rollout is one call into MuJoCo's C loop.
"""

import math
import statistics
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

import mujoco
import mujoco.rollout
import numpy as np

from .harness import report

STATE = mujoco.mjtState.mjSTATE_FULLPHYSICS
STIFFNESS, DAMPING = 20_000, 40
RADIUS = 0.001


def tip_of(rod: dict[str, Any], share: float = 1) -> str:
    angle, length = math.radians(rod["angle_degrees"]), share * rod["length"]
    return f"{length * math.cos(angle)} 0 {length * math.sin(angle)}"


def rod_xml(rod: dict[str, Any], rods: list[dict[str, Any]]) -> str:
    """Its mass, its far end, and the rods that hang from that. Each must be given from its base."""
    moment = rod["mass"] * rod["length"] ** 2 / 12
    return (
        f'<inertial pos="{tip_of(rod, 0.5)}" mass="{rod["mass"]}" diaginertia="{moment} {moment} {moment}"/>'
        f'<geom pos="{tip_of(rod)}"/>{branches_xml(rod["to"], tip_of(rod), rods)}'
    )


def branches_xml(point: str, place: str, rods: list[dict[str, Any]]) -> str:
    return "".join(
        f'<body pos="{place}"><joint name="{rod["name"]}"/>{rod_xml(rod, rods)}</body>'
        for rod in rods
        if rod["from"] == point
    )


def model_xml(scene: dict[str, Any]) -> str:
    root, *others = scene["rod"]
    step = scene["time"]["step"]
    servos = "".join(f'<position joint="{rod["name"]}" kp="{STIFFNESS}" kv="{DAMPING}"/>' for rod in others)
    return f"""
    <mujoco>
      <option timestep="{step}" gravity="0 0 {scene["gravity"][1]}" integrator="implicitfast"/>
      <default>
        <joint axis="0 -1 0"/>
        <geom size="{RADIUS}" conaffinity="0" friction="{scene["ground"]["friction"]}" solref="{2 * step} 1"/>
      </default>
      <worldbody>
        <geom type="plane" size="0 0 1" pos="0 0 {-RADIUS}" contype="0" conaffinity="1"/>
        <body name="root">
          <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/><joint/><geom/>
          {rod_xml(root, others)}{branches_xml(root["from"], "0 0 0", others)}
        </body>
      </worldbody>
      <actuator>{servos}</actuator>
    </mujoco>"""


class Follower:
    def __init__(self, replay: Path) -> None:
        scene = tomllib.loads((replay / "scene.toml").read_text())
        self.probes = np.genfromtxt(replay / "probes.csv", delimiter=",", names=True, deletechars="")
        angles = np.column_stack([self.probes[f"angle.{rod['name']}"] for rod in scene["rod"][1:]])
        rates = np.diff(angles, axis=0) / scene["time"]["step"]
        self.controls = angles[:-1] + DAMPING / STIFFNESS * rates  # Damping would make the servos lag.
        self.model = mujoco.MjModel.from_xml_string(model_xml(scene))
        self.data = mujoco.MjData(self.model)
        self.start = np.zeros(mujoco.mj_stateSize(self.model, STATE))

    def roll_out(self) -> Any:
        return mujoco.rollout.rollout(self.model, self.data, self.start, self.controls)[0][0]

    def rate(self) -> float:
        before = time.process_time()
        self.roll_out()
        return len(self.controls) / (time.process_time() - before)

    def center_in(self, state: Any) -> Any:
        mujoco.mj_setState(self.model, self.data, state, STATE)
        mujoco.mj_forward(self.model, self.data)
        return self.data.body("root").subtree_com[[0, 2]].copy()

    def difference(self) -> float:
        """Between the paths of the centre of mass, as a share of its greatest displacement."""
        own = np.array([self.center_in(state) for state in (self.start, *self.roll_out())])
        krene = np.column_stack([self.probes["center.x"], self.probes["center.y"]])
        own, krene = own - own[0], krene - krene[0]
        return float(np.linalg.norm(own - krene, axis=1).max() / np.linalg.norm(krene, axis=1).max())


if __name__ == "__main__":
    timed, checked = Follower(Path(sys.argv[1])), Follower(Path(sys.argv[2]))
    rate = statistics.median(timed.rate() for _ in range(5 * int(sys.argv[3])))
    report({"rate": rate, "difference": checked.difference()})
