"""The table that the functions give. NumPy is imported late: the classes work without it."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from vtkmodules.vtkCommonDataModel import vtkTable

from ._options import WinnowError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray


@cache
def late(module: str) -> Any:
    """One of the modules that need NumPy. An import statement would cost each call more."""
    return import_module(f".{module}", __package__)


class Table(dict[str, "NDArray[Any]"]):
    """Columns by name, as NumPy arrays. pandas.DataFrame takes it, and so does a VTK filter.

    A column of several components has a key for each, such as centroid_0, since pandas takes only
    flat columns. table["centroid"] gives it whole.
    """

    #: Of a histogram: the inclusive upper bound of Otsu's lower class, or NaN if it has not two.
    otsu_threshold: float
    # For plot.
    _heights = "bin_values"
    _is_logarithmic = False

    def __init__(self, table: vtkTable) -> None:
        self._table = table
        self._wide: dict[str, Any] = {}
        for name, column in late("_convert").arrays_of(table.GetRowData()).items():
            if column.ndim == 1:
                self[name] = column
            else:
                self._add_wide(name, column)

    @property
    def edges(self) -> NDArray[Any]:
        """Of a histogram: one more than there are bins, as numpy.histogram gives them."""
        import numpy as np

        if "bin_lower_edges" not in self:
            raise AttributeError("edges needs a histogram's column bin_lower_edges")
        return np.append(self["bin_lower_edges"], self["bin_upper_edges"][-1:])

    def plot(self, column: str | None = None, *, ax: Axes | None = None, **style: Any) -> Axes:
        """Draws a column over the bins or the labels, with Matplotlib, which takes the `style`.

        By default that is a histogram's counts, or the groups' mean, size or count.
        """
        return late("_display").plot(self, column, ax, style)

    def __repr__(self) -> str:
        return str(late("_display").as_text(self))

    def _repr_html_(self) -> str:
        return str(late("_display").as_html(self))

    def _add_wide(self, name: str, column: Any) -> None:
        self._wide[name] = column
        self.update(zip(self._keys_of(name), column.T))  # noqa: B905  Python 3.9 has no strict.

    def _keys_of(self, name: str) -> list[str]:
        return [f"{name}_{number}" for number in range(self._wide[name].shape[1])]

    def _is_whole(self, name: str) -> bool:
        return name in self._wide and name not in self and self.keys() >= {*self._keys_of(name)}

    def _is_as_made(self, name: str) -> bool:
        parts = map(self.get, self._keys_of(name))
        return self._is_whole(name) and all(map(_is_same, parts, self._wide[name].T))

    def _by_column(self, wide: list[str]) -> dict[str, Any]:
        """The columns in order, with these in place of their components."""
        owners = {key: name for name in wide for key in self._keys_of(name)}
        return {name: self[name] for name in dict.fromkeys(owners.get(key, key) for key in self)}

    def __missing__(self, name: str) -> NDArray[Any]:
        import numpy as np

        if not self._is_whole(name):
            raise KeyError(f"{name!r} is none of the columns {list(self)}")
        if self._is_as_made(name):
            return self._wide[name]
        copy = np.column_stack([self[key] for key in self._keys_of(name)])
        # A write to it would be lost.
        copy.flags.writeable = False
        return copy

    def __vtk__(self) -> vtkTable:
        """The columns as they are now."""
        import numpy as np

        table = vtkTable()
        table.GetFieldData().ShallowCopy(self._table.GetFieldData())
        columns = self._by_column(list(filter(self._is_whole, self._wide)))
        shapes = {name: np.shape(column) for name, column in columns.items()}
        if len({shape[:1] for shape in shapes.values()}) > 1 or not all(shapes.values()):
            raise WinnowError(f"the columns differ in length: {shapes}")
        for name, values in columns.items():
            column = self._table.GetColumnByName(name)
            if (
                column is not None
                and column.IsNumeric()
                and _is_same(values, late("_convert").to_numpy(column))
            ):
                column.Modified()
            else:
                column = late("_convert").to_vtk(name, values)
            table.AddColumn(column)
        # VTK takes no reference to what this returns before it drops Python's.
        self._table = table
        return table

    def __reduce__(self) -> tuple[Any, ...]:
        packed = list(filter(self._is_as_made, self._wide))
        fields = late("_convert").arrays_of(self._table.GetFieldData())
        state = {name: value for name, value in vars(self).items() if name != "_table"}
        return restore, (self._by_column(packed), packed, fields, state)

    def copy(self) -> Table:
        return restore(*self.__reduce__()[1])


def restore(
    columns: dict[str, Any], packed: list[str], fields: dict[str, Any], state: dict[str, Any]
) -> Table:
    table = Table(vtkTable())
    vars(table).update(state, _wide=dict(state["_wide"]))
    for name, values in fields.items():
        table._table.GetFieldData().AddArray(late("_convert").to_vtk(name, values))
    for name, column in columns.items():
        if name in packed:
            table._add_wide(name, column)
        else:
            table[name] = column
    return table


def _is_same(values: Any, own: Any) -> bool:
    return type(values) is type(own) and values.__array_interface__ == own.__array_interface__
