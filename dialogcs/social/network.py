"""Who follows whom, as a directed graph."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.interface import PathLike, replacing

if TYPE_CHECKING:
    import networkx as nx


_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Network(NamedTuple):
    """The tables of a ``SocialResult`` that its graph is made of."""

    nodes: pd.DataFrame
    edges: pd.DataFrame


def to_graph(nodes: pd.DataFrame, edges: pd.DataFrame) -> "nx.DiGraph":
    """A node for each ``speaker``, and an edge from each ``prompter`` to the ``responder`` who may follow them.

    The tables' other columns are the attributes. A missing value is left out.
    """
    import networkx as nx

    graph = nx.DiGraph()
    graph.add_nodes_from(zip(nodes["speaker"].tolist(), _records(nodes.drop(columns="speaker")), strict=True))
    ends = ["prompter", "responder"]
    graph.add_edges_from(zip(*(edges[end].tolist() for end in ends), _records(edges.drop(columns=ends)), strict=True))
    return graph


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [{str(name): value for name, value in row.items() if pd.notna(value)} for row in table.to_dict("records")]


def write_graphml(graph: "nx.DiGraph", path: PathLike) -> None:
    """Write a graph for Gephi, Cytoscape or igraph. Dates and the like become text; control characters, U+FFFD.

    Args:
        graph: A ``SocialResult``'s ``graph``.
        path: The file to write, or to replace.

    Example:
        >>> import networkx as nx
        >>> write_graphml(nx.DiGraph([("Ana", "Ben")]), "network.graphml")
        >>> list(nx.read_graphml("network.graphml").edges)
        [('Ana', 'Ben')]
    """
    import networkx as nx

    plain = nx.DiGraph(**_plain(graph.graph))
    plain.add_nodes_from((_text(node), _plain(data)) for node, data in graph.nodes(data=True))
    plain.add_edges_from((_text(one), _text(other), _plain(data)) for one, other, data in graph.edges(data=True))
    with replacing(path) as scratch:
        nx.write_graphml_xml(plain, scratch, infer_numeric_types=True, named_key_ids=False)


def _text(value: object) -> str:
    return _NOT_XML.sub("\ufffd", str(value))


def _plain(data: Mapping[str, Any]) -> dict[str, Any]:
    values = (value.item() if isinstance(value, np.number | np.bool_) else value for value in data.values())
    return {
        _text(name): value if isinstance(value, int | float) else _text(value)
        for name, value in zip(data, values, strict=True)
    }
