"""A cut takes the word "magnitude" as the plain threshold does."""

import create
import vtkwinnow


def test_the_magnitude_of_a_scalar_has_no_sign():
    line = create.image((5, 1, 1), point={"v": [-4.0, -2.0, 0.0, 2.0, 4.0]})
    near = vtkwinnow.threshold(
        line, "v", upper_threshold=1, selected_component="magnitude", cut_cells=True
    )
    assert near.GetBounds()[:2] == (1.5, 2.5)
    ends = vtkwinnow.contour(line, "v", contour_values=[1], array_component="magnitude")
    assert ends.GetBounds()[:2] == (1.5, 2.5)
    signed = vtkwinnow.contour(line, "v", contour_values=[1], array_component=1)
    assert signed.GetBounds()[:2] == (2.5, 2.5)
