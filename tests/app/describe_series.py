"""Opens a series in ParaView and prints what it finds at each time. Usage: pvbatch describe_series.py FILE.pvd"""

import sys

from paraview.simple import OpenDataFile

series = OpenDataFile(sys.argv[1])
for time in series.TimestepValues:
    series.UpdatePipeline(time)
    data = series.GetDataInformation()
    fields = " ".join(sorted(f"{array.Name}:{array.GetNumberOfComponents()}" for array in series.PointData))
    print(f"time {time}, {data.GetNumberOfPoints()} points, {data.GetNumberOfCells()} cells, {fields}")
