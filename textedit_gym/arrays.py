"""Names for the array types that kernels are compiled for."""

import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.int32]
Script = NDArray[np.int32]  # [edits, 3]: splices
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Streams = NDArray[np.uint64]
Flags = NDArray[np.uint8]
