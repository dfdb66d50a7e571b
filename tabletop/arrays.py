"""Defines the array type that every package uses."""

from typing import Any

from numpy.typing import NDArray

# numpy and OpenCV disagree about dtypes in their stubs, so docstrings state the dtype and the shape.
Array = NDArray[Any]
