"""Times NumPy, SciPy and scikit-learn jobs on whichever BLAS and LAPACK are loaded.

Prints a line for each job: its name, its seconds, and a number that sums up its result, parted by tabs.
"""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.linear_model import Ridge

RANDOM = np.random.default_rng(0)
SAMPLES = RANDOM.standard_normal((12_000, 400))
TARGETS = SAMPLES[:, :5].sum(axis=1) + RANDOM.standard_normal(12_000)
GENERAL = RANDOM.standard_normal((1500, 1500)) / 50 + np.eye(1500)
DEFINITE = GENERAL @ GENERAL.T
STACK = RANDOM.standard_normal((10_000, 16, 16)) + 8 * np.eye(16)


def richardson_iteration() -> Any:
    solution = np.zeros(1500)
    for _ in range(200):
        solution += 0.3 * (TARGETS[:1500] - DEFINITE @ solution)
    return solution


def gaussian_process() -> Any:
    model = GaussianProcessRegressor(alpha=0.5, optimizer=None).fit(SAMPLES[:1400, :5], TARGETS[:1400])
    return model.predict(SAMPLES[-600:, :5], return_std=True)[1]


JOBS: dict[str, Callable[[], Any]] = {
    "solve": lambda: np.linalg.solve(GENERAL, SAMPLES[:1500, :4]),
    "inverse": lambda: np.linalg.inv(GENERAL[:1000, :1000]),
    "10,000 small solves": lambda: np.linalg.solve(STACK, STACK[::-1, :, :2]),
    "Cholesky": lambda: scipy.linalg.cholesky(DEFINITE),
    "QR": lambda: np.linalg.qr(SAMPLES[:3000])[0],
    "least squares": lambda: np.linalg.lstsq(SAMPLES[:6000], TARGETS[:6000], rcond=None)[0],
    "eigh": lambda: np.linalg.eigh(DEFINITE[:800, :800])[1],
    "SVD": lambda: np.linalg.svd(GENERAL[:600, :500], full_matrices=False)[0],
    "matrix power": lambda: np.linalg.matrix_power(GENERAL[:900, :900], 7),
    "Richardson iteration": richardson_iteration,
    "ridge regression": lambda: Ridge(solver="cholesky").fit(SAMPLES, TARGETS).coef_,
    "randomised PCA": lambda: PCA(16, svd_solver="randomized", random_state=0).fit_transform(SAMPLES),
    "Gaussian process": gaussian_process,
    "k-means": lambda: KMeans(64, init=SAMPLES[:64], n_init=1, max_iter=8, tol=0).fit(SAMPLES).cluster_centers_,
}


def main() -> None:
    warnings.simplefilter("ignore")
    for name, job in JOBS.items():
        # Magnitudes, since a library may choose the sign of a vector.
        digest = float(np.abs(job()).sum())
        seconds = []
        for _ in range(2):
            start = time.perf_counter()
            job()
            seconds.append(time.perf_counter() - start)
        print(name, min(seconds), digest, sep="\t")


if __name__ == "__main__":
    main()
