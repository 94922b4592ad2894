"""Small stages of UsdPhysics, as text."""


def stage(*prims, unit=1, up="Y", kilograms=1):
    head = f'metersPerUnit = {unit}\nkilogramsPerUnit = {kilograms}\nupAxis = "{up}"\ndefaultPrim = "World"'
    return f"#usda 1.0\n(\n{head}\n)\n" + prim("Xform", "World", "", *prims)


def prim(kind, name, schemas, *lines, at=None, scale=None, turn=None):
    ops = {"translate": at, "rotateXYZ": turn, "scale": scale}
    ops = {f"xformOp:{op}": value for op, value in ops.items() if value}
    if ops:
        lines += (*(f"double3 {op} = {value}" for op, value in ops.items()), f"token[] xformOpOrder = {list(ops)}")
    applied = [each if "API" in each else f"Physics{each}API" for each in schemas.split()]
    return f'def {kind} "{name}" (\napiSchemas = {applied}\n)\n{{\n' + "\n".join(lines) + "\n}\n"


def joint(kind, name, first, second, *lines, schemas=""):
    bodies = [f"rel physics:body{side} = </World/{each}>" for side, each in enumerate((first, second)) if each]
    return prim(f"Physics{kind}Joint", name, schemas, *bodies, *lines)


def floats(**values):
    return "\n".join(f"float physics:{name} = {value}" for name, value in values.items())


def limits(**spans):
    """The schemas and the lines of a generic joint. None locks an axis."""
    lines = [
        f"float limit:{axis}:physics:{end} = {value}"
        for axis, span in spans.items()
        for end, value in zip(("low", "high"), span or (1, -1), strict=True)
    ]
    return " ".join(f"PhysicsLimitAPI:{axis}" for axis in spans), "\n".join(lines)


def generic(name, first, second, **spans):
    schemas, lines = limits(**dict.fromkeys(("transX", "transY", "transZ")) | spans)
    return joint("", name, first, second, lines, schemas=schemas)


def ball(name, *lines, schemas="", **place):
    return prim("Sphere", name, "RigidBody Collision " + schemas, *lines, **place)


WEDGE = """point3f[] points = [(0, 0, 0), (10, 0, 0), (0, 10, 0), (0, 0, 10)]
int[] faceVertexCounts = [3, 3, 3, 3]
int[] faceVertexIndices = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]"""


def wedge(name, approximation):
    method = f'uniform token physics:approximation = "{approximation}"'
    return prim("Mesh", name, "RigidBody Collision MeshCollision", WEDGE, method)


# In centimetres and grams, with Z up.
ZOO = stage(
    prim("PhysicsScene", "moon", "", floats(gravityMagnitude=162)),
    prim("Material", "rubber", "Material", floats(density=2, staticFriction=0.9, dynamicFriction=0.9, restitution=0.5)),
    prim("Cube", "floor", "Collision", scale=(100, 200, 5), at=(0, 0, -5)),
    ball(
        "thrown",
        "rel material:binding:physics = </World/rubber>",
        "vector3f physics:velocity = (100, 200, 300)\nvector3f physics:angularVelocity = (0, 0, 90)",
        schemas="MaterialBindingAPI",
        at=(10, 20, 30),
        scale=(5, 5, 5),
    ),
    ball("egg", scale=(1, 1, 2)),
    ball("held", "bool physics:kinematicEnabled = 1"),
    prim("Capsule", "rod", "RigidBody Collision", "double radius = 2\ndouble height = 30", 'uniform token axis = "X"'),
    prim(
        "Xform",
        "hammer",
        "RigidBody",
        prim("Cube", "head", "Collision Mass", floats(mass=3000), "double size = 10", at=(40, 0, 0)),
        prim("Cube", "grip", "Collision Mass", floats(density=1), "double size = 10"),
    ),
    ball(
        "skewed",
        floats(mass=500),
        "float3 physics:diagonalInertia = (1e4, 2e4, 3e4)\nquatf physics:principalAxes = (0.9659258, 0, 0, 0.258819)",
        "point3f physics:centerOfMass = (0, 0, 1)",
        schemas="Mass",
        scale=(3, 3, 3),
    ),
    *(wedge(name, name) for name in ("convexHull", "none", "boundingCube", "boundingSphere")),
    ball("bent", "rel physics:filteredPairs = </World/hammer>", turn=(30, 0, 0), schemas="FilteredPairs"),
    prim(
        "PhysicsCollisionGroup",
        "quiet",
        "",
        "rel collection:colliders:includes = [</World/egg>, </World/rod>]\nrel physics:filteredGroups = </World/quiet>",
    ),
    joint("Revolute", "elbow", "egg", "bent", floats(lowerLimit=-10, upperLimit=90, breakForce=1e7, breakTorque=1e9)),
    joint("Prismatic", "rail", None, "rod", 'uniform token physics:axis = "Z"', floats(lowerLimit=-20, upperLimit=50)),
    joint("Spherical", "oval", "rod", "skewed", floats(coneAngle0Limit=20, coneAngle1Limit=40)),
    joint("Distance", "leash", "held", "thrown", floats(minDistance=10, maxDistance=80)),
    generic("hip", "egg", "hammer", rotX=(-10, 20), rotY=(0, 60), rotZ=(-30, 30)),
    generic("knee", "egg", "none", rotX=None, rotY=None),
    generic("weld", "egg", "convexHull", rotX=None, rotY=None, rotZ=None),
    generic("screw", "egg", "boundingCube", transX=(0, 5), rotY=None, rotZ=None),
    prim("Cube", "decor", ""),
    unit=0.01,
    up="Z",
    kilograms=0.001,
)

# A ball that rests on a floor, one that flies, a pendulum of 1 m, an arm on a motor, and a weight on too weak a hook.
BENCH = stage(
    prim("Cube", "floor", "Collision", "double size = 1", scale=(2, 0.2, 2), at=(0, -0.1, 0)),
    ball("resting", "double radius = 0.1", at=(0, 0.3, 0)),
    ball("flying", "double radius = 0.1\nvector3f physics:velocity = (1, 5, 0)", at=(5, 0, 0)),
    ball("bob", "double radius = 0.01", at=(10.1, -(0.99**0.5), 0)),
    joint(
        "Spherical",
        "string",
        None,
        "bob",
        f"point3f physics:localPos0 = (10, 0, 0)\npoint3f physics:localPos1 = (-0.1, {0.99**0.5}, 0)",
    ),
    ball("arm", "double radius = 0.1", at=(21, 0, 0)),
    joint(
        "Revolute",
        "motor",
        None,
        "arm",
        "point3f physics:localPos0 = (20, 0, 0)\npoint3f physics:localPos1 = (-1, 0, 0)",
        'uniform token physics:axis = "Y"',
        "float drive:angular:physics:targetVelocity = 90\nfloat drive:angular:physics:damping = 1000",
        schemas="PhysicsDriveAPI:angular",
    ),
    ball("weight", "double radius = 0.1", floats(mass=10), schemas="Mass", at=(30, 0, 0)),
    joint("Fixed", "hook", None, "weight", "point3f physics:localPos0 = (30, 0, 0)", floats(breakForce=90)),
)
