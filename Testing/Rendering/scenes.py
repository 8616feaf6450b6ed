"""Random surfaces and ways to draw them, and a window that compares two mappers."""

import os

import numpy as np
import vtkmodules.vtkRenderingOpenGL2 as opengl
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model
from vtkmodules import vtkRenderingCore as rendering
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkwinnow import vtkWinnowThreshold
from vtkwinnow.rendering import vtkWinnowCompositeMapper, vtkWinnowMapper

LONG = os.environ.get("WINNOW_LONG_TESTS") != "0"
CASES = int(os.environ.get("WINNOW_TEST_CASES") or (150 if LONG else 24))
SIDE = 96
VTK = core.vtkVersion.GetVTKMajorVersion(), core.vtkVersion.GetVTKMinorVersion()
POINTS, CELLS = range(2)
StockComposite = getattr(opengl, "vtkCompositePolyDataMapper2", None)
if VTK >= (9, 3):
    StockComposite = rendering.vtkCompositePolyDataMapper
# Winnow's, then stock's.
PLAIN = vtkWinnowMapper, opengl.vtkOpenGLPolyDataMapper
COMPOSITE = vtkWinnowCompositeMapper, StockComposite


def array(values, name=None):
    result = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    result.SetName(name)
    return result


def polygons(rng, side, shapes):
    """On a square of points. A hexagon covers two squares, and is often not convex."""
    found = []
    for row in range(side - 1):
        column = 0
        while column < side - 1:
            a, shape = row * side + column, rng.choice(shapes)
            b = a + side
            if shape == "hexagon" and column < side - 2:
                found.append([a, a + 1, a + 2, b + 2, b + 1, b])
                column += 1
            elif shape == "triangle":
                found += [[a, a + 1, b], [a + 1, b + 1, b]]
            elif shape == "flat":
                found.append([a, a, a + 1, b])
            else:
                found.append([a, a + 1, b + 1, b])
            column += 1
    return found


def sheet(rng, side=6, shapes=("quad",), dtype="f4", origin=(0, 0, 0), wide_ids=True):
    """A rough unit square with the arrays "f", and one more point that no cell uses."""
    x, y = np.meshgrid(*[np.linspace(0, 1, side)] * 2)
    places = np.c_[x.ravel(), y.ravel(), np.zeros(side * side)]
    places = np.r_[places + rng.uniform(-0.3, 0.3, places.shape) / side, [[0.5, 0.5, 3]]]
    cells = polygons(rng, side, shapes)
    ids = "i8" if wide_ids else "i4"
    data = model.vtkPolyData()
    data.SetPoints(core.vtkPoints())
    data.GetPoints().SetData(array((places + origin).astype(dtype)))
    data.SetPolys(model.vtkCellArray())
    offsets = np.cumsum([0, *map(len, cells)])
    data.GetPolys().SetData(array(offsets.astype(ids)), array(np.concatenate(cells).astype(ids)))
    for where in POINTS, CELLS:
        values = rng.uniform(0, 1, data.GetNumberOfElements(where))
        data.GetAttributes(where).AddArray(array(values, "f"))
    return data


def blocks_of(parts):
    blocks = model.vtkMultiBlockDataSet()
    for index, part in enumerate(parts):
        blocks.SetBlock(index, part)
    return blocks


def threshold(data, backend, lower=0.1):
    """A filter that keeps its surface on the device."""
    algorithm = vtkWinnowThreshold()
    algorithm.SetInputDataObject(data)
    algorithm.SetInputArrayToProcess(0, 0, 0, CELLS, "f")
    algorithm.SetLowerThreshold(lower)
    algorithm.SetOutputMode(vtkWinnowThreshold.OUTPUT_SURFACE)
    algorithm.SetBackend(backend)
    algorithm.KeepOnDeviceOn()
    algorithm.Update()
    return algorithm


def colour_by(mapper, where, name="f"):
    mapper.SetScalarMode((3, 4)[where])
    mapper.SelectColorArray(name)


def actor_of(kind, data):
    actor = rendering.vtkActor()
    actor.SetMapper(kind())
    actor.GetMapper().SetInputDataObject(data)
    return actor


