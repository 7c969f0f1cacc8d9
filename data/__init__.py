"""The starter catalogue and the tag rules, shipped as the package `bandhop_data`."""
