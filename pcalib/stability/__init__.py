"""How far components would move with another sample."""

from pcalib.stability.angles import principal_angles
from pcalib.stability.resampling import Bootstrap, bootstrap

__all__ = ["Bootstrap", "bootstrap", "principal_angles"]