def _table(rng, kind, low, high):
    if kind in ("steps", "smooth", "fading"):
        table = rendering.vtkDiscretizableColorTransferFunction()
        for value, colour in (low, (0, 0, 1)), ((low + high) / 2, (0, 1, 0)), (high, (1, 0, 0)):
            table.AddRGBPoint(value, *colour)
        table.SetDiscretize(kind != "smooth")
        table.SetNumberOfValues(int(rng.choice([5, 256])))
        table.SetUseLogScale(bool(rng.integers(2)))
        if kind == "fading":
            opacity = model.vtkPiecewiseFunction()
            opacity.AddPoint(low, 0.4)
            opacity.AddPoint(high, 1)
            table.SetScalarOpacityFunction(opacity)
            table.EnableOpacityMappingOn()
    else:
        table = core.vtkLookupTable()
        table.SetNumberOfTableValues(int(rng.choice([1, 7, 256])) if kind != "categories" else 4)
        table.SetRange(low, high)
        table.SetScale(kind == "log")
        if kind == "categories":
            table.IndexedLookupOn()
            for value in rng.permutation(9)[:6]:
                table.SetAnnotation(core.vtkVariant(float(np.copysign(value, low))), str(value))
    table.SetUseBelowRangeColor(bool(rng.integers(2)))
    table.SetUseAboveRangeColor(bool(rng.integers(2)))
    table.Build()
    return table


class Scene:
    """One draw of everything that the quick path takes."""

    def __init__(self, seed):
        rng = self.rng = np.random.default_rng(seed)

        def one(*choices):
            return choices[rng.integers(len(choices))]

        self.blocks = one(0, 0, 1, 3)
        self.shapes = one(["quad"], ["triangle"], ["quad", "triangle", "flat"], ["quad", "hexagon"])
        self.precision, self.offset = one(("f4", 0), ("f8", 0), ("f8", 1e7))
        self.wide_ids = one(False, True)
        self.normals = one((), (), (POINTS,), (CELLS,), (POINTS, CELLS))
        self.flat = one(False, False, True)
        self.coloured = one(None, POINTS, POINTS, POINTS, CELLS, CELLS)
        self.map = one("linear", "linear", "log", "categories", "steps", "smooth", "fading", "own")
        self.dtype = one("f4", "f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")
        self.sign = one(1, 1, -1) if self.dtype[0] != "u" else 1
        self.components = one(1, 1, 3, 4) if self.map != "own" else one(3, 4)
        self.component = one(-1, self.components - 1)
        self.before_mapping = one(False, True)
        self.edges = one(False, False, True)
        self.opacity = one(1, 1, 1, 0.6)
        self.shift = one(0, 1, 1, 2)
        self.textured = self.coloured is None and one(False, True)
        if self.map == "own":
            self.dtype, self.sign = one("u1", "f4"), 1
        # VTK 9.7 gives every block the first one's cell normals, unless it has these too.
        if CELLS in self.normals and self.blocks > 1 and self.coloured != CELLS and VTK >= (9, 6):
            self.edges = True
        self.table = _table(rng, self.map, *sorted([2 * self.sign, 7 * self.sign]))
        self.table.SetVectorMode(0 if self.component < 0 else 1)
        self.table.SetVectorComponent(max(self.component, 0))

    def __repr__(self):
        return str({name: value for name, value in vars(self).items() if name != "table"})

    def _values(self, count):
        values = self.rng.uniform(0, 9 / self.components**0.3, (count, self.components))
        if self.map == "own":
            return (values * (28 if self.dtype == "u1" else 1 / 9)).astype(self.dtype)
        whole = self.rng.random(values.shape) < (1 if self.map == "categories" else 0.3)
        values = self.sign * np.where(whole, values.round(), values)
        if self.dtype[0] == "f":
            values[self.rng.random(count) < 0.05] = np.nan
        return values.astype(self.dtype)

    def _part(self, side, index):
        rng = self.rng
        origin = np.array([1.1 * index, 0, 0]) + self.offset
        data = sheet(rng, side, self.shapes, self.precision, origin, self.wide_ids)
        for where in self.normals:
            normals = rng.normal((0, 0, 2), 0.5, (data.GetNumberOfElements(where), 3))
            data.GetAttributes(where).SetNormals(array(normals.astype(self.precision), "normals"))
        if self.coloured is not None:
            values = self._values(data.GetNumberOfElements(self.coloured))
            data.GetAttributes(self.coloured).AddArray(array(values, "c"))
        if self.textured or self.components == 4:
            places = rng.uniform(0, 1, (data.GetNumberOfPoints(), 2))
            data.GetPointData().SetTCoords(array(places.astype(self.precision), "uv"))
        return data

    def data(self, side):
        parts = [self._part(side + index, index) for index in range(self.blocks or 1)]
        return blocks_of([*parts, None, model.vtkPolyData()]) if self.blocks else parts[0]

    def actors(self):
        """Winnow's, then stock's."""
        found = [actor_of(kind, None) for kind in (COMPOSITE if self.blocks else PLAIN)]
        image = model.vtkImageData()
        image.SetDimensions(2, 2, 1)
        image.GetPointData().SetScalars(array(self.rng.integers(60, 255, (4, 3), "u1")))
        for actor in found:
            mapper, look = actor.GetMapper(), actor.GetProperty()
            mapper.SetScalarVisibility(self.coloured is not None)
            colour_by(mapper, self.coloured or POINTS, "c")
            mapper.SetColorMode(2 if self.map == "own" else 1)
            mapper.SetLookupTable(self.table)
            mapper.UseLookupTableScalarRangeOn()
            mapper.SetInterpolateScalarsBeforeMapping(self.before_mapping)
            mapper.SetVBOShiftScaleMethod(self.shift or int(self.offset > 0))
            look.SetEdgeVisibility(self.edges)
            look.SetOpacity(self.opacity)
            look.SetInterpolation(0 if self.flat else 1)
            if self.textured:
                actor.SetTexture(rendering.vtkTexture())
                actor.GetTexture().SetInputData(image)
        return found

    def feed(self, actors, data):
        for actor in actors:
            actor.GetMapper().SetInputDataObject(data)
            if self.blocks > 1:
                own = rendering.vtkCompositeDataDisplayAttributes()
                own.SetBlockColor(data.GetBlock(1), (1, 0.5, 0))
                own.SetBlockVisibility(data.GetBlock(2), self.wide_ids)
                if self.flat:
                    own.SetBlockOpacity(data.GetBlock(0), 0.5)
                actor.GetMapper().SetCompositeDataDisplayAttributes(own)


