"""Short ways to write VTK arrays and data sets."""

import numpy as np
from model import Cells, view
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as dm
from vtkmodules.util.numpy_support import get_vtk_array_type


def array(values, name=None, vtk_type=None):
    """An interleaved array. Strings give a string array and booleans a bit array."""
    values = np.asarray(values)
    if values.dtype.kind in "UO":
        result = core.vtkStringArray()
    elif values.dtype.kind == "b":
        result = core.vtkBitArray()
    else:
        result = core.vtkDataArray.CreateDataArray(vtk_type or get_vtk_array_type(values.dtype))
    result.SetName(name)
    result.SetNumberOfComponents(values.shape[1] if values.ndim == 2 else 1)
    result.SetNumberOfTuples(len(values))
    if values.dtype.kind in "UOb":
        for i, value in enumerate(values.ravel().tolist()):
            result.SetValue(i, value)
    else:
        view(result)[:] = values.ravel()
    return result


def _instance(template, vtk_type):
    candidates = (cls() for cls in template.values())
    return next((a for a in candidates if a.GetDataType() == vtk_type), None)


def per_component(source):
    """The same values in per-component storage, if VTK has that for the type."""
    values, components = view(source), source.GetNumberOfComponents()
    result = _instance(core.vtkSOADataArrayTemplate, source.GetDataType())
    if result is None:
        return source
    result.DeepCopy(source)
    if values.dtype.kind != "f":
        # DeepCopy between layouts goes through double.
        for i in np.flatnonzero(np.abs(values.astype(float)) >= 2.0**53).tolist():
            result.SetTypedComponent(i // components, i % components, int(values[i]))
    return result


def implicit(flavour, like, *parameters):
    """A Constant or Affine array shaped as `like`; None where VTK does not wrap one."""
    result = _instance(getattr(core, f"vtk{flavour}Array", {}), like.GetDataType())
    if like.GetDataType() == core.VTK_CHAR or not hasattr(result, "ConstructBackend"):
        return None
    result.ConstructBackend(*parameters)
    result.SetName(like.GetName())
    result.SetNumberOfComponents(like.GetNumberOfComponents())
    result.SetNumberOfTuples(like.GetNumberOfTuples())
    return result


def flags(*values):
    return np.array(values, np.uint8)


def attach(data, point=None, cell=None, field=None):
    """Adds arrays, each given as name: values."""
    targets = data.GetPointData(), data.GetCellData(), data.GetFieldData()
    for target, arrays in zip(targets, (point, cell, field), strict=True):
        for name, values in (arrays or {}).items():
            target.AddArray(array(values, name))
    return data


def points(coordinates):
    """A flat list of numbers means double points on the x axis."""
    coordinates = np.asarray(coordinates)
    if coordinates.ndim == 1:
        coordinates = np.pad(coordinates.astype(float)[:, None], ((0, 0), (0, 2)))
    result = core.vtkPoints()
    result.SetData(array(coordinates))
    return result


def cell_array(offsets, ids):
    cells = dm.vtkCellArray()
    cells.SetData(*(array(np.asarray(a, np.int64), None, core.VTK_ID_TYPE) for a in (offsets, ids)))
    return cells


def cell_lists(lists):
    cells = Cells.from_lists([], lists)
    return cell_array(cells.offsets, cells.ids)


def insert(data, cells):
    """Inserts (type, point ids) one by one; a polyhedron has a list of faces for its ids."""
    data.AllocateEstimate(max(len(cells), 1), 4)
    for cell_type, ids in cells:
        if cell_type == dm.VTK_POLYHEDRON:
            ids = [len(ids)] + [i for face in ids for i in (len(face), *face)]
        id_list = core.vtkIdList()
        for i in ids:
            id_list.InsertNextId(i)
        data.InsertNextCell(cell_type, id_list)
    return data


def grid(coordinates, cells, **arrays):
    data = dm.vtkUnstructuredGrid()
    data.SetPoints(points(coordinates))
    return attach(insert(data, cells), **arrays)


def uniform_grid(coordinates, cell_type, ids, **arrays):
    """An unstructured grid with one row of `ids` for each cell."""
    data = dm.vtkUnstructuredGrid()
    data.SetPoints(points(coordinates))
    data.SetCells(cell_type, cell_array(np.arange(len(ids) + 1) * ids.shape[1], ids.ravel()))
    return attach(data, **arrays)


def cloud(coordinates, **arrays):
    """An unstructured grid with a vertex on each point."""
    ids = np.arange(len(coordinates))[:, None]
    return uniform_grid(coordinates, dm.VTK_VERTEX, ids, **arrays)


def samples(values, **others):
    """Vertices at x = 0, 1, ... with the cell array "v", and others by name."""
    return cloud(np.arange(len(values)), cell={"v": values, **others})


def poly(coordinates, verts=(), lines=(), polys=(), strips=(), **arrays):
    data = dm.vtkPolyData()
    data.SetPoints(points(coordinates))
    setters = data.SetVerts, data.SetLines, data.SetPolys, data.SetStrips
    for setter, lists in zip(setters, (verts, lines, polys, strips), strict=True):
        if len(lists):
            setter(cell_lists(lists))
    return attach(data, **arrays)


def image(dims, origin=(0, 0, 0), first=(0, 0, 0), cls=dm.vtkImageData, **arrays):
    data = cls()
    data.SetExtent([int(i) for a in range(3) for i in (first[a], first[a] + dims[a] - 1)])
    data.SetOrigin(*origin)
    return attach(data, **arrays)


def rectilinear(x, y, z, **arrays):
    data = dm.vtkRectilinearGrid()
    data.SetDimensions(len(x), len(y), len(z))
    data.SetXCoordinates(array(x))
    data.SetYCoordinates(array(y))
    data.SetZCoordinates(array(z))
    return attach(data, **arrays)


def listed(mesh):
    """Polydata or an unstructured grid, from a snapshot that has its points and cells."""
    data = dm.vtkPolyData() if mesh.kind == "vtkPolyData" else dm.vtkUnstructuredGrid()
    data.SetPoints(points(mesh.points.values))
    cells = mesh.cells
    if cells.faces or mesh.kind == "vtkPolyData":
        lists = [cells.faces.get(cell, ids) for cell, ids in enumerate(cells.lists())]
        insert(data, list(zip(cells.types.tolist(), lists, strict=True)))
    else:
        data.SetCells(array(cells.types), cell_array(cells.offsets, cells.ids))
    targets = data.GetPointData(), data.GetCellData(), data.GetFieldData()
    for association, target in enumerate(targets):
        for source in mesh.arrays(association):
            values = source.values.astype(bool) if source.type == core.VTK_BIT else source.values
            copy = array(values, source.name, source.type)
            for component, name in enumerate(source.component_names):
                copy.SetComponentName(component, name)
            index = target.AddArray(copy)
            for role in source.roles:
                target.SetActiveAttribute(index, role)
    return data


def table(**columns):
    data = dm.vtkTable()
    for name, values in columns.items():
        data.AddColumn(array(values, name))
    return data


def blocks(*children):
    data = dm.vtkMultiBlockDataSet()
    data.SetNumberOfBlocks(len(children))
    for i, child in enumerate(children):
        data.SetBlock(i, child)
    return data


def partitions(*children, cls=dm.vtkPartitionedDataSet):
    data = cls()
    data.SetNumberOfPartitions(len(children))
    for i, child in enumerate(children):
        data.SetPartition(i, child)
    return data


def amr(levels, cls=dm.vtkNonOverlappingAMR):
    data, counts = cls(), [len(grids) for grids in levels]
    try:
        data.Initialize(counts)
    except TypeError:  # before VTK 9.6
        data.Initialize(len(counts), counts)
    for level, grids in enumerate(levels):
        for i, block in enumerate(grids):
            data.SetDataSet(level, i, block)
    return data
