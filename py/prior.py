"""What is believed about the weights and the noise before any point is seen."""

from dataclasses import dataclass

from .dataset import InputError

DEFAULT_BASIS = "legendre"
# Wide enough for whatever is learnt from targets in any allowed units.
PRECISION_LIMITS = (1e-300, 1e300)
PENALTY_LIMITS = (1e-100, 1e100)


@dataclass(frozen=True)
class Prior:
    """The choices that make a Bayesian model. A precision of None is learnt, for each order."""

    basis: str = DEFAULT_BASIS
    prior_precision: float | None = None
    """α."""
    noise_precision: float | None = None
    """β."""
    centred: bool | None = None
    """Whether w₀ is free of the prior. None means that it is, unless α and β are both given."""

    def __post_init__(self) -> None:
        alpha, beta = self.prior_precision, self.noise_precision
        _check("prior precision α", alpha, PRECISION_LIMITS)
        _check("noise precision β", beta, PRECISION_LIMITS)
        if alpha is not None and beta is not None:
            _check("ratio α/β", alpha / beta, PENALTY_LIMITS)

    @property
    def is_centred(self) -> bool:
        learns = self.prior_precision is None or self.noise_precision is None
        return learns if self.centred is None else self.centred


def _check(name: str, value: float | None, limits: tuple[float, float]) -> None:
    if value is not None and not limits[0] <= value <= limits[1]:
        raise InputError(f"The {name} must be from {limits[0]:g} to {limits[1]:g}, not {value:g}.")
