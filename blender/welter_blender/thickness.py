"""Geometry nodes that let loose vertices render as points, and loose edges as tubes, by the attribute `radius`."""

from typing import Any

import bpy


def _new_group(name: str) -> Any:
    group = bpy.data.node_groups.new(name, "GeometryNodeTree")
    if hasattr(group, "interface"):
        for way in ("INPUT", "OUTPUT"):
            group.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    else:
        for sockets in (group.inputs, group.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")
    return group


def _make_group(name: str, kind: str) -> Any:
    group = _new_group(name)
    steps = ["MeshToPoints"] if kind == "points" else ["MeshToCurve", "SetCurveRadius", "CurveToMesh"]
    types = ["NodeGroupInput", *(f"GeometryNode{step}" for step in (*steps, "SetMaterial")), "NodeGroupOutput"]
    chain = [group.nodes.new(each) for each in types]
    radius = group.nodes.new("GeometryNodeInputNamedAttribute")
    radius.inputs["Name"].default_value, radius.location = "radius", (0, -250)
    for place, node in enumerate(chain[1:], 1):
        node.location.x = 200 * place
        group.links.new(chain[place - 1].outputs[0], node.inputs[0])
        for socket in node.inputs:
            if socket.name in ("Radius", "Scale"):
                group.links.new(next(each for each in radius.outputs if each.enabled), socket)
    if kind == "curves":
        profile = group.nodes.new("GeometryNodeCurvePrimitiveCircle")
        profile.inputs["Resolution"].default_value, profile.location = 6, (400, -250)
        group.links.new(profile.outputs["Curve"], chain[len(steps)].inputs["Profile Curve"])
    return group


def give_thickness(made: Any, kind: str) -> None:
    """`kind` is "points" or "curves". All of a kind share one group, in which the user can set their material."""
    name = f"welter {kind}"
    modifier = made.modifiers.new(name, "NODES")
    modifier.node_group = bpy.data.node_groups.get(name) or _make_group(name, kind)
