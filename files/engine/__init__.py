"""The hand-off to engines and pipelines.

Each format's module writes the tree, plain meshes and collision itself, from arrays. Blender's exporters write the
rest (materials, lights, cameras and richer meshes) from throwaway copies, and those parts are taken from their files.
"""
