"""Spelling out the defaults of schema/keys.toml changes nothing that is simulated."""

import tomllib

from key_table import read_key_table
from project import walk_bvh
from test_keys import CUBE, as_toml

TABLE = read_key_table()

# OF names the table whose defaults go there.
CART = """
bodies.a = { OF = "body", shape = { kind = "sphere", radius = 0.3 }, mesh = {OF = "geometry_table", file = "cube.obj"} }
bodies.b = { OF = "body", shape = { kind = "box", size = 0.4 }, position = [0.6, 0.2, 0] }
constraints.a = { OF = "hinge", kind = "hinge", bodies = ["a", "b"], drive = { OF = "drive", stiffness = 90 } }
"""
SHOT = """
shot = { OF = "shot", frames = [1, 6], camera = { OF = "camera", position = [0, 1, 5] } }
layers.ground = { OF = "import", kind = "import", file = "ground.obj" }

[layers.crowd]
OF = "crowd"
kind = "crowd"
colliders = { OF = "collider_table", file = "ground.obj" }
forces = { OF = "wind", kind = "wind", velocity = [9, 0, 0], turbulence = { OF = "keyed", keys = [[1, 1]] } }
liquids = { OF = "liquid_source", file = "cube.obj" }
agents.cart = { OF = "agent", asset = "cart.toml", position = [0.5, 0.35, 0.5], velocity = [2, -4, 0] }

[layers.crowd.agents.walker]
OF = "agent"
asset = "figure.toml"
position = [5, 0.2, 0]
clip = [{ OF = "clip", file = "walk.bvh" }, { OF = "sequence_clip", file = "walk.bvh", frame = 2 }]
simulate = { frame = 3 }
recover = { OF = "recovery", frame = 5, clip = "walk.bvh" }

[layers.strip]
OF = "strip"
kind = "strip"
animation = { OF = "source_table", file = "cube.obj", position = [0, 0.01, 0] }
colliders = "ground"
sticky = { OF = "sticky", attach_distance = 0.1 }
follow = { OF = "painted", region = { OF = "region", sphere = [0, 1, 0], radius = 0.5 }, inside = 2 }
forces = { OF = "wind", kind = "wind", velocity = [9, 0, 0] }

[layers.flesh]
OF = "flesh"
kind = "flesh"
envelope = "cube.obj"
cell_size = 0.5
pin = { box = [[-1, -1, -1], [0.1, 2, 2]] }

[layers.rock]
OF = "fracture"
kind = "fracture"
solid = "cube.obj"
cell_size = 0.25
strength = 1e4
pin = { box = [[-1, -1, -1], [0.1, 2, 2]] }

[layers.water]
OF = "liquid"
kind = "liquid"
cell_size = 0.2
colliders = "ground"
emitters = { OF = "emitter", sphere = [0, 0.5, 0], radius = 0.3, velocity = [3, -6, 0] }
spray = { OF = "spray" }
"""


def defaults_of(table):
    keys = {name: TABLE.tables[owner].keys[name] for name, owner in TABLE.owners(table).items()}
    return {name: key.default for name, key in keys.items() if key.default is not None}


def filled(value, defaults):
    if isinstance(value, list):
        return [filled(each, defaults) for each in value]
    if not isinstance(value, dict):
        return value
    own = {key: filled(each, defaults) for key, each in value.items() if key != "OF"}
    return defaults(value["OF"]) | own if "OF" in value else own


def simulated(project, defaults):
    for name, text in {"cart.toml": CART, "all.toml": SHOT}.items():
        file = filled(tomllib.loads(text), defaults)
        project.write(name, "".join(f"{key} = {as_toml(value)}\n" for key, value in file.items()))
    project.run("run", "all.toml", "-o", "all.npz", "--no-reuse", "--threads", "1")
    return project.read("all.npz")


def test_the_defaults_of_the_table_are_the_programs(project):
    project.write("cube.obj", CUBE)
    project.write("walk.bvh", walk_bvh())
    project.run("asset", "fit", "walk.bvh", "-o", "figure.toml")
    is_same = simulated(project, lambda table: {}) == simulated(project, defaults_of)
    assert is_same
