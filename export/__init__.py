"""The hand-off to engines and pipelines, built on Blender's own exporters.

They are given throwaway copies under stand-in names, since Blender cannot hold two objects of one name, a long name
or a double. Each format's module then writes the real names and positions into the file.
"""
