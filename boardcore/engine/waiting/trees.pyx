# cython: auto_pickle=False
"""Going through syntax trees. With the `ast` module's own ways, this took most of a game's load."""

from ast import AST, Expr, Name, expr, expr_context

cdef object NODE = AST, CONTEXT = expr_context


cpdef list children(node):
    """As `ast.iter_child_nodes`, without the marks of a load or a store."""
    cdef list found = []
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            found += [each for each in <list>value if isinstance(each, NODE)]
        elif isinstance(value, NODE) and not isinstance(value, CONTEXT):
            found.append(value)
    return found


def walk(node):
    """Itself and all that is inside it, in the order of `ast.walk`."""
    cdef list found = [node]
    for each in found:  # which grows
        found += children(each)
    return found


def filled(list template not None, dict place not None, dict holes not None):
    """A copy of some nodes that stands at `place`, with each hole's filling for its name."""
    cdef list made = []
    for node in template:
        node = copied(node, place, holes)
        made += node if type(node) is list else [node]
    return made


cdef object copied(node, dict place, dict holes):
    if type(node) is list:
        return filled(node, place, holes)
    if not isinstance(node, NODE) or isinstance(node, CONTEXT):
        return node
    if type(node) is Name and node.id in holes and not isinstance(holes[node.id], str):
        return holes[node.id]
    cdef dict fields = {name: copied(getattr(node, name), place, holes) for name in node._fields}
    if type(node) is Name:
        fields["id"] = holes.get(node.id, node.id)
    elif type(node) is Expr and not isinstance(fields["value"], expr):
        return list(fields["value"])  # the hole stands for some statements
    if "lineno" in node._attributes:
        fields.update(place)
    return type(node)(**fields)
