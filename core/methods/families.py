"""The families of methods that stand alone, in the order in which they are listed. A new family is added here."""

from .adtree import options as adtree
from .bivariate import options as bivariate
from .forests import options as forests
from .fuzzy import options as fuzzy
from .method import Method
from .neural import options as neural
from .regression import options as regression

FAMILIES = bivariate, neural, fuzzy, adtree, regression, forests
SINGLE_METHODS: dict[str, Method] = {method.id: method for family in FAMILIES for method in family.FAMILY}
