"""Headscarp: landslide susceptibility mapping for QGIS."""


def classFactory(iface: object) -> object:
    from .plugin import HeadscarpPlugin

    return HeadscarpPlugin(iface)
