"""The cantilever of elastic_benchmark: its equilibrium by simkit, and its modes by SciPy's eigsh.

Usage: python -m peers.simkit_elastic NAME DIMENSIONS solve|modes REPEATS
"""

import sys
from typing import Any

import numpy as np
import scipy.sparse as sparse
import simkit
from scipy.sparse.linalg import eigsh
from simkit.energies import neo_hookean
from simkit.solvers.newton import newton_solver

from .harness import median_rate, report

MU, LAMBDA, DENSITY, GRAVITY = 1e6, 1.5e6, 1000, -10


class Cantilever:
    """Pinned unknowns are left out, which is exact and better conditioned than simkit's own penalty."""

    def __init__(self, name: str, dimensions: int) -> None:
        self.dimensions = dimensions
        self.rest = np.fromfile(f"{name}.nodes").reshape(-1, 3)[:, :dimensions]
        self.elements = np.fromfile(f"{name}.elements", np.int32).reshape(-1, dimensions + 1)
        self.free = np.flatnonzero(np.repeat(self.rest[:, 0] > 0, dimensions))
        self.result = np.zeros(0)

    def terms(self) -> tuple[Any, ...]:
        """What simkit's energies take after the displacements."""
        jacobian = simkit.deformation_jacobian(self.rest, self.elements).tocsc()
        ones = np.ones((len(self.elements), 1))
        volumes = simkit.volume(self.rest, self.elements)
        return jacobian, jacobian @ self.rest.reshape(-1, 1), MU * ones, LAMBDA * ones, volumes

    def mass(self) -> Any:
        """The consistent one, as Krene has it."""
        corners = self.dimensions + 1
        local = (1 + np.eye(corners)).ravel() / (corners * (corners + 1))
        values = DENSITY * simkit.volume(self.rest, self.elements).reshape(-1, 1) * local
        places = np.repeat(self.elements, corners, axis=1).ravel(), np.tile(self.elements, corners).ravel()
        return sparse.kron(sparse.coo_matrix((values.ravel(), places)), sparse.identity(self.dimensions)).tocsc()

    def whole(self, free: Any) -> Any:
        displacements = np.zeros(self.rest.size)
        displacements[self.free] = free.ravel()
        return displacements.reshape(self.rest.shape)

    def stiffness(self, free: Any, terms: tuple[Any, ...]) -> Any:
        """The exact Hessian takes half the iterations of simkit's default, the projected one."""
        return neo_hookean.neo_hookean_hessian_u(self.whole(free), *terms, psd=False).tocsc()[self.free][:, self.free]

    def solve(self) -> None:
        terms = self.terms()
        pull = np.zeros_like(self.rest)
        pull[:, 1] = GRAVITY
        weight = (self.mass() @ pull.reshape(-1, 1))[self.free]
        free = newton_solver(
            np.zeros_like(weight),
            lambda x: neo_hookean.neo_hookean_energy_u(self.whole(x), *terms) - (weight.T @ x).item(),
            lambda x: neo_hookean.neo_hookean_gradient_u(self.whole(x), *terms)[self.free] - weight,
            lambda x: self.stiffness(x, terms),
            tolerance=1e-5 * np.sqrt(len(weight)),
            max_iter=100,
        )
        self.result = self.whole(free).ravel()


def main(name: str, dimensions: str, job: str, repeats: str) -> None:
    cantilever = Cantilever(name, int(dimensions))
    if job == "solve":
        rate = median_rate(cantilever.solve, 1, 1, int(repeats))
    else:
        stiffness = cantilever.stiffness(np.zeros(len(cantilever.free)), cantilever.terms()).tocsc()
        mass = cantilever.mass()[cantilever.free][:, cantilever.free]

        def modes() -> None:
            squares = eigsh(stiffness, 10, mass, sigma=0, tol=1e-5)[0]
            cantilever.result = np.sqrt(np.sort(squares)) / (2 * np.pi)

        rate = median_rate(modes, 1, 1, int(repeats))
    krene = np.fromfile(f"{name}.{'displacements' if job == 'solve' else 'frequencies'}")
    report({"rate": rate, "error": float(np.linalg.norm(cantilever.result - krene) / np.linalg.norm(krene))})


if __name__ == "__main__":
    main(*sys.argv[1:])
