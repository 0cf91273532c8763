import grimp
import networkx as nx


def test_no_modules_import_each_other_in_a_circle():
    """An import within a function counts. One that only the type checker follows does not."""
    found = grimp.build_graph("askgraph", exclude_type_checking_imports=True, cache_dir=None)
    imports = nx.DiGraph(
        (module, imported)
        for module in found.modules
        for imported in found.find_modules_directly_imported_by(module)
    )
    assert [each for each in nx.strongly_connected_components(imports) if len(each) > 1] == []
