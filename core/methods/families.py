"""The families of methods that stand alone, in the order in which they are listed. A new family is added here."""

from . import adtree, bivariate, forests, fuzzy, neural, regression
from .method import Method

FAMILIES = bivariate, neural, fuzzy, adtree, regression, forests
SINGLE_METHODS: dict[str, Method] = {method.id: method for family in FAMILIES for method in family.FAMILY}
