"""lockstep.solve."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lockstep


def test_contacts_stick_slide_and_open(backend):
    q = [-1, 0.1, 0, -1, 3, 4, 1, 1, 0]
    result = lockstep.solve(np.eye(9), q, 0.5, backend=backend)
    assert_allclose(result.r, [1, -0.1, 0, 1, -0.3, -0.4, 0, 0, 0], atol=1e-7)
    assert_allclose(result.u, [0, 0, 0, 0, 2.7, 3.6, 1, 1, 0], atol=1e-7)
    assert (result.converged, result.contacts, result.backend) == (True, 3, backend)
    assert result.history[-1, 2] == result.residual <= 1e-8


def coupled_problem():
    rng = np.random.default_rng(1)
    root = rng.normal(size=(30, 30)) * (rng.random((30, 30)) < 0.2)
    # It is not symmetric, so that rows taken for columns would show.
    W = root @ root.T + np.eye(30) + 0.02 * np.triu(root)
    return W, rng.normal(size=30), rng.uniform(0.1, 0.6, 10)


@pytest.mark.parametrize("form", ["csr_matrix", "csc_array", "coo_array", "lil_matrix"])
def test_a_sparse_problem_obeys_coulombs_law(form):
    sparse = pytest.importorskip("scipy.sparse")
    W, q, mu = coupled_problem()
    result = lockstep.solve(getattr(sparse, form)(W), q, mu, tol=1e-10)
    r, u = result.r.reshape(-1, 3), (W @ result.r + q).reshape(-1, 3)
    slip = np.linalg.norm(u[:, 1:], axis=1)
    assert r[:, 0].max() > 0.01
    assert min(r[:, 0].min(), u[:, 0].min()) > -1e-8
    assert (np.linalg.norm(r[:, 1:], axis=1) <= mu * r[:, 0] + 1e-8).all()
    assert_allclose((r * u).sum(axis=1) + mu * r[:, 0] * slip, 0, atol=1e-8)
    assert_allclose(result.r, lockstep.solve(W, q, mu, tol=1e-10).r, atol=1e-9)


def test_a_solve_that_falls_short_warns_and_a_guess_helps():
    problem = coupled_problem()
    with pytest.warns(RuntimeWarning, match="jor did not converge"):
        assert not lockstep.solve(*problem, solver="jor", iterations=2).converged
    guess = lockstep.solve(*problem, tol=1e-12).r
    assert lockstep.solve(*problem, solver="jor", iterations=2, guess=guess).converged


def test_no_contacts_need_no_percussions():
    result = lockstep.solve(np.zeros((0, 0)), [], [])
    assert (result.r.shape, result.converged) == ((0,), True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"W": np.eye(4)}, "three rows"),
        ({"W": np.ones(3)}, "matrix"),
        ({"W": np.diag([1, np.inf, 1])}, "W must be finite"),
        ({"q": [1, 2]}, "q must have the shape"),
        ({"mu": [1, 2]}, "mu must have the shape"),
        ({"mu": -1}, "negative"),
        ({"mu_r": 0.1}, "five rows"),
        ({"s": [1]}, "all of V, R and s"),
        ({"V": np.ones((3, 2)), "R": [[1]], "s": [1]}, "V must have the shape"),
        ({"solver": "nonesuch"}, "nonesuch"),
        ({"dt": 1}, "not an option of solve"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(lockstep.InputError, match=cause):
        lockstep.solve(**{"W": np.eye(3), "q": [-1, 0, 0], "mu": 0.5} | changes)


def test_rolling_friction_bounds_the_last_two_rows(backend):
    q = [-2, 3, 4, 0, 0.1, -1, 0, 0.1, -6, 8]
    result = lockstep.solve(np.eye(10), q, 0.5, mu_r=[0.1, 0.2], backend=backend)
    assert_allclose(result.r, [2, -0.6, -0.8, 0, -0.1, 1, 0, -0.1, 0.12, -0.16], atol=1e-7)
    assert (result.contacts, result.rolling_friction) == (2, True)


@pytest.mark.parametrize("solver", ["jor", "sor", "sor-colored", "accelerated", "apgd"])
def test_equalities_hold_beside_the_contacts(backend, solver):
    W, q, mu = coupled_problem()
    V = 0.2 * np.random.default_rng(2).normal(size=(30, 2))
    R, s = np.array([[3, 1], [0.5, 4]]), np.array([1, -2])
    result = lockstep.solve(W, q, mu, V=V, R=R, s=s, tol=1e-10, solver=solver, backend=backend)
    assert (result.contacts, result.equalities) == (10, 2)
    assert_allclose(V.T @ result.r + R @ result.multipliers + s, 0, atol=1e-8)
    assert_allclose(result.u, W @ result.r + V @ result.multipliers + q, atol=1e-12)
    assert_allclose(result.r, lockstep.solve(W, q + V @ result.multipliers, mu).r, atol=1e-6)
