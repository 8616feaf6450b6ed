"""A scan's pores in PyVista, through to a table of pandas: python scan_to_pores.py [SCAN]"""

import sys
from pathlib import Path

import pandas
import pyvista
import vtkwinnow

scan = pyvista.read(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[2] / "Data/rock.vti")
bound = vtkwinnow.histogram(scan, bin_count=256).otsu_threshold
dark = vtkwinnow.threshold(scan, upper_threshold=bound, samples_as_voxels=True, output_mode="mask")
pores = vtkwinnow.connectivity(
    dark, extraction_mode="all", adjacency="face", minimum_region_size=10, output_mode="label"
)
table = vtkwinnow.group_statistics(pores, label_array="RegionId", compute_geometry=True)

largest = pandas.DataFrame(table).nlargest(5, "size")
print(f"{len(table['size'])} pores up to {bound:g}. The largest:")
print(largest[["size", "centroid_0", "centroid_1", "centroid_2"]].to_string(index=False))
print(f"Their walls have an area of {vtkwinnow.surface(pores).area:g}.")
