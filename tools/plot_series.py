"""Draws surfaces of constant pressure, coloured by speed, at the end of a series of euler3d."""

import argparse
from pathlib import Path

import vtk  # type: ignore[import-untyped, import-not-found, unused-ignore]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("series", type=Path)
    arguments = parser.parse_args()
    reader = vtk.vtkHDFReader(file_name=str(arguments.series))
    reader.UpdateInformation()
    reader.SetStep(reader.GetNumberOfSteps() - 1)
    reader.Update()
    image = reader.GetOutput()
    fields = image.GetPointData()
    fields.SetActiveScalars("pressure")
    low, high = fields.GetScalars().GetRange()
    surfaces = vtk.vtkContourFilter(input_data=image)
    surfaces.SetValue(0, low + 0.35 * (high - low))

    colours = vtk.vtkColorTransferFunction()
    colours.SetVectorModeToMagnitude()
    colours.SetColorSpaceToDiverging()
    colours.AddRGBPoint(0, 0.2, 0.3, 0.8)
    colours.AddRGBPoint(fields.GetArray("velocity").GetMaxNorm(), 0.7, 0, 0.1)
    mapper = vtk.vtkPolyDataMapper(input_connection=surfaces.GetOutputPort(), lookup_table=colours)
    mapper.SetScalarModeToUsePointFieldData()
    mapper.SelectColorArray("velocity")

    renderer = vtk.vtkRenderer(background=(1, 1, 1))
    renderer.AddActor(vtk.vtkActor(mapper=mapper))
    renderer.GetActiveCamera().SetPosition(3, -5, 2.5)
    renderer.GetActiveCamera().SetViewUp(0, 0, 1)
    renderer.ResetCamera()
    window = vtk.vtkRenderWindow(size=(480, 420), off_screen_rendering=True)
    window.AddRenderer(renderer)
    window.Render()
    pixels = vtk.vtkWindowToImageFilter(input=window)
    vtk.vtkPNGWriter(
        file_name=str(arguments.picture), input_connection=pixels.GetOutputPort()
    ).Write()


if __name__ == "__main__":
    main()
