"""The live session in a running Blender: its view of the scene, its views, and its drawing."""