class Stage:
    def __init__(self):
        self.window, self.renderer = rendering.vtkRenderWindow(), rendering.vtkRenderer()
        self.window.SetSize(SIDE, SIDE)
        self.window.SetMultiSamples(0)
        self.window.OffScreenRenderingOn()
        self.window.AddRenderer(self.renderer)

    def close(self):
        self.window.Finalize()

    def hold(self, *actors):
        self.renderer.RemoveAllViewProps()
        for actor in actors:
            self.renderer.AddActor(actor)

    def show(self, actor):
        """Alone, and with the camera on its bounds. The others keep their buffers."""
        for other in self.renderer.GetActors():
            other.SetVisibility(other is actor)
        camera = rendering.vtkCamera()
        camera.SetPosition(0.3, 0.2, 1)
        self.renderer.SetActiveCamera(camera)
        self.renderer.ResetCamera()
        camera.Zoom(1.4)

    def picture(self, actor):
        self.show(actor)
        self.window.Render()
        pixels = core.vtkUnsignedCharArray()
        self.window.GetPixelData(0, 0, SIDE - 1, SIDE - 1, 1, pixels, 0)
        return vtk_to_numpy(pixels).copy()

    def picks(self, actor, where):
        """The block and the id under each of some pixels."""
        self.show(actor)
        selector = rendering.vtkHardwareSelector()
        selector.SetRenderer(self.renderer)
        selector.SetArea(0, 0, SIDE - 1, SIDE - 1)
        selector.SetFieldAssociation(where)
        assert selector.CaptureBuffers()
        found = []
        for x in range(0, SIDE, 8):
            selection = selector.GenerateSelection(x, SIDE // 2 - 4, x + 7, SIDE // 2 + 4)
            for node in map(selection.GetNode, range(selection.GetNumberOfNodes())):
                block = node.GetProperties().Get(node.COMPOSITE_INDEX())
                found += [(x, block, int(i)) for i in vtk_to_numpy(node.GetSelectionList())]
        return sorted(found)

    def assert_alike(self, ours, theirs, path):
        actual, expected = self.picture(ours), self.picture(theirs)
        assert ours.GetMapper().GetLastPath() == path, ours.GetMapper().GetLastReason()
        assert ours.GetBounds() == theirs.GetBounds()
        assert expected.any(axis=1).sum() > 30
        assert (actual != expected).any(axis=1).sum() == 0
