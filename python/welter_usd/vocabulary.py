"""What USD calls the things that welter numbers, in the order of its enumerations."""

OBJECT, FACE, POINT, CORNER = range(4)
#: For each kind of shape, the interpolation of each scope.
INTERPOLATIONS = {
    "mesh": ("constant", "uniform", "vertex", "faceVarying"),
    "points": ("constant", "uniform", "vertex", "faceVarying"),
    "curves": ("constant", "uniform", "vertex", "varying"),
}
KINDS = ("transform", "mesh", "points", "camera", "curves")
MEANINGS = ("", "Point", "Vector", "Normal", "Color", "TextureCoordinate", "Quaternion", "Matrix")
#: welter's names for primvars.
PRIMVARS = {"normals": "N", "st": "uv", "displayColor": "Cd"}

SCHEMES = {"catmullClark": "catmull-clark", "loop": "loop", "bilinear": "bilinear"}
BOUNDARIES = ("none", "edgeAndCorner", "edgeOnly")
ATTRIBUTE_BOUNDARIES = ("all", "cornersPlus1", "none", "boundaries")
#: The lists of a subdivision surface, with NumPy's types.
SUBDIVISION_LISTS = {
    "creaseIndices": "i",
    "creaseLengths": "i",
    "creaseSharpnesses": "f",
    "cornerIndices": "i",
    "cornerSharpnesses": "f",
    "holeIndices": "i",
}

CUBIC, LINEAR, VARIABLE_ORDER = range(3)
BASES = ("", "bezier", "bspline", "catmullRom")
#: A camera's lengths that welter has in millimetres, and USD in tenths of the stage's unit.
LENS = ("focalLength", "horizontalAperture", "verticalAperture", "horizontalApertureOffset", "verticalApertureOffset")
