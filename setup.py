"""Installs each top-level folder as a subpackage of `nightmarket`, so that none claims a common name."""

from setuptools import find_packages, setup

LAYERS = ["games", "net", "ai", "tournaments", "tui"]

setup(
    package_dir={"nightmarket": "nightmarket"} | {f"nightmarket.{layer}": layer for layer in LAYERS},
    packages=["nightmarket", "nightmarket.cli", "nightmarket.cli.tournament"]
    + [f"nightmarket.{name}" for name in find_packages(include=[f"{layer}*" for layer in LAYERS])],
    package_data={"": ["*.toml", "*.tcss", "*.md", "*.jinja", "*.txt", "py.typed"]},
)
