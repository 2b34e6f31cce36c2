"""A second copy of the core, `narrow.core`, in which NumPy's default integer has 32 bits, as in 1.x on Windows.

Its source is rewritten as it is imported, so that each call that may choose that default passes through `_call`.
"""

import ast
import sys
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from types import ModuleType

import numpy as np

import headscarp

MAKERS = {"arange", "array", "asarray", "full", "indices", "where", "append", "concatenate", "repeat", "tile"}
SUMS = {"sum", "cumsum", "prod", "reduceat"}
TYPED = {"astype", "zeros", "ones", "empty", "zeros_like", "fromiter"}


def _is_wide(value):
    """Whether an argument itself calls for 64 bits."""
    if isinstance(value, list | tuple):
        return any(map(_is_wide, value))
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype == np.int64
    return value is np.int64 or value is np.intp or (isinstance(value, int) and abs(value) >= 2**31)


def _call(function, *given, **named):
    given = [np.int32 if value is int else value for value in given]
    named = {key: np.int32 if value is int else value for key, value in named.items()}
    result = function(*given, **named)
    data = given[:1] if function.__name__ in ("reduceat", "repeat") else given  # The rest are positions.
    if isinstance(result, np.ndarray | np.generic) and result.dtype == np.int64:
        is_wide = _is_wide([getattr(function, "__self__", None), data, named.get("dtype")])
        return result if is_wide else result.astype(np.int32)
    return result


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in MAKERS | SUMS | TYPED:
            node.func, node.args = ast.Name("_narrow_", ast.Load()), [node.func, *node.args]
        return node


class _Loader(SourceFileLoader):
    def exec_module(self, module):
        tree = ast.fix_missing_locations(_Rewriter().visit(ast.parse(self.get_source(self.name))))
        module._narrow_ = _call
        exec(compile(tree, self.path, "exec"), vars(module))


class _Finder:
    @staticmethod
    def find_spec(name, path, target=None):
        if name.startswith("narrow.") and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _Loader(name, spec.origin)
            return spec
        return None


sys.modules["narrow"] = ModuleType("narrow")
sys.modules["narrow"].__path__ = list(headscarp.__path__)
sys.meta_path.insert(0, _Finder)


def narrow(module):
    return import_module(f"narrow.core.{module}")
